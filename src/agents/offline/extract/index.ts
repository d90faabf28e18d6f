import { turnId, type Delta } from "../../../ledger/delta";
import type { ExtractRequest } from "../../engine";

/** The ledger's deltas for a slice of one conversation, by rule. */
export function extractDeltas({ passages, items }: ExtractRequest): Delta[] {
  let count = items.length;
  return passages.flatMap((passage) =>
    [...passage.user.matchAll(/\b(?:let's|we'll|I'll) ((?:use|go with) [^.?!\n]{1,160})\./gi)].map((match) => ({
      kind: "decision_made" as const,
      id: `d-${++count}`,
      summary: match[1] ?? "",
      confidence: "high" as const,
      timestamp: passage.time ?? "",
      sourceTurns: [{ turnId: turnId(passage.index, "user") }],
    })),
  );
}
