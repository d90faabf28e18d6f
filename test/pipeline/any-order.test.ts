import * as fc from "fast-check";
import { expect, it } from "vitest";
import { UserError } from "../../src/errors";
import { check, merge } from "../support/check";
import { chat, june, march, STARTER, tyres } from "../support/chats";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const mock = useMockApi();
const oven = (id: string, degrees: number, day: string) =>
  chat(
    id,
    "Baking rye bread",
    [["How hot for rye bread?", `Bake the rye bread at ${degrees} °C with the lid on.`]],
    day,
  );
const CHATS = [
  chat("march", "Rye starter", STARTER.slice(0, 2)),
  march(),
  chat("march", "Rye starter", [STARTER[0], ["Is rye flour a must?", "A rye starter also takes spelt flour."]]),
  june(),
  tyres(),
  oven("early", 220, "2026-03-01"),
  oven("late", 245, "2026-06-01"),
];
const pick = <T>(items: T[], n: number) => items[n % items.length];

const STEPS: Record<string, (vault: TestVault, n: number) => unknown> = {
  import: (vault, n) => vault.import([pick(CHATS, n)], { api: mock.api, forceResume: true }),
  importAll: (vault, n) => vault.import(CHATS.slice(2), { api: n % 2 ? mock.api : undefined, forceResume: true }),
  reprocess: (vault, n) =>
    vault.import([pick(CHATS, n)], { api: n % 2 ? mock.api : undefined, reprocess: true, named: true }),
  undo: (vault) => vault.undo(),
  withdraw: (vault, n) => vault.withdraw(pick(CHATS, n).uuid),
  merge: (vault, n) => vault.pages()[1] && merge(vault, pick(vault.pages(), n), pick(vault.pages(), n + 1)),
  critique: (vault, n) => vault.pages()[0] && vault.review("critique", pick(vault.pages(), n), mock.api),
  rename: (vault, n) => vault.pages()[0] && vault.move(pick(vault.pages(), n), `Moved/Name ${crypto.randomUUID()}.md`),
};

it("stays sound through imports, reviews, merges and reversals in any order, and can be emptied again", async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.nat(13)), { minLength: 4, maxLength: 9 });
  await fc.assert(
    fc.property(steps, fc.boolean(), async (order, byUndo) => {
      const vault = new TestVault();
      const nothingToDo = (error: unknown) => {
        if (!(error instanceof UserError && /no import to undo|source note/.test(error.message))) throw error;
      };
      await vault.import([CHATS[0], tyres(), CHATS[5]]);
      for (const [name, n] of order) {
        await Promise.resolve(STEPS[name](vault, n)).catch(nothingToDo);
        expect((await check(vault)).findings.filter(({ broken }) => broken)).toEqual([]);
      }
      if (byUndo) for (let left = true; left;) left = Boolean(await vault.undo().catch(nothingToDo));
      else for (const { uuid } of CHATS.slice(2)) await vault.withdraw(uuid).catch(nothingToDo);
      expect(vault.contents(vault.notes().filter((path) => !path.endsWith("Skipped.md")))).toEqual({});
    }),
    { numRuns: 12 },
  );
});
