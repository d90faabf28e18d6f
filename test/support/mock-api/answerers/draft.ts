import { tokensIn } from "../models";
import type { Answerer } from "../types";
import { asksFor, clip, divide, sentencesOf, SNIPPET_LABEL, type ShownPassage } from "./reading";

interface Block {
  block: string;
  chats: number[];
  markdown: string;
  locked?: boolean;
}

interface Material {
  page: Block[];
  passages: ShownPassage[];
}

const SECTIONS = ["Details", "In practice", "Caveats"];
/** An operation's JSON, without its text. */
const FRAME_TOKENS = 32;

const withoutFigures = (text: string) => text.replace(/\d+/g, "0");
const statementsOf = ({ user, assistant }: ShownPassage) => sentencesOf(assistant.trim() ? assistant : user);

/** The first sentence of each passage, then the second of each, and so on. */
const interleaved = (lists: string[][]) =>
  lists
    .flatMap((list) => list.map((sentence, rank) => ({ sentence, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ sentence }) => sentence);

class Draft {
  readonly operations: object[] = [];
  /** Starts with the thinking and the JSON around the list. */
  tokens = 28;

  constructor(private readonly page: Block[]) {}

  add(markdown: string, group: ShownPassage[]) {
    const section = this.page.length === 0 ? "" : SECTIONS[Math.min(2, Math.floor((this.page.length - 1) / 4))];
    const block = `n${this.operations.length + 1}`;
    this.page.push({ block, chats: [group[0].chat ?? 1], markdown });
    this.propose("add", block, section, markdown, group);
  }

  /** Confirms the blocks of other chats that a passage repeats, and disputes those whose figures it changes. */
  compare(passage: ShownPassage) {
    const statements = statementsOf(passage);
    const settled: string[] = [];
    for (const { block, chats, markdown, locked } of this.page) {
      const own = sentencesOf(markdown);
      if (own.length === 0 || chats.includes(passage.chat ?? 1)) continue;
      const shapes = own.map(withoutFigures);
      const rival = statements.find((one) => !own.includes(one) && shapes.includes(withoutFigures(one)));
      if (own.every((sentence) => statements.includes(sentence))) {
        if (!locked) this.propose("confirm", block, "", "", [passage]);
        settled.push(...own);
      } else if (rival && !this.has(rival)) {
        this.propose("dispute", block, "", rival, [passage]);
        return statements.filter((one) => one !== rival && !settled.includes(one));
      }
    }
    return statements.filter((one) => !this.has(one));
  }

  private has(sentence: string) {
    return this.page.some((block) => block.markdown.includes(sentence));
  }

  private propose(op: string, block: string, section: string, markdown: string, group: ShownPassage[]) {
    const operation = { op, block, section, markdown, passages: group.map(({ n }) => n) };
    this.operations.push(operation);
    this.tokens += tokensIn(JSON.stringify(operation));
  }
}

/** As many blocks as the length allows, each from one chat. */
function groupsOf(passages: ShownPassage[], targetTokens: number) {
  const leastTokens = passages.reduce((sum, one) => sum + FRAME_TOKENS + tokensIn(statementsOf(one)[0] ?? ""), 0);
  const share = Math.min(1, targetTokens / leastTokens);
  return [...new Set(passages.map(({ chat }) => chat))].flatMap((chat) => {
    const own = passages.filter((passage) => passage.chat === chat);
    return divide(own, Math.floor(own.length * share));
  });
}

export const draft: Answerer = {
  agent: "draft",
  recognises: asksFor("operations"),
  answer({ material, text, inputTokens }, { draftTokens, parrot }) {
    const { page, passages } = material as Material;
    const result = new Draft([...page]);
    if (parrot) {
      for (const passage of passages)
        for (const said of [passage.user, passage.assistant])
          result.add(said.replace(/\{\{snippet-\d+\}\}\n/g, ""), [passage]);
      return { json: { operations: result.operations } };
    }

    const target = draftTokens ?? Math.max(inputTokens / 10 + FRAME_TOKENS, Math.min(400, tokensIn(text) * 0.6));
    const groups = groupsOf(passages, target);
    groups.forEach((group, position) => {
      const sentences = [...new Set(interleaved(group.map((passage) => result.compare(passage))))];
      const snippets = group.flatMap(({ assistant }) => assistant.match(SNIPPET_LABEL) ?? []);
      const due = (target * (position + 1)) / groups.length - result.tokens - FRAME_TOKENS;
      let prose = sentences.shift() ?? "";
      while (sentences.length > 0 && tokensIn(prose) < due) prose += ` ${sentences.shift()}`;
      // A set length is kept even when the chat is too short for it.
      while (draftTokens && tokensIn(prose) < due) prose += " More follows from this.";
      if (draftTokens) prose = clip(prose, Math.max(20, Math.floor(due * 2.5)));
      const markdown = [prose.trim(), ...snippets].filter(Boolean).join("\n\n");
      if (markdown) result.add(markdown, group);
    });
    if (result.operations.length === 0 && page.length === 0)
      result.add(passages[0].assistant || passages[0].user, [passages[0]]);
    return { json: { operations: result.operations } };
  },
};
