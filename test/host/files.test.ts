import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeFiles } from "../support/browser";
import { openFixture } from "./fixture";

const textOf = (host, path) => readFileSync(join(host.vault, path), "utf8");

it("refuses to create a taken path, a case twin, an illegal name or a file with no folder", async () => {
  const host = await openFixture({ files: { "Note.md": "mine" } });
  const create = (path) => host.run(async ({ vault }, _, path) => (await vault.create(path, "")).path, path);
  for (const path of ["Note.md", "note.md"]) await expect(create(path)).rejects.toThrow("File already exists.");
  for (const path of ["a:b.md", "why?.md", "CON.md", "end."]) await expect(create(path)).rejects.toThrow("not allowed");
  await expect(create("no/folder.md")).rejects.toThrow("ENOENT");
  await expect(create("../outside.md")).rejects.toThrow("leaves the vault");
  expect(readdirSync(host.vault)).toEqual(["Note.md"]);
  const lookups = await host.run(async ({ vault }) => [
    vault.getFileByPath("note.md"),
    await vault.adapter.exists("note.md"),
    await vault.adapter.exists("note.md", true),
  ]);
  expect(lookups).toEqual([null, true, false]);
});

it("replays create at load, and gives hidden paths no file and no event", async () => {
  const host = await openFixture({ files: { "a/b.md": "", ".old/c.md": "" } });
  const seen = await host.run(async ({ vault, plugins }) => ({
    made: await vault.create(".hidden.md", "é"),
    size: (await vault.adapter.stat(".hidden.md")).size,
    bytes: [...new Uint8Array(await vault.adapter.readBinary(".hidden.md"))],
    created: plugins.plugins.fixture.seen.created,
    configDir: vault.configDir,
  }));
  expect(seen).toEqual({
    made: null,
    size: 2,
    bytes: [0xc3, 0xa9],
    created: ["a", "a/b.md"],
    configDir: ".host-config",
  });
});

it.each([false, true])("fails adapter calls on missing and taken paths (phone: %s)", async (mobile) => {
  const host = await openFixture({ mobile, files: { "a.md": "a", "b.md": "b" } });
  const outcomes = await host.run(({ vault: { adapter } }) =>
    Promise.all(
      [
        adapter.list("x"),
        adapter.remove("x"),
        adapter.append("x", ""),
        adapter.mkdir("x/y"),
        adapter.stat("x"),
        adapter.copy("a.md", "b.md"),
        adapter.rename("a.md", "B.md"),
      ].map((call) => call.catch((error) => error.code ?? "no code")),
    ),
  );
  const missing = mobile ? "no code" : "ENOENT";
  expect(outcomes).toEqual([missing, missing, missing, missing, mobile ? "no code" : null, "no code", "no code"]);
  expect(textOf(host, "b.md")).toBe("b");
});

it("runs process calls on one file in turn, and refuses an async callback", async () => {
  const host = await openFixture({ files: { "a.md": "" } });
  await host.run(({ vault }) =>
    Promise.all([1, 2, 3].map((n) => vault.process(vault.getFileByPath("a.md"), (text) => text + n))),
  );
  await expect(host.run(({ vault }) => vault.process(vault.getFileByPath("a.md"), async () => ""))).rejects.toThrow(
    "synchronously",
  );
  expect(textOf(host, "a.md")).toBe("123");
});

it("delivers metadata after the write, and not while it is held", async () => {
  const host = await openFixture({ files: { "Old.md": "---\nid: 1\n---\n# Head\nText ^x1" } });
  const cache = (path) => host.run((app, _, path) => app.metadataCache.getCache(path), path);
  expect(await cache("Old.md")).toMatchObject({
    frontmatter: { id: 1 },
    headings: [{ heading: "Head" }],
    blocks: { x1: {} },
  });
  expect(
    await host.run(async (app) => app.metadataCache.getFileCache(await app.vault.create("Soon.md", ""))),
  ).toBeNull();
  const release = await host.holdMetadata();
  await host.run(
    async ({ vault }) => void (await vault.create("New.md", "[[Old]] `[[Code]]` [[Gone]]"), await sleep(50)),
  );
  expect(await cache("New.md")).toBeNull();
  await release();
  const links = await host.run(({ metadataCache }) => [
    metadataCache.resolvedLinks["New.md"],
    metadataCache.unresolvedLinks["New.md"],
  ]);
  expect(links).toEqual([{ "Old.md": 1 }, { Gone: 1 }]);
});

