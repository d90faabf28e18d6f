import type { Answerer } from "../types";
import { asksFor, clip, divide, keywordsOf, sentencesOf, wordsOf, type ShownPassage } from "./reading";

interface Material {
  chat: string;
  digest: { title: string; gist: string }[];
  passages: ShownPassage[];
}

const EXCHANGES_PER_TOPIC = 10;

const isSmallTalk = ({ user, assistant }: ShownPassage) =>
  /^(please )?(reword|rephrase|tell me a joke)\b/i.test(user) ||
  (/^(hi|hello|hey|thanks|thank you|good (morning|night)|bye|how are you)\b/i.test(user) &&
    user.length < 40 &&
    assistant.length < 120);

const capital = (text: string) => text.replace(/^./u, (letter) => letter.toUpperCase());

export const plan: Answerer = {
  agent: "plan",
  recognises: asksFor("topics"),
  answer({ material }, { topicCount, parrot }) {
    const { chat, digest, passages } = material as Material;
    const skipped = passages.filter(isSmallTalk);
    const kept = passages.filter((passage) => !skipped.includes(passage));
    const groups = divide(kept, topicCount ?? Math.round(kept.length / EXCHANGES_PER_TOPIC));
    const taken = new Set<string>();
    const topics = groups.map((group, position) => {
      const [first] = group;
      const prose = group.flatMap(({ user, assistant }) => sentencesOf(`${user}\n${user}\n${assistant}`)).join(" ");
      const keywords = keywordsOf(prose).slice(0, 5);
      const known = digest.find(
        ({ title, gist }) =>
          !taken.has(title) && keywords.filter((word) => wordsOf(`${title} ${gist}`).includes(word)).length >= 2,
      );
      const isWholeChat = groups.length === 1 && digest.length === 0 && !/^(new chat|untitled.*)?$/i.test(chat.trim());
      const fresh = isWholeChat ? chat.trim() : capital(keywords.slice(0, 3).join(" ")) || "Notes";
      const title = known?.title ?? (taken.has(fresh) ? `${fresh} ${position + 1}` : fresh);
      taken.add(title);
      const verbatim = (first.assistant.trim() || title).slice(0, 600);
      return {
        title,
        aliases: parrot ? [first.user.slice(0, 200)] : [],
        gist: parrot ? verbatim : clip(sentencesOf(first.assistant)[0] ?? title, 90),
        tags: parrot ? [first.user.slice(0, 40)] : keywords.slice(0, 1),
        keywords,
        passages: group.map(({ n }) => n),
      };
    });
    return { json: { topics, skipped: skipped.map(({ n }) => n) } };
  },
};
