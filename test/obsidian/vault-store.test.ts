import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { FolderStore } from "../../src/cli/folder-store";
import { openFixture } from "../host/fixture";
import { scratchFolder } from "../support/scratch";

/** `use` runs a job beside the store, which for the vault is in the page, so the job must be self-contained. */
async function inObsidian(options = {}) {
  const host = await openFixture(options);
  const use = (job) => host.page.evaluate(`(${job})(app.plugins.plugins.fixture.store, app)`);
  return { host, vault: host.vault, use, close: () => host.close() };
}

function inFolder() {
  const vault = scratchFolder();
  return { vault, use: async (job) => job(new FolderStore(vault)), close: () => undefined };
}

describe.each([
  ["a folder", inFolder],
  ["Obsidian on a desktop", () => inObsidian()],
  ["Obsidian on a phone", () => inObsidian({ mobile: true })],
])("the store over %s", (_name, open) => {
  let vault, use, close;
  beforeAll(async () => void ({ vault, use, close } = await open()));
  afterAll(() => close());
  const textOf = (path) => readFileSync(join(vault, path), "utf8");

  it("answers null or nothing for what is missing, also below a file", async () => {
    const answers = await use(async (store) => {
      await store.write(".file", "");
      const ask = (path) => [store.read(path), store.readBytes(path), store.stat(path), store.list(path)];
      await store.remove(".no/such");
      return Promise.all(["no/such.md", ".no/such", ".file/below"].map((path) => Promise.all(ask(path))));
    });
    expect(answers).toEqual(Array(3).fill([null, null, null, { files: [], folders: [] }]));
  });

  it("makes missing folders, also for many writes at once", async () => {
    await use((store) =>
      Promise.all(
        [..."abcdef"].flatMap((name) => [
          store.create(`many/deep/${name}.md`, name),
          store.write(`many/deep/.git/${name}/x`, name),
          store.write("many/deep/.git/same/x", "same"),
        ]),
      ),
    );
    expect([textOf("many/deep/f.md"), textOf("many/deep/.git/f/x"), textOf("many/deep/.git/same/x")]).toEqual([
      "f",
      "f",
      "same",
    ]);
  });

  it("lists notes with their size in bytes, and folders by bare names", async () => {
    const seen = await use(async (store) => {
      await store.create("listed/é.md", "é");
      await store.write("listed/.hidden/b.md", "");
      const notes = (await store.notes()).filter(({ path }) => path.startsWith("listed"));
      return {
        notes,
        list: await store.list("listed"),
        root: await store.list(""),
        folder: await store.stat("listed"),
      };
    });
    expect(seen.notes).toEqual([
      { path: "listed/é.md", size: 2, mtime: expect.closeTo(statSync(join(vault, "listed/é.md")).mtimeMs, -1) },
    ]);
    expect(seen.list).toEqual({ files: ["é.md"], folders: [".hidden"] });
    expect(seen.root.folders).toContain("listed");
    expect(seen.folder.isFolder).toBe(true);
  });

  it("lets only the first of two racing creates win", async () => {
    expect(await use((store) => Promise.all(["first", "second"].map((text) => store.create("race.md", text))))).toEqual(
      [true, false],
    );
    expect(textOf("race.md")).toBe("first");
  });

  it("loses none of several updates at once, and keeps a byte order mark", async () => {
    await use(async (store) => {
      await store.create("sum.md", "\ufeff");
      await Promise.all([1, 2, 3].map((n) => store.update("sum.md", (text) => text + n)));
    });
    expect(textOf("sum.md")).toBe("\ufeff123");
    expect(await use((store) => store.read("sum.md"))).toBe("\ufeff123");
  });

  it("leaves a note unwritten when an update changes nothing or throws", async () => {
    await use((store) => store.create("same.md", "text"));
    const before = statSync(join(vault, "same.md")).mtimeMs;
    await use((store) => store.update("same.md", (text) => text));
    await expect(use((store) => store.update("same.md", JSON.parse))).rejects.toThrow("JSON");
    expect(statSync(join(vault, "same.md")).mtimeMs).toBe(before);
  });

  it("gives the text that an update met, and does not make a missing note", async () => {
    const met = await use(async (store) => {
      await store.create("met.md", "old");
      return [
        await store.update("met.md", () => "new"),
        await store.update("met.md", (text) => text),
        await store.update("gone.md", () => "new"),
        await store.read("gone.md"),
      ];
    });
    expect(met).toEqual(["old", "new", null, null]);
  });

  it("fails to trash a missing note, and to read or update a folder", async () => {
    const outcomes = await use(async (store) => {
      await store.write(".dir/x", "");
      const results = await Promise.allSettled([
        store.update(".dir", () => "new"),
        store.trash("gone.md"),
        store.read(".dir"),
      ]);
      return results.map(({ status }) => status);
    });
    expect(outcomes).toEqual(["rejected", "rejected", "rejected"]);
  });

  it("keeps every trashed note", async () => {
    await use(async (store) => {
      for (const text of ["one", "two"]) await store.create("bin.md", text).then(() => store.trash("bin.md"));
    });
    expect([textOf(".trash/bin.md"), textOf(".trash/bin 2.md")]).toEqual(["one", "two"]);
  });

  it("writes only a byte view's own range", async () => {
    const bytes = await use(async (store) => {
      await store.write(".bytes", new Uint8Array([1, 2, 255, 4]).subarray(1, 3));
      return [...(await store.readBytes(".bytes"))];
    });
    expect(bytes).toEqual([2, 255]);
  });

  it("renames and removes hidden files and folders", async () => {
    await use(async (store) => {
      for (const name of ["keep", "drop", "sub/drop"]) await store.write(`.from/${name}`, name);
      await store.rename(".from", ".to/new/place");
      for (const name of ["drop", "sub"]) await store.remove(`.to/new/place/${name}`);
    });
    expect(readdirSync(join(vault, ".to/new/place"))).toEqual(["keep"]);
  });

  it("writes again into a folder that was deleted since", async () => {
    const fill = (store) => Promise.all([store.create("again/a.md", "a"), store.write("again/.logs/b", "b")]);
    await use(fill);
    rmSync(join(vault, "again"), { recursive: true });
    await use(fill);
    expect([textOf("again/a.md"), textOf("again/.logs/b")]).toEqual(["a", "b"]);
  });
});