it("normalizes slashes, odd spaces and accents", async () => {
  const host = await openFixture();
  const paths = await host.run((_, { normalizePath }) => ["/a\\b//e\u0301\u00a0x/", "", "a/../b"].map(normalizePath));
  expect(paths).toEqual(["a/b/\u00e9 x", "/", "a/../b"]);
});

it("rewrites links on a rename, rewrites frontmatter lossily, and trashes into .trash", async () => {
  const linking = "---\n# why\ntags: [a, 'b']\n---\n[[Old#^x|alias]] `[[Old]]` [[dir/Old]]";
  const host = await openFixture({ files: { "dir/Old.md": "", "Linking.md": linking, "Bin.md": "" } });
  const events = await host.run(async ({ vault, fileManager }) => {
    const events = [];
    for (const name of ["create", "rename", "delete"])
      vault.on(name, (file, old) => events.push([name, old, file.path]));
    await fileManager.renameFile(vault.getFileByPath("dir/Old.md"), "dir/New.md");
    await fileManager.renameFile(vault.getFolderByPath("dir"), "Dir");
    await fileManager.processFrontMatter(vault.getFileByPath("Linking.md"), () => undefined);
    await fileManager.trashFile(vault.getFileByPath("Bin.md"));
    return events;
  });
  expect(events).toEqual([
    ["rename", "dir/Old.md", "dir/New.md"],
    ["rename", "dir", "Dir"],
    ["rename", "dir/New.md", "Dir/New.md"],
    ["delete", undefined, "Bin.md"],
  ]);
  expect(textOf(host, "Linking.md")).toBe("---\ntags:\n  - a\n  - b\n---\n[[New#^x|alias]] `[[Old]]` [[New]]");
  expect(existsSync(join(host.vault, ".trash/Bin.md"))).toBe(true);
});

it("follows what another program does to the folder", async () => {
  const host = await openFixture({ files: { "dir/a.md": "" } });
  const notes = () =>
    host.run(({ vault }) =>
      vault
        .getMarkdownFiles()
        .map(({ path }) => path)
        .sort(),
    );
  rmSync(join(host.vault, "dir"), { recursive: true });
  writeFiles(host.vault, { "dir/b.md": "", "new/deep/c.md": "" });
  await expect.poll(notes).toEqual(["dir/b.md", "new/deep/c.md"]);
  writeFiles(host.vault, { "dir/d.md": "" });
  await expect.poll(notes).toContain("dir/d.md");
});

it.each([
  ["kill", ["1.md"]],
  ["torn", ["1.md", "2.md"]],
])("stops at the nth write: %s", async (fault, left) => {
  const host = await openFixture();
  const struck = host.atWrite(2, fault);
  await host.run(({ vault }) => void [1, 2, 3].map((n) => sleep(20).then(() => vault.create(`${n}.md`, "whole!"))));
  await struck;
  await host.restart();
  expect(await host.run(({ vault }) => vault.getFiles().map(({ path }) => path))).toEqual(left);
  expect(textOf(host, left.at(-1))).toBe(fault === "torn" ? "who" : "whole!");
});

it("lets a test edit a note just before a write", async () => {
  const host = await openFixture();
  void host.atWrite(1, () => writeFiles(host.vault, { "mine.md": "edited" }), /^b/);
  await host.run(async ({ vault }) => void (await vault.create("a.md", "")));
  expect(readdirSync(host.vault)).toEqual(["a.md"]);
  await host.run(async ({ vault }) => void (await vault.create("b.md", "")));
  expect(textOf(host, "mine.md")).toBe("edited");
});
