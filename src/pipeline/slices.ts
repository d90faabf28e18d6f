import { SLICE_TOKENS, type Passage } from "../agents/engine";
import type { Exchange } from "../exports/conversation";
import { countTokens, tokensOf } from "../model/tokens";
import { blockSpans } from "../text/markdown";
import { packed } from "../packed";
import type { Chat } from "./queue";

/** Keeps a plan's reply short when exchanges are tiny. */
const SLICE_EXCHANGES = 100;
/** Each part of a split answer is headed by this much of its question. */
const QUESTION_CHARS = 400;

export interface Range {
  from: number;
  until: number;
  tokens: number;
}

export function exchangesIn(ranges: { from: number; until: number }[]): number {
  return ranges.reduce((total, { from, until }) => total + until - from, 0);
}

/** Cuts the exchanges from `from` up to `until` into slices, each of which ends as one checkpoint. */
export function slicesOf(exchanges: Exchange[], from: number, until: number): Range[] {
  let next = from;
  const all = exchanges.slice(from, until).map((exchange) => tokensOf([exchange]));
  return packed(all, (tokens) => tokens, SLICE_TOKENS, SLICE_EXCHANGES).map((sizes) => ({
    from: next,
    until: (next += sizes.length),
    tokens: sizes.reduce((total, tokens) => total + tokens, 0),
  }));
}

/** Cuts between blocks where it can, then between lines, and only then inside one. */
function partsOf(text: string, mostTokens: number): string[] {
  const cutFurther = (pieces: string[], cut: (piece: string) => string[]): string[] =>
    pieces.flatMap((piece) => (countTokens(piece) > mostTokens ? cut(piece) : piece));
  const blocks = cutFurther([text], (whole) => {
    const starts = [
      0,
      ...blockSpans(whole)
        .slice(1)
        .map(({ start }) => start),
    ];
    return starts.map((start, position) => whole.slice(start, starts[position + 1]));
  });
  const lines = cutFurther(blocks, (block) => block.split(/^/m));
  const pieces = cutFurther(lines, (line) => line.match(/[^]{1,2000}/gu) ?? []);
  return packed(pieces, countTokens, mostTokens).map((group) => group.join(""));
}

/** A slice as the engines see it. Nothing is left out: an exchange too large for one call becomes several passages. */
export function passagesOf(chat: Chat, { from, until }: Pick<Range, "from" | "until">): Passage[] {
  return chat.exchanges.slice(from, until).flatMap(({ user, assistant, time }, offset) => {
    const index = from + offset;
    const whole = {
      conversationId: chat.id,
      conversationTitle: chat.title,
      index,
      anchor: chat.anchors[index] ?? "",
      time: time ?? chat.created,
      user,
      assistant,
    };
    if (tokensOf([whole]) <= SLICE_TOKENS) return whole;
    const room = SLICE_TOKENS - 2 * QUESTION_CHARS;
    const question = [...user.slice(0, 2 * QUESTION_CHARS)].slice(0, QUESTION_CHARS).join("");
    return [
      ...(question === user ? [] : partsOf(user, room)).map((part) => ({ ...whole, user: part, assistant: "" })),
      ...(assistant ? partsOf(assistant, room) : []).map((part) => ({ ...whole, user: question, assistant: part })),
    ];
  });
}
