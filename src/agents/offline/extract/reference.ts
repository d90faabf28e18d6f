import { terms } from "../../../text/words";
import { clausesOf, LIST_MARK } from "./clauses";
import type { Entry } from "./notebook";
import { ownLines } from "./own-words";
import { anyOf, pattern } from "./pattern";

/** Words that turn up in any plan, and so never show which one is meant. */
const GENERAL = new Set(
  terms(`go going use need want keep make get take do done thing one option idea plan time today tomorrow tonight morning
  week weekend month next new must able really instead after all non-negotiable essential hard requirement`),
);

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];
const NTH = pattern`\b(?:the (${ORDINALS.join("|")})(?: one| option| idea)?|(?:option|number) ([1-5]))$`;
const POINTER = /^(?:go with|go for|do|take|use) (?:that|this|it|that one|your (?:suggestion|recommendation|advice))$/i;
const RECOMMENDATION = pattern`\b(?:i (?:would )?${anyOf("recommend, suggest, go with, go for, pick, choose")}|my recommendation is|your best bet is)
  \x20(?:that you |going with |taking |using )?([^,:]+)`;

export const telling = (stems: string[]): string[] => [...new Set(stems)].filter((stem) => !GENERAL.has(stem));

/** The entry that shares most with some words, if it shares `least` or more. The newest wins a tie. */
export function likest(entries: Entry[], stems: string[], least = 1): Entry | undefined {
  const wanted = telling(stems);
  const shared = entries.map((entry) => wanted.filter((stem) => entry.terms.includes(stem)).length);
  const most = Math.max(...shared);
  return most >= least ? entries[shared.indexOf(most)] : undefined;
}

/** A choice with "that" or "the second one" filled in from the reply before it. Null when that is unclear. */
export function spelledOut(choice: string, reply: string): string | null {
  const nth = NTH.exec(choice);
  if (!nth && !POINTER.test(choice)) return choice;
  const lines = ownLines(reply);
  const options = nth
    ? lines
        .filter((line) => LIST_MARK.test(line))
        .map((line) => line.replace(LIST_MARK, "").split(/[:.(] ?| [—–-] /)[0])
    : clausesOf(lines).flatMap(({ text, mood }) => (mood === "asserted" ? (RECOMMENDATION.exec(text)?.[1] ?? []) : []));
  const place = nth?.[1] ? ORDINALS.indexOf(nth[1].toLowerCase()) : Number(nth?.[2] ?? 1) - 1;
  const option = nth || options.length === 1 ? options[place] : undefined;
  return option ? `Go with ${option.trim()}` : null;
}
