import { describe, expect, it } from "vitest";
import { recover } from "../../src/pipeline/session";
import type { Store } from "../../src/store";
import { Wiki } from "../../src/wiki/wiki";
import { chat, exportFile } from "../support/chats";
import { ShuffledStore } from "../support/shuffled-store";
import { CONTROLS, TestVault } from "../support/vault";

const THINGS = ["Copper kettle", "Violin bow", "Tomato blight", "Kayak paddle", "Marble floor", "Beehive frame"];
const KILLS = 10;
const NOTES = /^[^.]*\.md$/;

const chatsOf = (month: string, care: string) =>
  THINGS.map((thing, number) =>
    chat(
      `c${month}-${number}`,
      thing,
      [[`How do I care for a ${thing}?`, `The ${thing} ${care}.`]],
      `2026-${month}-10`,
    ),
  );
const january = () => chatsOf("01", "needs gentle cleaning every single week");
const february = () => chatsOf("02", "lasts longer when stored away from damp cellars");

/** Every page has a line of the user's, and with `twins` a sync has left a copy of every note. */
async function editedVault(twins: boolean, ...imports: unknown[][]) {
  const vault = new TestVault();
  for (const chats of imports) await vault.import(chats);
  for (const path of twins ? vault.notes().filter((note) => !note.endsWith("Index.md")) : [])
    vault.write(path.replace(".md", " 1.md"), vault.read(path));
  for (const path of vault.pages()) vault.edit(path, (text) => `${text}\nMine, in ${path}.\n`);
  return vault;
}

/** Kills `job` at writes spread over those that match. Running it again must give what an undisturbed run gives. */
async function sweep(start: TestVault, only: RegExp, job: (vault: TestVault, store: Store) => Promise<unknown>) {
  const [undisturbed, shuffled] = [start.copy(), start.copy()];
  const counter = new ShuffledStore(shuffled.store, 0);
  await job(undisturbed, undisturbed.store);
  await job(shuffled, counter);
  expect(shuffled.timeless()).toEqual(undisturbed.timeless());

  const writes = counter.writes.filter((path) => only.test(path)).length;
  for (let seed = 1; seed <= KILLS; seed++) {
    const vault = start.copy();
    let left = Math.ceil((writes * seed) / (KILLS + 1));
    const store = new ShuffledStore(vault.store, seed * 7919, (path) => only.test(path) && --left === 0);
    await job(vault, store).catch(() => undefined);
    const where = `killed at ${store.writes.at(-1)}`;
    expect([store.killed, store.running], where).toEqual([true, 0]);
    await job(vault, new ShuffledStore(vault.store, seed));
    expect(vault.timeless(), where).toEqual(undisturbed.timeless());
    expect(
      vault.files().filter((path) => path.endsWith(".tmp")),
      where,
    ).toEqual([]);
    vault.git("fsck", "--strict");
  }
}

describe.each([
  { twins: false, only: /./ },
  { twins: true, only: NOTES },
])("when writes end in any order and a kill tears several (twins: $twins)", ({ twins, only }) => {
  it("the next run finishes an import", async () => {
    const input = exportFile(february());
    await sweep(await editedVault(twins, january()), only, (vault, store) => vault.import(input, { store }));
  });

  it("the next run finishes an undo", async () => {
    await sweep(await editedVault(twins, january(), february()), only, async (vault, store) => {
      await recover(await Wiki.open(store), CONTROLS);
      if (vault.notes().some((path) => path.includes("Sources/2026-02"))) await vault.undo(store);
    });
  });
});
