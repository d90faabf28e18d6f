import type { Answerer } from "../types";
import { asksFor, sentencesOf, wordsOf } from "./reading";

interface Material {
  question: string;
  passages: { n: number; title: string; lead: string; text: string }[];
}

const SENTENCES = 3;
const stemsOf = (text: string) => wordsOf(text).map((word) => word.slice(0, 5));

/** It knows no synonyms, and has nothing to ask unless a test says so. */
export const refine: Answerer = {
  agent: "refine",
  recognises: asksFor("clarifying_questions"),
  answer: ({ material }) => ({
    json: { search_words: wordsOf((material as Material).question), clarifying_questions: [] },
  }),
};

/** From each of the first passages, the sentence that shares most with the question. */
export const answer: Answerer = {
  agent: "answer",
  recognises: ({ system }) => JSON.stringify(system ?? "").includes("[^gap]"),
  answer({ material }) {
    const { question, passages } = material as Material;
    const asked = new Set(stemsOf(question));
    const shared = (text: string) => new Set(stemsOf(text).filter((stem) => asked.has(stem))).size;
    const cited = new Map<string, string>();
    for (const { n, text } of passages.slice(0, SENTENCES)) {
      const [sentence] = sentencesOf(text).sort((a, b) => shared(b) - shared(a));
      if (sentence) cited.set(sentence, `${cited.get(sentence) ?? ""}[^${n}]`);
    }
    const text = [...cited].map((pair) => pair.join("")).join("\n\n") || "The wiki does not hold the answer.[^gap]";
    return { content: [{ type: "text", text, citations: null }] };
  },
};
