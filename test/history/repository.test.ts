import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { FolderStore } from "../../src/cli/folder-store";
import { blobId, Repository } from "../../src/history/repository";
import { FaultyStore, type Fault } from "../support/faulty-store";
import { scratchFolder } from "../support/scratch";

const TIME = new Date("2027-01-02T12:00:00Z");
const tag = (n: number) => `[InsightMesh checkpoint:cp-00${n} conversation:c]`;

function history(from?: { root: string }) {
  const root = scratchFolder();
  if (from) fs.cpSync(from.root, root, { recursive: true });
  const folder = join(root, ".history");
  const warnings: string[] = [];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Someone", "-c", "user.email=someone@example.com"];
  const git = (...args: string[]) =>
    execFileSync("git", ["-C", folder, ...identity, ...args], { env, encoding: "utf8", stdio: "pipe" }).trim();
  const open = (fault?: Fault) => {
    const store = new FaultyStore(new FolderStore(root), fault);
    const repository = new Repository(store, ".history", (message) => warnings.push(message));
    const checkpoint = (n: number) => {
      const files = { "pages/Thé 🙂.md": `v${n}\n`, [`checkpoints/c/cp-00${n}.json`]: `{"n":${n}}` };
      return repository.commit(new Map(Object.entries(files)), `${tag(n)} 1 pages updated`, TIME);
    };
    return { store, repository, checkpoint };
  };
  const expectSound = (commits: number) => {
    expect(spawnSync("git", ["-C", folder, "fsck", "--strict"], { env }).status).toBe(0);
    expect(git("rev-list", "--count", "HEAD")).toBe(String(commits));
    expect(git("status", "--porcelain")).toBe("");
  };
  return { root, folder, warnings, git, open, expectSound };
}

async function withCheckpoints(count: number) {
  const made = history();
  for (let n = 1; n <= count; n++) await made.open().checkpoint(n);
  return made;
}

describe("the shadow repository", () => {
  it("leaves a stored object alone when the disk cannot say whether it is there", async () => {
    const { open, warnings } = await withCheckpoints(2);
    const id = (await blobId("v1\n")).slice(2);
    const { store, repository } = open();
    const { stat } = store;
    store.stat = (path) => (path.endsWith(id) ? Promise.reject(new Error("EIO")) : stat(path));
    await repository.commit(new Map([["pages/Thé 🙂.md", "v1\n"]]), "Back", TIME);
    expect(store.writes.filter((path) => path.includes(id))).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining("EIO")]);
  });

  it("is one that git reads, with a page's log and diffs", async () => {
    const { git, expectSound, open, warnings } = await withCheckpoints(2);
    expectSound(2);
    expect(git("log", "-1", "--format=%an <%ae> %ct")).toBe(`InsightMesh <insightmesh@local> ${+TIME / 1000}`);
    expect(git("log", "-p", "pages/Thé 🙂.md")).toContain("-v1\n+v2");
    expect(git("log", "--format=%s", "--grep", "checkpoint:cp-002")).toBe(`${tag(2)} 1 pages updated`);
    const { repository, store } = open();
    expect([...(await repository.headBlobIds(["pages/Thé 🙂.md", "pages"])).values()]).toEqual([
      await blobId("v2\n"),
      null,
    ]);
    expect(await repository.readBlob(await blobId("v1\n"))).toBe("v1\n");
    expect(await repository.readAtCommit(tag(1), "pages/Thé 🙂.md")).toBe("v1\n");
    expect(await repository.readAtCommit(tag(3), "pages/Thé 🙂.md")).toBeNull();
    expect([store.writes, warnings]).toEqual([[], []]);
  });

  it("reads nothing and makes nothing where there is no history", async () => {
    const { repository, store } = history().open();
    expect(await repository.headBlobIds(["pages/A.md"])).toEqual(new Map([["pages/A.md", null]]));
    expect(await repository.readBlob(await blobId("a"))).toBeNull();
    expect(await repository.readBlob("../../HEAD")).toBeNull();
    await repository.commit(new Map(), "Nothing", TIME);
    expect(store.writes).toEqual([]);
  });

  it("makes no commit for a repeat, and removes files down to the last", async () => {
    const { open, git, expectSound, folder } = await withCheckpoints(1);
    await open().checkpoint(1);
    expectSound(1);
    const removals = new Map(["pages/Thé 🙂.md", "checkpoints/c/cp-001.json"].map((path) => [path, null]));
    await open().repository.commit(removals, "Undo", TIME);
    expectSound(2);
    expect(git("ls-tree", "-r", "HEAD")).toBe("");
    expect(fs.readdirSync(join(folder, "pages"))).toEqual([]);
  });

  it("keeps commits that are asked for at once in order", async () => {
    const { open, expectSound } = history();
    await Promise.all([1, 2, 3].map(open().checkpoint));
    expectSound(3);
  });

  it.each(["../A.md", ".git/HEAD", "pages/../../A.md"])("refuses the path %s", async (path) => {
    const { repository, store } = history().open();
    await expect(repository.commit(new Map([[path, "x"]]), "Stray", TIME)).rejects.toThrow("not a path inside");
    expect(store.writes).toEqual([]);
  });

  it("continues what system git made and packed, and takes in what that left out", async () => {
    const { folder, git, open, expectSound, warnings } = history();
    fs.mkdirSync(join(folder, "pages"), { recursive: true });
    fs.writeFileSync(join(folder, "pages/Old.md"), "old");
    for (const command of ["init -b trunk", "add .", "commit -m checkpoint:old", "gc"]) git(...command.split(" "));
    fs.writeFileSync(join(folder, "pages/Missed.md"), "missed");
    const { repository, checkpoint } = open();
    await checkpoint(1);
    git("gc", "--prune=now");
    await checkpoint(2);
    expectSound(3);
    expect(git("show", "trunk:pages/Missed.md")).toBe("missed");
    expect(await repository.readAtCommit("checkpoint:old", "pages/Old.md")).toBe("old");
    expect(warnings).toEqual([]);
  });

  it("starts again when the folder vanishes between two commits", async () => {
    const { folder, open, expectSound } = history();
    const { checkpoint } = open();
    await checkpoint(1);
    fs.rmSync(folder, { recursive: true });
    await checkpoint(2);
    expectSound(1);
  });
});

