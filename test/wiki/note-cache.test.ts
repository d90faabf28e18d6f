import { expect, it } from "vitest";
import * as z from "zod";
import { FolderStore } from "../../src/cli/folder-store";
import { NoteCache } from "../../src/wiki/note-cache";
import { scratchFolder } from "../support/scratch";

it("saves a large cache in parts that load as one, and keeps nothing of notes that are gone", async () => {
  const store = new FolderStore(scratchFolder());
  for (const letter of "abcde") await store.write(`${letter}.md`, letter);
  const derived: string[] = [];
  const open = () => new NoteCache(store, "long", z.string(), (text) => (derived.push(text), text.repeat(200_000)));
  const [first, second, notes] = [open(), open(), await store.notes()];
  const values = await first.values(notes, ".logs");
  await first.save(".logs");
  expect((await store.list(".logs/cache")).files).toHaveLength(3);
  expect(await second.values(notes, ".logs")).toEqual(values);
  expect(derived).toHaveLength(5);

  await store.write("f.md", "f");
  await second.values(
    (await store.notes()).filter(({ path }) => path === "f.md"),
    ".logs",
  );
  await second.save(".logs");
  expect((await store.list(".logs/cache")).files).toEqual(["long.jsonl"]);
});
