import * as git from "isomorphic-git";
import type { CommitObject, TreeEntry } from "isomorphic-git";
import { addTo } from "../add-to";
import { breathe } from "../breathe";
import { messageOf } from "../errors";
import { sideBySide } from "../side-by-side";
import type { Store } from "../store";
import { DiskError, gitFs, type GitFs } from "./git-fs";
import { compress, loosePath } from "./git-loose";

/** What the repository holds cannot be built on. */
export class DamageError extends Error {}

/** Blob ids by path. Null removes a path. */
export type Edits = Map<string, string | null>;

type Tree = ReadonlyMap<string, TreeEntry>;

export const isObjectId = (text: string | null | undefined): text is string => /^[0-9a-f]{40}$/.test(text ?? "");

export async function hashBlob(bytes: Uint8Array): Promise<string> {
  return (await git.hashBlob({ object: bytes })).oid;
}

/** A repository's blobs, trees and commits, loose or packed. A null tree is the empty one. */
export class GitObjects {
  private readonly place: { fs: GitFs; gitdir: string; cache: object };
  /** By path, the blobs and trees that `writeTree` has replaced with newer ones, oldest first. */
  readonly replaced = new Map<string, string[]>();
  private readonly trees = new Map<string, Tree>();

  constructor(store: Store, gitdir: string) {
    this.place = { fs: gitFs(store, gitdir), gitdir, cache: {} };
  }

  async readBlob(oid: string): Promise<Uint8Array> {
    return (await this.read(() => git.readBlob({ ...this.place, oid }))).blob;
  }

  async readCommit(oid: string): Promise<CommitObject> {
    return (await this.read(() => git.readCommit({ ...this.place, oid }))).commit;
  }

  async readTree(oid: string | null): Promise<Tree> {
    if (oid === null) return new Map();
    let tree = this.trees.get(oid);
    if (!tree) {
      const entries = (await this.read(() => git.readTree({ ...this.place, oid }))).tree;
      this.trees.set(oid, (tree = new Map(entries.map((entry) => [entry.path, entry]))));
    }
    return tree;
  }

  async blobIdAt(tree: string | null, path: string): Promise<string | null> {
    const names = path.split("/");
    let oid = tree;
    for (const [depth, name] of names.entries()) {
      const entry = (await this.readTree(oid)).get(name);
      oid = entry?.type === (depth === names.length - 1 ? "blob" : "tree") ? entry.oid : null;
    }
    return oid;
  }

  /** Gives the blob's id. Nothing is written when that is `present`. */
  async writeBlob(bytes: Uint8Array, present: string | null): Promise<string> {
    const { oid, object } = await git.hashBlob({ object: bytes });
    await breathe();
    if (oid !== present) await this.place.fs.addObject(loosePath(this.place.gitdir, oid), compress(object, "loose"));
    return oid;
  }

  /** Writes the tree that the edits make of `base`. Only the folders on their paths are read. */
  async writeTree(base: string | null, edits: Edits, folder = ""): Promise<string | null> {
    const tree = new Map(await this.readTree(base));
    const below = new Map<string, Edits>();
    for (const [path, oid] of edits) {
      const [name = "", ...rest] = path.split("/");
      if (rest.length === 0) this.noteReplaced(folder + name, tree.get(name)?.oid);
      if (rest.length > 0) below.set(name, (below.get(name) ?? (new Map() as Edits)).set(rest.join("/"), oid));
      else if (oid) tree.set(name, { mode: "100644", type: "blob", path: name, oid });
      else tree.delete(name);
    }
    await sideBySide(below, async ([name, inner]) => {
      const before = tree.get(name);
      const oid = await this.writeTree(before?.type === "tree" ? before.oid : null, inner, `${folder}${name}/`);
      if (oid) tree.set(name, { mode: "040000", type: "tree", path: name, oid });
      else tree.delete(name);
    });
    if (tree.size === 0) return null;

    await breathe();
    const oid = await git.writeTree({ ...this.place, tree: [...tree.values()] });
    this.noteReplaced(folder, base);
    if (base) this.trees.delete(base);
    this.trees.set(oid, tree);
    return oid;
  }

  async writeCommit(tree: string | null, parent: string[], message: string, time: Date): Promise<string> {
    const timestamp = Math.floor(time.getTime() / 1000);
    const author = { name: "InsightMesh", email: "insightmesh@local", timestamp, timezoneOffset: 0 };
    tree ??= await git.writeTree({ ...this.place, tree: [] });
    const commit = { tree, parent, author, committer: author, message: message.replaceAll("\0", "") };
    return git.writeCommit({ ...this.place, commit });
  }

  private noteReplaced(path: string, oid: string | null | undefined): void {
    if (oid) addTo(this.replaced, path, oid);
  }

  private async read<T>(job: () => Promise<T>): Promise<T> {
    await breathe();
    return job().catch((error: unknown) => {
      throw error instanceof DiskError ? error : new DamageError(messageOf(error));
    });
  }
}
