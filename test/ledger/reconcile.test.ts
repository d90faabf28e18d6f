import * as fc from "fast-check";
import { expect, it } from "vitest";
import { isOpen } from "../../src/ledger/item";
import { replay } from "../../src/ledger/reconcile";
import { anyDeltas, decision, delta } from "./support";

it("gives an item DeltaMind's semanticId", () => {
  const { items } = replay([decision("d-1", "Use Redis"), decision("d-2", "Using the Redis")]);
  expect(items.map(({ semanticId }) => semanticId)).toEqual(["d-677c4877", "d-677c4877"]);
});

it.each([
  [{ ...decision("d-2", "Fly"), sourceTurns: [] }, "Missing provenance: sourceTurns is empty"],
  [delta("task_closed", { targetId: "x", resolution: "done" }), 'task_closed target "x" not found'],
  [
    delta("decision_revised", { targetId: "h-1", summary: "Fly" }),
    'decision_revised target "h-1" is hypothesis, not decision',
  ],
  [decision("h-1", "Fly"), 'decision_made id "h-1" is hypothesis, not decision'],
  [decision("d-1", "Drive"), 'decision_made id "d-1" is already superseded'],
  [decision("d-2", "Maybe fly"), 'decision_made "d-2" is a hedge or a question, not a decision'],
  [decision("d-2", "Just fly?"), 'decision_made "d-2" is a hedge or a question, not a decision'],
])("rejects with a reason: %#", (offered, reason) => {
  const before = [
    delta("hypothesis_introduced", { id: "h-1", summary: "Fly", confidence: "low" }),
    decision("d-1", "Drive"),
    delta("item_superseded", { targetId: "d-1", reason: "no car" }),
  ];
  expect(replay([...before, offered]).events.at(-1)).toMatchObject({ type: "rejected", seq: 3, reason });
});

it("logs each delta with its own number and the status that it left", () => {
  const { events, items } = replay([
    delta("task_opened", { id: "task-1", summary: "Call" }),
    delta("task_closed", { targetId: "task-1", resolution: "Called" }, 3),
  ]);
  expect(events).toMatchObject([
    { seq: 1, resultingStatus: "active" },
    { seq: 2, resultingStatus: "resolved" },
  ]);
  expect(items).toMatchObject([{ summary: "Call → Called", sourceTurns: [{ turnId: "t-1" }, { turnId: "t-3" }] }]);
});

it("is the same without the deltas that it rejected, and leaves its input alone", async () => {
  await fc.assert(
    fc.property(anyDeltas, (deltas) => {
      const before = JSON.stringify(deltas);
      const { items, deltaLog, seq } = replay(deltas);
      expect(replay(deltaLog)).toMatchObject({ items, deltaLog, seq: deltaLog.length });
      expect(seq).toBe(deltaLog.length);
      expect(JSON.stringify(deltas)).toBe(before);
    }),
  );
});

it("never loses an item, changes its kind, revives it, or lets one in without a turn", async () => {
  await fc.assert(
    fc.property(anyDeltas, fc.nat(30), (deltas, cut) => {
      const later = replay(deltas).items;
      for (const item of replay(deltas.slice(0, cut)).items) {
        const same = later.find(({ id }) => id === item.id)!;
        expect(same.kind).toBe(item.kind);
        expect(isOpen(same) && !isOpen(item)).toBe(false);
      }
      for (const { kind, summary, sourceTurns } of later) {
        expect(sourceTurns.length).toBeGreaterThan(0);
        expect(kind === "decision" && summary.startsWith("Maybe fly")).toBe(false);
      }
    }),
  );
});
