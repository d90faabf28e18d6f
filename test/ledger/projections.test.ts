import * as fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { memoryFile, suggestMemory } from "../../src/ledger/memory";
import { changedSince } from "../../src/ledger/queries";
import { replay } from "../../src/ledger/reconcile";
import { workingSet } from "../../src/ledger/working-set";
import { anyDeltas, decision, delta, JUNE } from "./support";

const trip = replay([
  delta("task_opened", { id: "task-1", summary: "Renew the passport" }),
  decision("d-2", "Take the train"),
  delta("constraint_added", { id: "c-3", summary: "No stairs", hard: true }, 5, JUNE),
]);

it("keeps the working set within any budget, in whole lines", async () => {
  await fc.assert(
    fc.property(anyDeltas, fc.nat(600), (deltas, budget) => {
      const ledger = replay(deltas);
      const full = workingSet(ledger, Infinity).text;
      const { text } = workingSet(ledger, budget);
      expect(text.length).toBeLessThanOrEqual(budget);
      expect(full.split("\n")).toEqual(expect.arrayContaining(text ? text.split("\n") : []));
      expect(workingSet(ledger, full.length).text).toBe(full);
    }),
  );
});

it("drops recent changes and tasks before decisions and constraints", () => {
  expect(workingSet(trip, 100).text).toBe(
    "## Constraints\n- [c-3] No stairs [certain] (hard)\n\n## Decisions\n- [d-2] Take the train",
  );
});

it.each([
  ["2026-04-01", ["c-3"]],
  ["2026-06-10T11:00:00+02:00", ["c-3"]],
  ["0", ["d-2", "task-1", "c-3"]],
  ["2", ["c-3"]],
  ["3", []],
  ["t-4", ["c-3"]],
  ["t-6", []],
])("lists what changed since %s", (since, ids) => {
  expect(changedSince(trip, since).map(({ id }) => id)).toEqual(ids);
});

it("suggests memory files whose YAML parses and whose name is never empty", () => {
  const summary = "旅行: #「電車」";
  const { items } = replay([decision("d-1", "x"), delta("decision_revised", { targetId: "d-1", summary }, 3)]);
  const [suggestion] = suggestMemory(items);
  expect(parse(memoryFile(suggestion).split("---")[1]).name).toBe(summary);
  expect(suggestion.fileName).toBe("d-1");
});
