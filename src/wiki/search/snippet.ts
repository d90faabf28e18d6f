import { plainText } from "../../text/inert";
import { bestOf, type NotePassage } from "./passages";
import type { Query } from "./query";
import { countTerms, isPaired } from "./terms";

export interface Snippet {
  /** Plain text. */
  text: string;
  /** Where the query's words start and end in it. */
  matches: [number, number][];
}

const BEFORE_MATCH = 40;
const LENGTH = 220;

function matchesIn(query: Query, text: string): Snippet["matches"] {
  const forms = new Set(query.flatMap((wanted) => [...wanted.forms.keys()]));
  const marked = new Array<boolean>(text.length).fill(false);
  for (const { 0: run, index } of text.matchAll(/[\p{L}\p{N}\p{M}]+(?:#|\+\+)?/gu)) {
    for (const term of [...countTerms(run).keys()].filter((one) => forms.has(one))) {
      const start = index + (isPaired(run) ? Math.max(0, run.toLowerCase().indexOf(term)) : 0);
      marked.fill(true, start, start + (isPaired(run) ? term : run).length);
    }
  }
  const runs = marked.map(Number).join("").matchAll(/1+/g);
  return Array.from(runs, ({ 0: run, index }) => [index, index + run.length]);
}

/** The passage's best line, from shortly before its first match. */
export function snippetOf(query: Query, { lead, text }: NotePassage): Snippet {
  const line = bestOf(query, [text, lead].flatMap((part) => plainText(part).split("\n")).filter(Boolean), String) ?? "";
  const start = (matchesIn(query, line)[0]?.[0] ?? 0) - BEFORE_MATCH;
  const rest = start > 0 ? `…${line.slice(start).replace(/^\S{0,15}\s/, "")}` : line;
  const shown = (rest.length > LENGTH ? `${rest.slice(0, LENGTH)}…` : rest).replace(/\p{Cs}/gu, "");
  return { text: shown, matches: matchesIn(query, shown) };
}
