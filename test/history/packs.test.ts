import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { FolderStore } from "../../src/cli/folder-store";
import { Audit } from "../../src/history/audit";
import { pack } from "../../src/history/git-packs";
import { blobId, Repository } from "../../src/history/repository";
import { FaultyStore } from "../support/faulty-store";
import { scratchFolder } from "../support/scratch";

const GITDIR = ".history/.git";
const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const gitIn = (root: string, args: string[], input?: Uint8Array) =>
  execFileSync("git", ["-C", join(root, ".history"), ...args], { env, input, stdio: "pipe", maxBuffer: 2 ** 28 });
const everyObject = (root: string) => gitIn(root, ["cat-file", "--batch-all-objects", "--batch"]).toString("latin1");
const countsOf = (root: string) =>
  Object.fromEntries(
    gitIn(root, ["count-objects", "-v"])
      .toString()
      .split("\n")
      .map((line) => line.split(": ")),
  );

/** Stores the contents with system git, and gives their ids. */
function looseBlobs(contents: Uint8Array[]) {
  const root = scratchFolder();
  fs.mkdirSync(join(root, ".history"));
  gitIn(root, ["init", "-q"]);
  const ids = contents.map((bytes) => gitIn(root, ["hash-object", "-w", "--stdin"], bytes).toString().trim());
  return { root, ids };
}

/** Six pages that each gain a paragraph in each of 40 commits. */
async function grownHistory() {
  const root = scratchFolder();
  const warnings: string[] = [];
  const repository = new Repository(new FolderStore(root), ".history", (message) => warnings.push(message));
  const pages = new Map([..."abcdef"].map((name) => [`pages/${name}.md`, ""]));
  const versions: string[] = [];
  for (let round = 0; round < 40; round++) {
    for (const [path, text] of pages) pages.set(path, `${text}Thé ${await blobId(path + round)}\n\n`);
    versions.push(...pages.values());
    await repository.commit(new Map(pages), `Round ${round}`, new Date());
  }
  return { root, repository, versions, warnings, newest: [...pages.values()] };
}

it("clears away half a pack that a full disk has left", async () => {
  const { root, repository } = await grownHistory();
  const store = new FaultyStore(new FolderStore(root), { at: 1, torn: true, code: "ENOSPC" });
  const inGitdir = () => fs.readdirSync(join(root, GITDIR));
  const before = inGitdir();
  await expect(
    pack(store, GITDIR, [[gitIn(root, ["rev-parse", "HEAD:pages/a.md"]).toString().trim()]]),
  ).rejects.toThrow();
  expect(inGitdir()).not.toEqual(before);
  await repository.compact();
  expect(inGitdir()).toEqual(before);
});

it("packs old versions so that git and the pane read each as before, and leaves the newest loose", async () => {
  const { root, repository, versions, warnings, newest } = await grownHistory();
  const [before, loose] = [everyObject(root), Number(countsOf(root).count)];
  await repository.compact();

  expect(warnings).toEqual([]);
  expect(everyObject(root)).toBe(before);
  gitIn(root, ["fsck", "--strict", "--full"]);
  expect(Number(countsOf(root).count)).toBeLessThan(loose / 5);
  for (const text of versions) expect(await repository.readBlob(await blobId(text))).toBe(text);
  for (const id of await Promise.all(newest.map(blobId)))
    expect(fs.existsSync(join(root, GITDIR, "objects", id.slice(0, 2), id.slice(2)))).toBe(true);

  await repository.commit(new Map([["pages/a.md", versions[0]]]), "Back to the first", new Date());
  gitIn(root, ["fsck", "--strict", "--full"]);
  expect(gitIn(root, ["show", "HEAD:pages/a.md"]).toString()).toBe(versions[0]);
});

it("counts the versions in a damaged pack as lost, and those in a whole one as there", async () => {
  const { root, repository, versions } = await grownHistory();
  await repository.compact();
  const ids = await Promise.all(versions.map(blobId));
  const lost = async () => (await Audit.open(new FolderStore(root), ".history"))!.countUnreadable(ids);
  expect(await lost()).toBe(0);

  const folder = join(root, GITDIR, "objects/pack");
  for (const name of fs.readdirSync(folder).filter((file) => file.endsWith(".pack")))
    fs.truncateSync(join(folder, name), 100);
  expect(await lost()).toBe(versions.length - 6);
});

it("gives git the same bytes back, whatever changed from one version to the next", async () => {
  const long = Uint8Array.from({ length: 150_000 }, (_, at) => Math.imul(at, at * 2654435761) >>> 24);
  const edit = fc.tuple(fc.nat(), fc.nat(300), fc.uint8Array({ maxLength: 400, size: "max" }));
  const start = fc.oneof(fc.uint8Array({ maxLength: 200, size: "max" }), fc.constantFrom(long, new Uint8Array(70_000)));
  await fc.assert(
    fc.property(start, fc.array(edit, { minLength: 1, maxLength: 4 }), async (first, edits) => {
      const versions = [first, new Uint8Array(), first];
      for (const [place, removed, added] of edits) {
        const [last, at] = [versions.at(-1)!, place % (versions.at(-1)!.length + 1)];
        versions.push(Buffer.concat([last.subarray(0, at), added, last.subarray(at + removed)]));
      }
      const { root, ids } = looseBlobs(versions);
      const before = everyObject(root);
      await pack(new FolderStore(root), GITDIR, [ids]);
      expect([countsOf(root).count, everyObject(root) === before]).toEqual(["0", true]);
    }),
    { numRuns: 25 },
  );
});

it.each([false, true])("loses no version when it is stopped at any write (torn: %s)", async (torn) => {
  const contents = ["one", "two", "three"].map((word) => Buffer.from(`${"A line that stays.\n".repeat(9)}${word}`));
  for (let at = 1; ; at++) {
    const { root, ids } = looseBlobs(contents);
    const before = everyObject(root);
    const store = new FaultyStore(new FolderStore(root), { at, torn });
    await pack(store, GITDIR, [ids]).catch(() => undefined);
    expect(everyObject(root)).toBe(before);
    gitIn(root, ["fsck", "--strict", "--full"]);
    if (!store.struck) return expect(at).toBeGreaterThan(4);
  }
});
