import * as z from "zod";
import { breathe } from "../breathe";
import { packed } from "../packed";
import type { NoteFile, Store } from "../store";
import { jsonIn } from "../text/json";
import { readEach } from "./read-each";

interface Cached<T> {
  path: string;
  mtime: number;
  size: number;
  value: T;
}

/** A large wiki's cache in one file would hold up the interface while it is written or read. */
const PART_CHARS = 500_000;

export const cacheFolder = (logsFolder: string): string => `${logsFolder}/cache`;

/**
 * A value derived from each note, kept until the note's time or size changes. Saved in `.logs` as a line a note,
 * it spares the next start from reading the vault. It is only a shortcut: what is missing or torn is derived again.
 */
export class NoteCache<T> {
  private cached: Promise<Map<string, Cached<T>>> | undefined;
  private unsaved = false;

  /**
   * `schema` only checks saved values, and cannot change them: parsing would copy each.
   * Change `name` when `derive` changes in a way that `schema` does not catch.
   */
  constructor(
    private readonly store: Store,
    private readonly name: string,
    private readonly schema: z.ZodType<T, T>,
    private readonly derive: (text: string, path: string) => T | Promise<T>,
  ) {}

  /** The values for these notes, by path. One that has not changed is the same object as last time. Writes nothing. */
  async values(notes: NoteFile[], logsFolder: string): Promise<Map<string, T>> {
    const cached = await (this.cached ??= this.load(logsFolder));
    const stale = notes.filter(({ path, mtime, size }) => {
      const known = cached.get(path);
      // The bin sees fractions of a millisecond and Obsidian does not, yet the two share the saved cache.
      return known?.size !== size || Math.abs(known.mtime - mtime) >= 1;
    });
    const derived = new Map<string, T>();
    // Copied, because a string cut from the note would keep all of the note in memory.
    const derive = async (path: string, text: string): Promise<void> =>
      void derived.set(path, structuredClone(await this.derive(text, path)));
    await readEach(
      this.store,
      stale.map(({ path }) => path),
      derive,
    );
    for (const { path, mtime, size } of stale) {
      const value = derived.get(path);
      if (value === undefined) cached.delete(path);
      else cached.set(path, { path, mtime, size, value });
      this.unsaved = true;
    }
    const values = new Map<string, T>();
    for (const { path } of notes) {
      const known = cached.get(path);
      if (known) values.set(path, known.value);
    }
    if (cached.size > values.size) for (const path of cached.keys()) if (!values.has(path)) cached.delete(path);
    return values;
  }

  /** For a note just written: on a coarse clock its time and size may not have changed. */
  async forget(path: string): Promise<void> {
    (await this.cached)?.delete(path);
  }

  async save(logsFolder: string): Promise<void> {
    if (!this.unsaved) return;
    this.unsaved = false;
    for (const part of await this.parts(logsFolder)) await this.store.remove(part);
    const lines: string[] = [];
    for (const known of (await this.cached)?.values() ?? []) {
      lines.push(`${JSON.stringify(known)}\n`);
      await breathe();
    }
    for (const [number, part] of packed(lines, ({ length }) => length, PART_CHARS).entries()) {
      const name = number > 0 ? `${this.name}.${number + 1}` : this.name;
      await this.store.write(`${cacheFolder(logsFolder)}/${name}.jsonl`, part.join(""));
    }
  }

  private async load(logsFolder: string): Promise<Map<string, Cached<T>>> {
    const schema = z.compile(z.object({ path: z.string(), mtime: z.number(), size: z.number(), value: this.schema }));
    const cached = new Map<string, Cached<T>>();
    await readEach(this.store, await this.parts(logsFolder), async (_path, text) => {
      for (const line of text.trimEnd().split("\n")) {
        const known = jsonIn(line);
        if (z.validate(schema, known)) cached.set(known.path, known);
        await breathe();
      }
    });
    return cached;
  }

  private async parts(logsFolder: string): Promise<string[]> {
    const folder = cacheFolder(logsFolder);
    const { files } = await this.store.list(folder);
    return files.filter((file) => file.startsWith(`${this.name}.`)).map((file) => `${folder}/${file}`);
  }
}
