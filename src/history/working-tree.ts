import * as z from "zod";
import { breathe } from "../breathe";
import { sideBySide } from "../side-by-side";
import type { Store } from "../store";
import { shortId } from "../text/hash";
import { parseJson, prettyJson } from "../text/json";

/** Holds a file for each change that no commit has yet. Outside `.git`, which may be what is failing. */
const PENDING = ".pending";

const pendingSchema = z.object({ time: z.number(), message: z.string(), paths: z.array(z.string().refine(isInside)) });

type Pending = z.infer<typeof pendingSchema>;

/** Texts by path within the history folder. Null removes a file. */
export type Changes = Map<string, string | null>;

function isInside(path: string): boolean {
  return path.split(/[/\\]/).every((name) => !/^(\.{0,2}|\.git)$/i.test(name));
}

/** The plain files of the history folder, and what among them still waits for a commit. */
export class WorkingTree {
  constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {}

  async write(changes: Changes, message: string, time: Date): Promise<void> {
    const paths = [...changes.keys()];
    const stray = paths.find((path) => !isInside(path));
    if (stray !== undefined) throw new Error(`"${stray}" is not a path inside ${this.folder}.`);

    const note = prettyJson({ time: time.getTime(), message, paths } satisfies Pending);
    const notePath = `${this.folder}/${PENDING}/${shortId(note)}.json`;
    if ((await this.store.read(notePath)) !== note) await this.store.write(notePath, note);

    // Removals go first: on most disks, a name that changed only its case is still the same file.
    await sideBySide(changes, async ([path, text]) => text === null && this.store.remove(`${this.folder}/${path}`));
    await sideBySide(
      changes,
      async ([path, text]) => text !== null && this.store.write(`${this.folder}/${path}`, text),
    );
  }

  async read(path: string): Promise<Uint8Array | null> {
    const file = `${this.folder}/${path}`;
    return (await this.store.stat(file))?.isFolder === false ? this.store.readBytes(file) : null;
  }

  /** Every file but git's own and the operating system's. */
  async paths(prefix = ""): Promise<string[]> {
    await breathe();
    const { files, folders } = await this.store.list(`${this.folder}/${prefix}`.slice(0, -1));
    const found = [files.filter((name) => !name.startsWith(".") || name.endsWith(".md")).map((name) => prefix + name)];
    for (const name of folders) if (!name.startsWith(".")) found.push(await this.paths(`${prefix}${name}/`));
    return found.flat();
  }

  /** Oldest first. A torn note is passed over: the crash came before any of its files. */
  async pending(): Promise<Pending[]> {
    const notes: Pending[] = [];
    for (const name of (await this.store.list(`${this.folder}/${PENDING}`)).files) {
      const note = parseJson(pendingSchema, await this.store.read(`${this.folder}/${PENDING}/${name}`));
      if (note) notes.push(note);
    }
    return notes.sort((a, b) => a.time - b.time);
  }

  clearPending(): Promise<void> {
    return this.store.remove(`${this.folder}/${PENDING}`);
  }
}