describe("the store over Obsidian's vault", () => {
  it("never overwrites a note whose name differs only in case", async () => {
    const { vault, use } = await inObsidian({ files: { "Wiki/Bread.md": "mine" } });
    const made = await use((store) =>
      Promise.all(["Wiki/bread.md", "wiki/New.md", "wiki/NEW.md"].map((path) => store.create(path, "new"))),
    );
    expect(made).toEqual([false, true, false]);
    await use((store) => store.update("wiki/New.md", (text) => `${text}er`));
    expect(readdirSync(join(vault, "Wiki")).map((name) => readFileSync(join(vault, "Wiki", name), "utf8"))).toEqual([
      "mine",
      "newer",
    ]);
  });

  it("starts a folder afresh after the user has moved it", async () => {
    const { use } = await inObsidian({ files: { "Wiki/a.md": "" } });
    const paths = await use(async (store, { vault }) => {
      await vault.rename(vault.getFolderByPath("Wiki"), "Moved");
      await store.create("Wiki/b.md", "");
      return (await store.notes()).map(({ path }) => path);
    });
    expect(paths).toEqual(["Moved/a.md", "Wiki/b.md"]);
  });

  it("fails to trash a note only when Obsidian answers that it is not removed", async () => {
    const { use } = await inObsidian({ files: { "a.md": "" } });
    const outcomes = await use(async (store, { fileManager }) => {
      const answers = [false, undefined];
      fileManager.trashFile = async () => answers.shift();
      return [await store.trash("a.md").catch(({ message }) => message), await store.trash("a.md")];
    });
    expect(outcomes).toEqual([expect.stringContaining("did not send a.md to the trash"), undefined]);
  });

  it("reports a full disk, and never takes it for a taken or missing path", async () => {
    const { host, vault, use } = await inObsidian({ mobile: true, files: { "a.md": "", ".b": "" } });
    mkdirSync(join(vault, "dir"));
    void host.atWrite(1, "full");
    const outcomes = await use(async (store) => {
      const calls = [
        store.create("dir/c.md", ""),
        store.update("a.md", () => "x"),
        store.write(".new/d", ""),
        store.remove(".b"),
      ];
      return (await Promise.allSettled(calls)).map(({ status }) => status);
    });
    expect(outcomes).toEqual(Array(4).fill("rejected"));
  });

  it("lists notes without a call, and reads or writes a hidden file with one", async () => {
    const { host, use } = await inObsidian({ files: { "a.md": "", ".git/x": "" } });
    host.calls.length = 0;
    await use((store) => Promise.all([store.notes(), store.read(".git/x"), store.write(".git/y", "")]));
    expect(host.calls.map(({ op }) => op)).toEqual(["read", "write"]);
  });
});
