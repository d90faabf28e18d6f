import { expect, it } from "vitest";
import { FolderStore } from "../../src/cli/folder-store";
import { Ledgers } from "../../src/wiki/ledgers";
import { Wiki } from "../../src/wiki/wiki";
import { decision, JUNE, sourceNote } from "../ledger/support";
import { scratchFolder } from "../support/scratch";

async function vaultOf(...notes: string[]) {
  const store = new FolderStore(scratchFolder());
  for (const [i, note] of notes.entries()) await store.create(`InsightMesh/Sources/${i}.md`, note);
  return { store, ledgers: new Ledgers(await Wiki.open(store)) };
}

async function statusOfMarch(marchTitle: string, march: string, juneTitle: string, june: string) {
  const { ledgers } = await vaultOf(
    sourceNote("june", juneTitle, [decision("d-1", june, JUNE)]),
    sourceNote("march", marchTitle, [decision("d-1", march)]),
  );
  const { items } = await ledgers.all();
  expect(items.find(({ id }) => id === "june:d-1")?.status).toBe("active");
  return items.find(({ id }) => id === "march:d-1")?.status;
}

it.each([
  ["Recipe app", "Use Postgres for storage", "Recipe app hosting", "Use SQLite for storage"],
  ["Databases", "Use Postgres for the recipe database", "Costs", "Go with SQLite for the recipe database"],
  ["Databases", "Use Postgres for storage", "Costs", "Switch to SQLite for storage"],
  ["Lisbon trip", "Take the train to Porto", "Lisbon again", "Fly to Porto"],
  ["Lisbon trip", "Take the train", "Lisbon again", "Drive instead of the train"],
  ["Blog", "Use Hugo for the blog theme", "Blog", "Switch from Hugo to Astro"],
  ["Caching", "Use Redis", "Costs", "Do not use Redis"],
  ["Caching", "Do not use Redis", "Costs", "Use Redis"],
])("replaces %s's “%s” with %s's “%s”", async (...chats) => {
  expect(await statusOfMarch(...chats)).toBe("superseded");
});

it.each([
  ["Shop", "Use Redis for caching", "Shop", "Use Redis for sessions"],
  ["Shop", "Use Redis for caching", "Shop", "Use Redis for caching"],
  ["Shop", "Use Redis for caching", "Shop", "Do not use Redis for sessions"],
  ["Shop", "Use Memcached for caching", "Shop", "Do not use Redis for caching"],
  ["Recipe app", "Use React for the recipe app", "Recipe app", "Use Postgres for the recipe app"],
  ["Blog database", "Use Postgres for the database", "Game database", "Use SQLite for the database"],
  ["Lisbon trip", "Take the train", "Japan trip", "Drive instead of the train"],
  ["Lisbon trip", "Book a hotel in Porto", "Lisbon trip", "Rent a car in Porto"],
])("keeps %s's “%s” beside %s's “%s”", async (...chats) => {
  expect(await statusOfMarch(...chats)).toBe("active");
});

it("numbers the logs of all conversations as one, in order of time", async () => {
  const { ledgers } = await vaultOf(
    sourceNote("a", "A", [decision("d-1", "Fly", JUNE)]),
    sourceNote("b", "B", [decision("d-1", "Rent")]),
  );
  expect((await ledgers.all((items) => items)).events).toMatchObject([
    { seq: 1, itemId: "b:d-1", delta: { id: "b:d-1" } },
    { seq: 1, type: "checkpoint" },
    { seq: 2, itemId: "a:d-1" },
    { seq: 2, type: "checkpoint" },
  ]);
});

it("joins the two notes that a sync left for one conversation", async () => {
  const fly = [decision("d-1", "Fly")];
  const { ledgers } = await vaultOf(sourceNote("a", "A", fly), sourceNote("a", "A", [decision("d-2", "Rent")], 2));
  expect((await ledgers.all()).items.map(({ id }) => id)).toEqual(["a:d-1", "a:d-2"]);
});

it("answers the same from its cache, and notices a note that changed", async () => {
  const { store, ledgers } = await vaultOf(sourceNote("a", "A", [decision("d-1", "Fly")]));
  const reopened = async () => new Ledgers(await Wiki.open(store)).all();
  const first = await ledgers.all();
  await ledgers.saveCache();
  expect(await reopened()).toEqual(first);
  await store.update("InsightMesh/Sources/0.md", () => sourceNote("a", "A", [decision("d-1", "Drive")]));
  expect((await reopened()).items).toMatchObject([{ summary: "Drive" }]);
});
