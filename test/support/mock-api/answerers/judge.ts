import type { Answerer } from "../types";
import { asksFor, wordsOf } from "./reading";

interface Subject {
  title: string;
  aliases: string[];
  keywords: string[];
}

const termsOf = ({ title, aliases, keywords }: Subject) => new Set(wordsOf([title, ...aliases, ...keywords].join(" ")));

function verdictOn(a: Subject, b: Subject) {
  const [ours, theirs] = [termsOf(a), termsOf(b)];
  const shared = [...ours].filter((term) => theirs.has(term)).length / Math.max(1, Math.min(ours.size, theirs.size));
  return shared >= (a.title === b.title ? 0.4 : 0.5) ? "same" : shared >= 0.25 ? "related" : "different";
}

export const judge: Answerer = {
  agent: "judge",
  recognises: asksFor("verdicts"),
  answer({ material }) {
    const { pairs } = material as { pairs: { n: number; a: Subject; b: Subject }[] };
    return { json: { verdicts: pairs.map(({ n, a, b }) => ({ n, verdict: verdictOn(a, b) })) } };
  },
};
