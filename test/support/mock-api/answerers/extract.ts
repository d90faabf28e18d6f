import type { Answerer } from "../types";
import { asksFor, clip, sentencesOf, wordsOf, type ShownPassage } from "./reading";

interface Material {
  ledger: { id: string; kind: string; summary: string }[];
  passages: ShownPassage[];
}

const CUES = [
  ["decision_made", /\b(decided|let's (go|use)|(I|we)('ll| will) (go|use|take)|going with|switching to|it is[.!]$)/i],
  ["goal_set", /\b((my|our|the) goal|I want to|I'm trying to)\b/i],
  ["constraint_added", /\b(must|budget is|no more than)\b/i],
  ["task_opened", /\b(still (need|have) to|remind me)\b/i],
] as const;
const HEDGE = /\?$|\b(maybe|might|perhaps|leaning)\b/i;
const REVERSAL = /\b(instead|changed my mind|switching)\b/i;

export const extract: Answerer = {
  agent: "extract",
  recognises: asksFor("changes"),
  answer({ material }, { parrot }) {
    const { ledger, passages } = material as Material;
    const items = [...ledger];
    const changes: object[] = [];
    for (const { n, user } of passages) {
      const change = (kind: string, id: string, text: string) =>
        changes.push({ kind, id, text, confidence: "high", speaker: "user", passage: n });
      if (parrot && user.trim()) change("fact_learned", `said${n}`, user.slice(0, 600));
      const sentence = sentencesOf(user).find((one) => !HEDGE.test(one) && CUES.some(([, cue]) => cue.test(one)));
      const kind = CUES.find(([, cue]) => cue.test(sentence ?? ""))?.[0];
      const summary = clip(sentence ?? "", 160);
      if (!kind || items.some((item) => item.summary === summary)) continue;
      const words = wordsOf(user);
      const earlier = items.findLast(
        (item) => item.kind === "decision" && wordsOf(item.summary).some((word) => words.includes(word)),
      );
      if (kind === "decision_made" && earlier && REVERSAL.test(user)) change("item_superseded", earlier.id, summary);
      items.push({ id: `new${n}`, kind: kind.split("_")[0], summary });
      change(kind, `new${n}`, summary);
    }
    return { json: { changes } };
  },
};
