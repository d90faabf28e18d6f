import pLimit from "p-limit";
import { inflate, type InflateOptions } from "pako";
import { breathe } from "../breathe";
import type { Store } from "../store";
import { GitBranch } from "./git-branch";
import { GitObjects } from "./git-objects";

/** Objects read side by side, to hide the wait for storage. */
const AT_ONCE = 16;
/** Pages are small, and allocating the default 64 kB for each would take most of the time. */
const INFLATE_OPTIONS: InflateOptions = { chunkSize: 4096 };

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
    const waiting = [...blobs];
    let lost = 0;
    while (waiting.length > 0) {
      const readable = await Promise.all(waiting.splice(-AT_ONCE).map((blob) => this.canRead(blob)));
      lost += readable.filter((can) => !can).length;
    }
    return lost;
  }

  /** Goes by zlib's checksum for a loose object, which is several times faster than hashing it. */
  private async canRead(blob: string): Promise<boolean> {
    await breathe();
    try {
      const loose = await this.store.readBytes(`${this.gitdir}/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
      if (!loose) return (await this.read(blob)) !== null;
      const object = inflate(loose, INFLATE_OPTIONS);
      const start = object.indexOf(0) + 1;
      return new TextDecoder().decode(object.subarray(0, start)) === `blob ${object.length - start}\0`;
    } catch {
      return false;
    }
  }

  /** Null when it cannot be read. */
  read(blob: string): Promise<Uint8Array | null> {
    return this.objects.readBlob(blob).catch(() => null);
  }
}
