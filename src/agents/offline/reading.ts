import { blockSpans, isHeading } from "../../text/markdown";
import { isUnspaced, sentences, stem, stopWordTest, words } from "../../text/words";
import type { Weights } from "../../text/weights";
import type { Passage } from "../engine";
import { ASKS_BACK, FILLER, PREAMBLE } from "./cues";
import { isGeneral } from "./vocabulary";

/** Cues are looked for in this much of a message. What follows is pasted material. */
const OPENING_CHARS = 600;
/** What a person asks about says more of the subject than any one word of the answer. */
const ASKED_WEIGHT = 1;
const CODE_WEIGHT = 0.3;
const MIN_LIST_ITEMS = 3;
const ACRONYM = /^[A-Z]{3,4}$/;

export interface Block {
  type: string;
  markdown: string;
  /** The answer's own heading above it, or "". */
  heading: string;
}

/** An exchange with the chat taken out. */
export interface Reading {
  passage: Passage;
  /** The start of what the person wrote, without pasted code. */
  opening: string;
  /** The answer without filler. Empty when it only greets, thanks or asks back. */
  blocks: Block[];
  /** The answer's text outside code. */
  prose: string;
  /** The topical stems of the opening. */
  asked: Set<string>;
  /** How much each topical stem says about the exchange. */
  weights: Weights;
  isTopical: (word: string) => boolean;
}

export const isCode = ({ type }: { type: string }): boolean => type === "FencedCode" || type === "CodeBlock";

/** Leaves names such as `iPhone` and `tp.date` alone. */
export const capitalised = (text: string): string =>
  text.replace(/^\p{Ll}+(?=[\s,'’-]|$)/u, (word) => word.charAt(0).toUpperCase() + word.slice(1));

/** One line without emphasis, code marks or link targets. */
export const plainText = (markdown: string): string =>
  markdown
    .replace(/!?\[([^[\]]*)\]\([^()]*\)|\*\*|`/g, "$1")
    .replace(/\s+/g, " ")
    .trim();

export function withoutPreamble(sentence: string): string {
  const rest = sentence.replace(PREAMBLE, "");
  return rest === sentence ? sentence : capitalised(rest);
}

function withoutFiller(paragraph: string, isLast: boolean): string {
  const kept = sentences(paragraph)
    .map(withoutPreamble)
    .filter((sentence) => sentence.length > 250 || !FILLER.test(sentence));
  while (isLast && ASKS_BACK.test(kept.at(-1)?.slice(-250) ?? "")) kept.pop();
  return kept.join("").trim();
}

/** Sets "Try these: 1) … 2) … 3) …" as the list that it is. */
function partsOf(block: Block): Block[] {
  if (block.type !== "Paragraph" || block.markdown.includes("`")) return [block];
  let count = 0;
  const listed = block.markdown.replace(/(?:^|[,;]?(?: and)? )\(?(\d{1,2})[.)] /g, (marker, number: string) =>
    Number(number) === count + 1 ? `${count++ === 0 ? "\n" : ""}\n${number}. ` : marker,
  );
  const [lead = "", list = ""] = count >= MIN_LIST_ITEMS ? listed.split("\n\n") : [block.markdown];
  const parts = [
    { ...block, markdown: lead },
    { ...block, type: "OrderedList", markdown: list },
  ];
  return parts.filter(({ markdown }) => markdown);
}

function answerBlocks(answer: string): Block[] {
  const blocks: Block[] = [];
  let heading = "";
  let isOffered = false;
  for (const { type, start, end } of blockSpans(answer)) {
    const text = answer.slice(start, end);
    if (isHeading({ type }) || /^\*\*[^*\n]{1,60}\*\*:?$/.test(text)) {
      const [line = ""] = text.slice(0, OPENING_CHARS).split("\n");
      heading = plainText(line).replace(/^[^\p{L}\p{N}]*(?:(?:Step )?\d+[.):] )?|:$/gu, "");
    } else if (type !== "HorizontalRule") {
      const markdown = type === "Paragraph" ? withoutFiller(text, end >= answer.trimEnd().length) : text;
      // The list after "Would you like me to:" goes with it.
      if (!(isOffered && type.endsWith("List"))) blocks.push(...partsOf({ type, markdown, heading }));
      isOffered = !markdown && /\b(?:me to|I can(?: also)?):$/.test(text);
    }
  }
  return blocks;
}

function openingOf(message: string): string {
  const prose = blockSpans(message).filter((span) => !isCode(span));
  return prose
    .map(({ start, end }) => message.slice(start, end))
    .join("\n")
    .slice(0, OPENING_CHARS);
}

const withoutAddresses = (text: string): string => text.replace(/https?:\/\/\S+/g, "");

export function read(passage: Passage): Reading {
  const opening = openingOf(passage.user);
  const blocks = answerBlocks(passage.assistant);
  const textOf = (chosen: Block[]): string => withoutAddresses(chosen.map(({ markdown }) => markdown).join("\n"));
  const prose = textOf(blocks.filter((block) => !isCode(block)));
  const [askedWords, proseWords] = [words(withoutAddresses(opening)), words(prose)];
  const isStopWord = stopWordTest([...askedWords, ...proseWords]);
  const isTopical = (word: string): boolean =>
    (word.length > 1 || isUnspaced(word)) &&
    /^\p{L}/u.test(word) &&
    (ACRONYM.test(word) || !isGeneral(stem(word))) &&
    !isStopWord(word);
  const topical = (all: string[]): string[] => all.filter(isTopical).map(stem);

  const weights: Weights = new Map();
  for (const term of topical(proseWords)) weights.set(term, (weights.get(term) ?? 0) + 1);
  for (const [term, count] of weights) weights.set(term, 1 + Math.log(count));
  const asked = new Set(topical(askedWords));
  for (const term of asked) weights.set(term, (weights.get(term) ?? 0) + ASKED_WEIGHT);
  for (const term of topical(words(textOf(blocks.filter(isCode))))) weights.set(term, weights.get(term) ?? CODE_WEIGHT);
  return { passage, opening, blocks, prose, asked, weights, isTopical };
}