describe("when writing fails", () => {
  it("warns about git, keeps the files, and sweeps them up with their messages later", async () => {
    const { open, warnings, git, expectSound, folder } = await withCheckpoints(1);
    for (const n of [2, 3]) await open({ at: 1, code: "EACCES", only: /\.git\// }).checkpoint(n);
    expect(warnings).toEqual([expect.stringContaining("EACCES"), expect.stringContaining("EACCES")]);
    expect(fs.readFileSync(join(folder, "pages/Thé 🙂.md"), "utf8")).toBe("v3\n");
    await open().checkpoint(4);
    expectSound(2);
    for (const n of [2, 3, 4]) expect(git("log", "-1", "--format=%B")).toContain(tag(n));
    expect(git("ls-tree", "--name-only", "HEAD:checkpoints/c").split("\n")).toHaveLength(4);
  });

  it("throws when the files themselves cannot be written", async () => {
    const { checkpoint } = history().open({ at: 1, code: "ENOSPC", only: /pages/ });
    await expect(checkpoint(1)).rejects.toThrow("ENOSPC");
  });

  it("does not take a disk that will not read for damage", async () => {
    const { open, warnings, expectSound } = await withCheckpoints(1);
    const { store, checkpoint } = open();
    store.readBytes = () => Promise.reject(new Error("busy"));
    await checkpoint(2);
    expect(warnings).toEqual([expect.stringContaining("Could not commit")]);
    await open().checkpoint(3);
    expectSound(2);
  });

  describe.each([false, true])("at any write, torn: %s", (torn) => {
    it.each(["new", "loose", "packed"])(
      "a %s repository ends with the same commit as if undisturbed",
      async (state) => {
        const earlier = state === "new" ? 0 : 1;
        const start = await withCheckpoints(earlier);
        if (state === "packed") start.git("gc");
        const undisturbed = history(start);
        await undisturbed.open().checkpoint(2);

        for (let at = 1, struck = true; struck; at++) {
          const { open, git, expectSound, warnings } = history(start);
          const first = open({ at, torn });
          await first.checkpoint(2).catch(() => {});
          struck = first.store.struck;
          // The recovery is cut short too, at a write that moves with the first.
          await open({ at: 1 + (at % 9), torn })
            .checkpoint(2)
            .catch(() => {});
          await open().checkpoint(2);
          expectSound(earlier + 1);
          expect(git("rev-parse", "HEAD")).toBe(undisturbed.git("rev-parse", "HEAD"));
          expect(warnings.join()).not.toContain("damaged");
        }
      },
    );
  });
});

describe("a damaged .git", () => {
  const overwrite = (file: string, text: string) => (
    fs.rmSync(file, { recursive: true }),
    fs.writeFileSync(file, text)
  );
  const objectFile = (gitdir: string, id: string) => join(gitdir, "objects", id.slice(0, 2), id.slice(2));
  const damages: Record<string, (gitdir: string, id: (name: string) => string) => void> = {
    "a garbled HEAD": (gitdir) => overwrite(join(gitdir, "HEAD"), "?"),
    "no objects": (gitdir) => fs.rmSync(join(gitdir, "objects"), { recursive: true }),
    "a torn commit": (gitdir, id) => overwrite(objectFile(gitdir, id("HEAD")), "x"),
    "an empty tree object": (gitdir, id) => overwrite(objectFile(gitdir, id("HEAD:pages")), ""),
    "no ref at all": (gitdir) =>
      ["refs/heads/master", "insightmesh-head"].forEach((name) => fs.rmSync(join(gitdir, name))),
    "a file in its place": (gitdir) => overwrite(gitdir, "?"),
  };

  it.each(Object.keys(damages))("with %s is set aside, and the new one names every checkpoint", async (name) => {
    const { folder, git, open, warnings, expectSound } = await withCheckpoints(2);
    damages[name](join(folder, ".git"), (revision) => git("rev-parse", revision));
    const { checkpoint, repository } = open();
    await checkpoint(3);
    expect(warnings).toEqual([expect.stringContaining(".git-damaged-2027-01-02")]);
    expect(fs.existsSync(join(folder, ".git-damaged-2027-01-02"))).toBe(true);
    expectSound(1);
    for (const n of [1, 2, 3]) expect(git("log", "--format=%B")).toContain(tag(n));
    expect(await repository.readAtCommit(tag(1), "pages/Thé 🙂.md")).toBeNull();
  });

  it("is only mended when its ref is empty, although an older one is packed", async () => {
    const { folder, git, open, warnings, expectSound } = await withCheckpoints(1);
    git("gc");
    await open().checkpoint(2);
    overwrite(join(folder, ".git/refs/heads/master"), "");
    await open().checkpoint(3);
    expectSound(3);
    expect(warnings).toEqual([]);
  });
});
