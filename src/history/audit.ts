import pLimit from "p-limit";
import { AT_ONCE, sideBySide } from "../side-by-side";
import type { Store } from "../store";
import { GitBranch } from "./git-branch";
import { GitObjects } from "./git-objects";
import { readLoose } from "./git-loose";
import { packedIds } from "./git-packs";

/** Reads a repository through, to see whether it can be. Damage is thrown. Nothing is written. */
export class Audit {
  private constructor(
    private readonly store: Store,
    private readonly gitdir: string,
    private readonly objects: GitObjects,
    /** Blob ids by path, at the newest commit. */
    readonly files: Map<string, string>,
    private readonly firstTree: string,
  ) {}

  /** Reads every commit of the branch, and every tree of the newest. Null when there is no commit. */
  static async open(store: Store, historyFolder: string): Promise<Audit | null> {
    const gitdir = `${historyFolder}/.git`;
    const objects = new GitObjects(store, gitdir);
    const tip = await new GitBranch(store, gitdir).tip();
    if (!tip.commit) return null;

    const files = new Map<string, string>();
    const inTurn = pLimit(AT_ONCE);
    const walk = async (tree: string, prefix: string): Promise<void> => {
      const below = [];
      for (const { type, path, oid } of (await inTurn(() => objects.readTree(tree))).values()) {
        if (type === "tree") below.push(walk(oid, `${prefix}${path}/`));
        else files.set(prefix + path, oid);
      }
      await Promise.all(below);
    };
    let commit = await objects.readCommit(tip.commit);
    await walk(commit.tree, "");
    while (commit.parent[0]) commit = await objects.readCommit(commit.parent[0]);
    return new Audit(store, gitdir, objects, files, commit.tree);
  }

  /** True for a file that the first commit has. Versions from before that were never in this repository. */
  async startedWith(path: string): Promise<boolean> {
    return (await this.objects.blobIdAt(this.firstTree, path)) !== null;
  }

  async countUnreadable(blobs: Iterable<string>): Promise<number> {
    const packed = await packedIds(this.store, this.gitdir);
    const waiting = [...blobs].filter((blob) => !packed.has(blob));
    return (await sideBySide(waiting, (blob) => this.canRead(blob))).filter((can) => !can).length;
  }

  private canRead(blob: string): Promise<boolean> {
    return readLoose(this.store, this.gitdir, blob).then(
      (loose) => loose?.type === "blob",
      () => false,
    );
  }

  /** Null when it cannot be read. */
  read(blob: string): Promise<Uint8Array | null> {
    return this.objects.readBlob(blob).catch(() => null);
  }
}
