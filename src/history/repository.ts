import pLimit from "p-limit";
import { messageOf } from "../errors";
import { resultsOf } from "../side-by-side";
import type { Store } from "../store";
import { utf8 } from "../text/bytes";
import { GitBranch } from "./git-branch";
import { removeSpares, writeWhole } from "./git-fs";
import { sparseIndex } from "./git-index";
import { DamageError, GitObjects, hashBlob, isObjectId, type Edits } from "./git-objects";
import { pack } from "./git-packs";
import { WorkingTree, type Changes } from "./working-tree";

/** In a message, heads the checkpoints whose own commits are lost or were never made. */
const TAKEN_IN = "\n\nTaken in from the working files:\n";

/** With fewer old versions than this, packing saves too little to be worth a pack. */
const VERSIONS_TO_PACK = 200;

export const blobId = (text: string): Promise<string> => hashBlob(utf8(text));

/** The commit's message, which names every checkpoint record that it adds. */
function fullMessage(messages: string[], takenIn: string[]): string {
  const message = [...new Set(messages)].join("\n\n");
  const tags = takenIn.flatMap((path) => {
    const [, conversation, checkpoint] = /^checkpoints\/([^/]+)\/(cp-\d+)\.json$/.exec(path) ?? [];
    return checkpoint ? [`[InsightMesh checkpoint:${checkpoint} conversation:${conversation}]`] : [];
  });
  return tags.length > 0 ? message + TAKEN_IN + tags.join("\n") : message;
}

/** The shadow repository. Reading never writes, and gives null for whatever cannot be read. */
export class Repository {
  private readonly gitdir: string;
  private readonly branch: GitBranch;
  private readonly files: WorkingTree;
  private objects: GitObjects;
  private readonly inTurn = pLimit(1);
  /** The commits that `readAtCommit` has walked through. */
  private readonly walked = new Map<string, { message: string; tree: string; parent: string[] }>();

  constructor(
    private readonly store: Store,
    private readonly folder: string,
    private readonly warn: (message: string) => void,
  ) {
    this.gitdir = `${folder}/.git`;
    this.branch = new GitBranch(store, this.gitdir);
    this.files = new WorkingTree(store, folder);
    this.objects = new GitObjects(store, this.gitdir);
  }

  async readBlob(id: string): Promise<string | null> {
    const bytes = isObjectId(id) ? await this.objects.readBlob(id).catch(() => null) : null;
    return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }

  /** What the last commit has at each of these paths. */
  headBlobIds(paths: string[]): Promise<Map<string, string | null>> {
    const ids = new Map<string, string | null>();
    return this.inTurn(async () => {
      const { commit } = await this.branch.tip();
      const tree = commit && (await this.objects.readCommit(commit)).tree;
      for (const path of paths) ids.set(path, await this.objects.blobIdAt(tree, path));
      return ids;
    }).catch(() => ids);
  }

  /** The file at the first commit whose message holds the tag. Walks the log: only for records without blob ids. */
  readAtCommit(tag: string, path: string): Promise<string | null> {
    return this.inTurn(async () => {
      let tree: string | null = null;
      for (let id = (await this.branch.tip()).commit; id;) {
        const commit = this.walked.get(id) ?? (await this.objects.readCommit(id));
        this.walked.set(id, commit);
        if (commit.message.split(TAKEN_IN)[0]?.includes(tag)) tree = commit.tree;
        id = commit.parent[0] ?? null;
      }
      const id = await this.objects.blobIdAt(tree, path);
      return id && this.readBlob(id);
    }).catch(() => null);
  }

  /**
   * Writes the files and commits them, with whatever earlier commits missed. Repeating it is harmless.
   * Throws only when the files cannot be written. When git fails, it warns.
   */
  commit(changes: Changes, message: string, time: Date): Promise<void> {
    return this.inTurn(async () => {
      if (changes.size > 0) await this.files.write(changes, message, time);
      try {
        await this.record(changes, message, time).catch(async (error: unknown) => {
          if (!(error instanceof DamageError)) throw error;
          await this.setAside(error, time);
          await this.record(changes, message, time);
        });
      } catch (error) {
        this.warn(
          `Could not commit to ${this.folder} (${messageOf(error)}). ` +
            "The files are saved, and the next commit will include them.",
        );
      }
    });
  }

  /**
   * Stores the versions that these commits have replaced as differences. A large import rewrites the same pages and
   * folders again and again, and whole copies would grow faster than the text. The newest versions stay as they are.
   */
  compact(signal?: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      await removeSpares(this.store, this.gitdir);
      const lists = [...this.objects.replaced.values()].filter((versions) => versions.length > 1);
      if (lists.flat().length < VERSIONS_TO_PACK) return;
      this.objects.replaced.clear();
      await pack(this.store, this.gitdir, lists, signal);
    }).catch((error: unknown) => this.warn(`Could not compact ${this.folder} (${messageOf(error)}). Nothing is lost.`));
  }

  private async record(changes: Changes, message: string, time: Date): Promise<void> {
    const pending = await this.files.pending();
    if (pending.length === 0) return;
    const tip = await this.branch.tip();
    if (!tip.isOurs) this.objects = new GitObjects(this.store, this.gitdir);
    const head = tip.commit ? await this.objects.readCommit(tip.commit) : null;
    if (!tip.isIntact) await this.branch.mend(tip);

    const noted = new Set(pending.flatMap((note) => note.paths));
    const unnoted = tip.isOurs ? [] : (await this.files.paths()).filter((path) => !noted.has(path));
    let tree = head?.tree ?? null;
    const edits = await this.stage(tree, [...noted, ...unnoted], changes);
    if (edits.size > 0) {
      const missed = pending.filter((note) => note.paths.some((path) => edits.has(path)));
      const messages = [message, ...missed.map((note) => note.message)];
      const takenIn = unnoted.filter((path) => edits.has(path));
      const parents = tip.commit ? [tip.commit] : [];
      tree = await this.objects.writeTree(tree, edits);
      await this.branch.advance(
        tip,
        await this.objects.writeCommit(tree, parents, fullMessage(messages, takenIn), time),
      );
    }
    const index = sparseIndex([...(await this.objects.readTree(tree)).values()]);
    await writeWhole(this.store, this.gitdir, `${this.gitdir}/index`, index);
    await this.files.clearPending();
  }

  /** Stores those of the files that differ from the tree. */
  private async stage(tree: string | null, paths: string[], changes: Changes): Promise<Edits> {
    const present: Edits = new Map();
    for (const path of paths) present.set(path, await this.objects.blobIdAt(tree, path));
    const store = async ([path, id]: [string, string | null]): Promise<string | null> => {
      const text = changes.get(path);
      const bytes = text === undefined ? await this.files.read(path) : text === null ? null : utf8(text);
      return bytes && this.objects.writeBlob(bytes, id);
    };
    const edits: Edits = new Map();
    for await (const [[path, before], id] of resultsOf(present, store)) if (id !== before) edits.set(path, id);
    return edits;
  }

  private async setAside(damage: DamageError, time: Date): Promise<void> {
    const stem = `${this.gitdir}-damaged-${time.toISOString().slice(0, 10)}`;
    let target = stem;
    for (let copy = 2; await this.store.stat(target); copy++) target = `${stem}-${copy}`;
    // The warning goes first, so that no crash can make the new start a silent one.
    this.warn(
      `${this.gitdir} is damaged (${damage.message}). It is being set aside as ${target}, with the older versions ` +
        "in it, and a new history starts from the current files.",
    );
    await this.store.rename(this.gitdir, target);
  }
}
