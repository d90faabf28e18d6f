import type { Body } from "../types";

export interface ShownPassage {
  n: number;
  chat?: number;
  user: string;
  assistant: string;
}

/** Recognises a request by a top-level field of the reply that it asks for. */
export const asksFor = (field: string) => (body: Body) =>
  field in ((body.output_config?.format?.schema.properties as object | undefined) ?? {});

export const SNIPPET_LABEL = /\{\{snippet-\d+\}\}/g;

const COMMON = new Set(
  `about after again also and any are because been before being both but can could does doing done each even every for from
  get good great had has have help here how into its just know like make many may might more most much need not now only other
  our out over please really said same should some such sure than thank thanks that the their them then there these they this
  those through too use used using very want was way well were what when where which while who why will with would yes you your`.split(
    /\s+/,
  ),
);

export const wordsOf = (text: string) =>
  (text.toLowerCase().match(/\p{L}[\p{L}\p{M}\p{N}]{2,23}/gu) ?? []).filter((word) => !COMMON.has(word));

/** The most frequent first. */
export function keywordsOf(text: string) {
  const counts = new Map<string, number>();
  for (const word of wordsOf(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

export const clip = (text: string, length: number) =>
  text.length <= length ? text : `${text.slice(0, length).replace(/\s+\S{0,20}$|\p{Surrogate}$/u, "")}…`;

/** The sentences outside code, tables and headings. */
export function sentencesOf(text: string) {
  let fence = "";
  return text
    .replace(SNIPPET_LABEL, "")
    .split("\n")
    .filter((line) => {
      const mark = /^[\s>]*(`{3,}|~{3,})/.exec(line)?.[1];
      if (mark && (!fence || mark.startsWith(fence))) fence = fence ? "" : mark;
      return !mark && !fence && !/^\s*(\||#+ )/.test(line);
    })
    .flatMap((line) => line.replace(/^\s*([-*>]|\d+\.)\s+/, "").split(/(?<=[.!?])\s+|(?<=[。！？])/))
    .map((sentence) => clip(sentence.trim(), 300))
    .filter((sentence) => /\p{L}/u.test(sentence));
}

/** Consecutive groups of nearly equal size. */
export function divide<T>(items: T[], count: number) {
  const groups = Math.max(1, Math.min(count, items.length));
  const edge = (group: number) => Math.round((group * items.length) / groups);
  return Array.from({ length: items.length && groups }, (_, group) => items.slice(edge(group), edge(group + 1)));
}
