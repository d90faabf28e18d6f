import { type App, type DataAdapter, normalizePath, type TFile } from "obsidian";
import { messageOf, UserError } from "../errors";
import type { NoteFile, Store } from "../store";
import { fileNameOf } from "../text/paths";
import { saveTyping } from "./editors";

const isHidden = (path: string): boolean => /(^|\/)\./.test(path);
const parentOf = (path: string): string => normalizePath(path.slice(0, path.lastIndexOf("/") + 1));

/** Thrown out of `process`, so that a note with nothing to change is not written. */
class Unchanged extends Error {}

const turns = new Map<string, Promise<unknown>>();

/** Runs the jobs on one path one by one, since Obsidian lets two racing creates both win. Many disks ignore case. */
function inTurn<T>(path: string, job: () => Promise<T>): Promise<T> {
  const key = path.toLowerCase();
  const turn = (turns.get(key) ?? Promise.resolve()).then(job, job);
  turns.set(key, turn);
  return turn.finally(() => turns.get(key) === turn && turns.delete(key));
}

/**
 * The store over Obsidian's vault. Its errors have no dependable shape, so each call is simply tried, and the disk is
 * asked why only after a failure. No folder is remembered: the user may move or delete any of them at any time.
 * A note that Obsidian has not indexed under the given path, as yet or in that case, is reached through the adapter.
 */
export class VaultStore implements Store {
  private readonly adapter: DataAdapter;

  constructor(private readonly app: App) {
    this.adapter = app.vault.adapter;
  }

  notes(): Promise<NoteFile[]> {
    const files = this.app.vault.getMarkdownFiles();
    return Promise.resolve(files.map(({ path, stat: { mtime, size } }) => ({ path, mtime, size })));
  }

  /** `vault.read` drops a byte order mark, so its text would not be the one that `update` meets. */
  read(path: string): Promise<string | null> {
    return this.unlessMissing(path, (at) => this.adapter.read(at));
  }

  readBytes(path: string): Promise<Uint8Array | null> {
    return this.unlessMissing(path, async (at) => new Uint8Array(await this.adapter.readBinary(at)));
  }

  async stat(path: string): ReturnType<Store["stat"]> {
    const stat = await this.unlessMissing(path, (at) => this.adapter.stat(at));
    return stat && { mtime: stat.mtime, size: stat.size, isFolder: stat.type === "folder" };
  }

  async list(folder: string): ReturnType<Store["list"]> {
    try {
      const { files, folders } = await this.adapter.list(normalizePath(folder));
      return { files: files.map(fileNameOf), folders: folders.map(fileNameOf) };
    } catch (error) {
      if ((await this.stat(folder))?.isFolder) throw error;
      return { files: [], folders: [] };
    }
  }

  async create(path: string, text: string): Promise<boolean> {
    const at = normalizePath(path);
    return inTurn(at, async () => {
      if (await this.adapter.exists(at)) return false;
      try {
        await this.withParent(at, () => this.app.vault.create(at, text));
        return true;
      } catch (error) {
        // The user or a sync took the path just now. After any other failure, a file there is half of ours.
        if (/file already exists/i.test(messageOf(error))) return false;
        throw error;
      }
    });
  }

  update(path: string, change: (text: string) => string): Promise<string | null> {
    return this.unlessMissing(path, async (at) => {
      let met = "";
      const changeOrStop = (before: string): string => {
        const after = change((met = before));
        if (after === before) throw new Unchanged();
        return after;
      };
      await saveTyping(this.app, at);
      const note = this.noteAt(at);
      try {
        await (note ? this.app.vault.process(note, changeOrStop) : this.adapter.process(at, changeOrStop));
      } catch (error) {
        if (!(error instanceof Unchanged)) throw error;
      }
      return met;
    });
  }

  async trash(path: string): Promise<void> {
    await saveTyping(this.app, normalizePath(path));
    const note = this.noteAt(path);
    if (!note) return this.adapter.trashLocal(normalizePath(path));
    // Before 1.16, Obsidian's types promise no answer.
    if ((await this.app.fileManager.trashFile(note)) === false)
      throw new UserError(`Obsidian did not send ${path} to the trash. Delete it yourself, or try again.`);
  }

  write(path: string, data: string | Uint8Array): Promise<void> {
    const at = normalizePath(path);
    // The bytes are copied, because a view's buffer may hold more than the view.
    const write = (): Promise<void> =>
      typeof data === "string"
        ? this.adapter.write(at, data)
        : this.adapter.writeBinary(at, new Uint8Array(data).buffer);
    return inTurn(at, () => this.withParent(at, write));
  }

  async remove(path: string): Promise<void> {
    const at = normalizePath(path);
    try {
      await this.adapter.remove(at);
    } catch (error) {
      const stat = await this.stat(at);
      if (stat?.isFolder) await this.adapter.rmdir(at, true);
      else if (stat) throw error;
    }
  }

  rename(from: string, to: string): Promise<void> {
    const target = normalizePath(to);
    return this.withParent(target, () => this.adapter.rename(normalizePath(from), target));
  }

  private noteAt(path: string): TFile | null {
    return this.app.vault.getFileByPath(normalizePath(path));
  }

  private async unlessMissing<T>(path: string, job: (normalized: string) => Promise<T>): Promise<T | null> {
    const at = normalizePath(path);
    try {
      return await job(at);
    } catch (error) {
      if (await this.adapter.exists(at)) throw error;
      return null;
    }
  }

  private async withParent(path: string, write: () => Promise<unknown>): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (await this.adapter.exists(path)) throw error;
      await this.makeFolder(parentOf(path));
      await write();
    }
  }

  private makeFolder(path: string): Promise<void> {
    return inTurn(path, async () => {
      if (path === "/" || (await this.adapter.exists(path))) return;
      await this.makeFolder(parentOf(path));
      try {
        await (isHidden(path) ? this.adapter.mkdir(path) : this.app.vault.createFolder(path));
      } catch (error) {
        if (!(await this.adapter.exists(path))) throw error;
      }
    });
  }
}
