import * as fc from "fast-check";
import type { Delta } from "../../src/ledger/delta";
import { applySourceChange, emptySourceNote } from "../../src/wiki/source-note";
import { emptyRecord } from "../../src/wiki/source-record";

export const MARCH = "2026-03-10T09:00:00.000Z";
export const JUNE = "2026-06-10T09:00:00.000Z";

export const delta = (kind: Delta["kind"], fields: object, turn = 1, timestamp = MARCH) =>
  ({ kind, timestamp, ...fields, sourceTurns: [{ turnId: `t-${turn}` }] }) as Delta;

export const decision = (id: string, summary: string, timestamp = MARCH) =>
  delta("decision_made", { id, summary, confidence: "high" }, 1, timestamp);

export const batch = (deltas: Delta[]) => ({ deltas, timestamp: JUNE, totalTurns: 4, rawChars: 100 });

/** A source note whose one checkpoint holds these deltas. */
export function sourceNote(conversationId: string, title: string, deltas: Delta[], number = 1) {
  const exchanges = [{ anchor: "abc1234", day: null }];
  const where = { number, run: `run-${number}`, at: JUNE, engine: "offline", source: "conversations.json" };
  const record = {
    ...emptyRecord({ conversationId, title, provider: null, url: null, created: null }),
    checkpoints: [{ ...where, from: 0, of: 1, exchanges, chars: 100, pages: [], deltas }],
  };
  return applySourceChange(emptySourceNote(record), { kind: "source", record, exchanges: [] });
}

const id = fc.constantFrom("a", "b", "c", "d", "e", "f");
const summary = fc.oneof(fc.string({ unit: "grapheme", maxLength: 40 }), fc.constantFrom("Maybe fly", "Two\n## lines"));
const confidence = fc.constantFrom("low", "medium", "high", "certain");
const of = (kinds: string[], fields: object) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    timestamp: fc.constantFrom(MARCH, JUNE),
    sourceTurns: fc.subarray([{ turnId: "t-1" }, { turnId: "t-2" }, { turnId: "t-3" }]),
    ...fields,
  });

/** Few ids, so that deltas often collide. */
export const anyDeltas = fc.array(
  fc.oneof(
    of(["goal_set", "decision_made", "fact_learned", "hypothesis_introduced"], { id, summary, confidence }),
    of(["branch_created"], { id, alternatives: fc.array(summary, { maxLength: 3 }) }),
    of(["constraint_added"], { id, summary, hard: fc.boolean() }),
    of(["task_opened"], { id, summary }),
    of(["decision_revised", "constraint_revised"], { targetId: id, summary }),
    of(["task_closed"], { targetId: id, resolution: summary }),
    of(["item_superseded"], { targetId: id, reason: summary }),
  ),
  { maxLength: 30, size: "max" },
) as fc.Arbitrary<Delta[]>;
