import type { ModelClient } from "../../model/client";
import { isCut, textsOf } from "../../model/reply";
import { asMessages } from "../claude/material";
import { checkedAnswer, type CitedAnswer } from "./cited-answer";
import type { Evidence } from "./evidence";
import { INQUIRY_RULE, type Inquiry } from "./inquiry";

const ANSWER_PROMPT = `You answer a question from its asker's personal wiki, which was made from their past chats with an AI assistant. They want to know what they learned or decided, and to be able to check it. You get the question, the dialogue so far, any clarifications, and numbered passages that a keyword search found, many of which will be beside the point. A passage comes from a wiki page, from a chat ("lead" is what they asked and "text" the assistant's reply), or from the ledger of their decisions, goals, constraints and tasks.

${INQUIRY_RULE}

Begin with the answer itself, in the question's language, and keep it as short as the question allows. Keep figures, names and commands exactly as the passages have them.
- Where passages disagree, give both with their dates. A superseded decision no longer stands: give the one that does.
- An assistant's suggestion is not something they decided or did. Say whether a fix worked, if a passage tells.
- Date what ages, such as prices and versions.
- If the question can be read in several ways, say which you take, or cover each briefly.

A program checks your reply and turns its markers into links. End every sentence and every list item with one of these:
- [^3], or [^3][^7]: the passages that say it. Use only this message's numbers, and only for what the passage itself says. Earlier answers in the dialogue are no source.
- [^gap]: a sentence that only says what the wiki does not hold. When the passages do not answer the question, begin with such a sentence and never stretch one to fit.
- [^own]: from your own knowledge. Add this only where it fills a gap, briefly and after what the wiki says, and never for facts about the asker. What a passage itself labels as a model's own knowledge stays [^own].
The marker for a code block or a table goes on the sentence that introduces it. Write Markdown without headings, HTML, images or a list of sources, and no web address that is not in a passage.`;

/** In characters: about 12,000 tokens. */
const EVIDENCE_LENGTH = 30_000;
const MAX_PASSAGES = 30;
const MAX_TOKENS = 6000;
const CUT_NOTICE = "*The answer was cut off at its length limit. Ask for the rest.*";

/** Also gives the conversations whose text the answer may hold. */
export async function answer(
  client: ModelClient,
  { question, dialogue, clarifications, conversationIds: earlierIds }: Inquiry,
  evidence: Evidence[],
  onAnswer?: (sofar: CitedAnswer) => void,
): Promise<CitedAnswer & Pick<Inquiry, "conversationIds">> {
  let left = EVIDENCE_LENGTH;
  const given = evidence.slice(0, MAX_PASSAGES).filter(({ lead, text }) => (left -= lead.length + text.length) >= 0);
  const passages = given.map(({ kind, title, citations, lead, text }, place) => ({
    n: place + 1,
    from: kind,
    title,
    date: citations.at(-1)?.day,
    lead,
    text,
  }));
  const conversationIds = [...new Set([...earlierIds, ...given.flatMap((one) => one.conversationIds)])];
  const reply = await client.converse({
    agent: "answer",
    model: "main",
    system: ANSWER_PROMPT,
    messages: asMessages({ passages, dialogue, clarifications, question }),
    maxTokens: MAX_TOKENS,
    conversationIds,
    onText: onAnswer && ((text) => onAnswer(checkedAnswer(text, given, { growing: true }))),
  });
  const checked = checkedAnswer(textsOf(reply.content).join(""), given, { growing: false });
  const markdown = isCut(reply) ? `${checked.markdown}\n\n${CUT_NOTICE}` : checked.markdown;
  return { ...checked, markdown, conversationIds };
}
