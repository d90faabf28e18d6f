import { breathe } from "../breathe";
import { UserError } from "../errors";
import type { NoteFile, Store } from "../store";
import { Catalog } from "./catalog";
import { describeNote, entrySchema, type Entry, type SourceEntry } from "./catalog-entry";
import { recordsIn } from "./embedded-record";
import { NoteCache } from "./note-cache";
import { Ownership } from "./page/ownership";
import { SKIPPED_ID } from "./skipped-note";
import { DEFAULT_ROOT, findRoot, holdsState } from "./root";
import { sourceNoteId } from "./source-note";
import { mergeRecords, type SourceRecord } from "./source-record";

/** The wiki in a vault, for reading. Nothing here writes a note: that goes through the pipeline's journal. */
export class Wiki {
  root = DEFAULT_ROOT;
  /** Every note in the vault, and what they are to the wiki, as of the last `refresh`. */
  notes: NoteFile[] = [];
  catalog = new Catalog(new Map(), DEFAULT_ROOT);
  private readonly entries: NoteCache<Entry | null>;
  /** Not weak, because the garbage collector walks what a weak map holds during its pause. */
  private readonly records = new Map<SourceEntry, Promise<Map<string, SourceRecord>>>();
  /** What the folder held when it was found. While that is unchanged, it has not moved. */
  private foundWith: string | undefined;
  private refreshed: Promise<void> = Promise.resolve();
  /** Writes that are made side by side share one look. */
  private following: Promise<string> | undefined;

  private constructor(readonly store: Store) {
    this.entries = new NoteCache(store, "catalog-1", entrySchema, describeNote);
  }

  static async open(store: Store): Promise<Wiki> {
    const wiki = new Wiki(store);
    await wiki.refresh();
    return wiki;
  }

  get historyFolder(): string {
    return `${this.root}/.history`;
  }

  get logsFolder(): string {
    return `${this.root}/.logs`;
  }

  /** Catches up with the vault. Only notes that have changed are read. */
  refresh(): Promise<void> {
    const catchUp = async (): Promise<void> => {
      const notes = await this.store.notes();
      if (this.foundWith !== (await this.landmarks(notes))) {
        this.root = await findRoot(this.store, notes);
        this.foundWith = await this.landmarks(notes);
      }
      const entries = await this.entries.values(notes, this.logsFolder);
      await breathe();
      this.catalog = new Catalog(entries, this.root);
      this.notes = notes;
      for (const entry of this.records.keys()) if (this.catalog.at(entry.path) !== entry) this.records.delete(entry);
    };
    return (this.refreshed = this.refreshed.then(catchUp, catchUp));
  }

  /** `logsFolder` for use in the middle of a run, during which the user may move the wiki. */
  followLogs(): Promise<string> {
    const look = async (): Promise<string> => {
      if (!(await holdsState(this.store, this.root))) this.root = await findRoot(this.store, await this.store.notes());
      return this.logsFolder;
    };
    return (this.following ??= look().finally(() => (this.following = undefined)));
  }

  /** Tells the wiki of a write, which a coarse clock could hide from the next refresh. */
  wrote(path: string): Promise<void> {
    return this.entries.forget(path);
  }

  saveCatalog(): Promise<void> {
    return this.entries.save(this.logsFolder);
  }

  sourceNotes(conversationId: string): Entry[] {
    return this.catalog.withId(sourceNoteId(conversationId));
  }

  /** A conversation's record, from its source note or the skipped list. Treat it as read-only. */
  async record(conversationId: string): Promise<SourceRecord | null> {
    const notes = [...this.sourceNotes(conversationId), ...this.catalog.withId(SKIPPED_ID)];
    const newer = notes.find((entry) => "newer" in entry && entry.newer);
    if (newer) throw new UserError(`${newer.path} was written by a newer InsightMesh. Update it on this device.`, 2);
    const twins: SourceRecord[] = [];
    for (const entry of this.catalog.recordHolders(conversationId)) {
      const reading = this.records.get(entry) ?? this.readRecords(entry.path);
      this.records.set(entry, reading);
      const record = (await reading).get(conversationId);
      if (record) twins.push(record);
    }
    return twins.length > 0 ? twins.reduce(mergeRecords) : null;
  }

  /** The records of the conversations that fed a page. */
  async recordsOf(pageId: string): Promise<SourceRecord[]> {
    const records = await Promise.all(this.catalog.conversationsOf(pageId).map((id) => this.record(id)));
    return records.filter((record) => record !== null);
  }

  /** Who holds what on a page. */
  async ownership(pageId: string): Promise<Ownership> {
    return new Ownership(pageId, await this.recordsOf(pageId));
  }

  /** Copied, because `JSON.parse` puts short strings in a table that the garbage collector also walks in its pause. */
  private async readRecords(path: string): Promise<Map<string, SourceRecord>> {
    return structuredClone(recordsIn((await this.store.read(path)) ?? ""));
  }

  private async landmarks(notes: NoteFile[]): Promise<string> {
    const hasNotes = notes.some(({ path }) => path.startsWith(`${this.root}/`));
    const indexes = notes.filter(({ path }) => path.endsWith("/Index.md")).map(({ path }) => path);
    return JSON.stringify([hasNotes, await holdsState(this.store, this.root), indexes]);
  }
}
