import * as fs from "node:fs";
import { join } from "node:path";
import type { Stat } from "obsidian";
import { type Change, childOf, isHidden, nameOf, normalizePath, parentOf } from "./protocol";

const fold = (path: string) => normalizePath(path).toLowerCase();

/**
 * A real folder that acts like the harshest disk a vault may be on: blind to case, and with Windows' rules for
 * names. It also keeps the index of visible files, and watches for what other programs do to them.
 */
export class Disk {
  readonly index = new Map<string, Stat>();
  private readonly spellings = new Map<string, string>();
  private readonly watchers = new Map<string, fs.FSWatcher>();

  constructor(
    private readonly root: string,
    private readonly onOutsideChange: (changes: Change[]) => void,
  ) {
    this.rescan("/");
  }

  /** The path as the disk spells it. */
  spelled(path: string): string {
    if (path === "/") return path;
    const known = this.spellings.get(fold(path));
    if (known === path) return path;
    if (known && !fs.existsSync(join(this.root, path)) && fs.existsSync(join(this.root, known))) return known;
    return childOf(this.spelled(parentOf(path)), nameOf(path));
  }

  locate(path: string) {
    if (path.split("/").includes("..")) throw new Error(`The path leaves the vault: ${path}`);
    return join(this.root, this.spelled(path));
  }

  /** Like `locate`, for a path that is about to be written. */
  claim(path: string, android: boolean) {
    const name = nameOf(path);
    const illegal = /[\\:*"<>?|\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu.test(name);
    if (illegal || (android && /[+[\]']/.test(name))) throw new Error(`The file name is not allowed: ${name}`);
    const file = this.locate(path);
    this.spellings.set(fold(path), this.spelled(path));
    return file;
  }

  stat(path: string): Stat | null {
    try {
      const stats = fs.statSync(join(this.root, path), { throwIfNoEntry: false });
      if (!stats) return null;
      const times = { ctime: Math.round(stats.birthtimeMs), mtime: Math.round(stats.mtimeMs) };
      return { type: stats.isDirectory() ? "folder" : "file", ...times, size: stats.size };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOTDIR") return null;
      throw error;
    }
  }

  /** Brings the index up to date for a path as the disk spells it, and says what changed. */
  rescan(path: string, changes: Change[] = []): Change[] {
    if (isHidden(path)) return changes;
    const before = this.index.get(path);
    const stat = this.stat(path);
    if (before && before.type !== stat?.type) this.forget(path, changes);
    if (!stat) return changes;
    const same = stat.type === "folder" || (before?.mtime === stat.mtime && before.size === stat.size);
    if (this.index.has(path) && same) return changes;
    if (path !== "/" && !this.index.has(parentOf(path))) return this.rescan(parentOf(path), changes);
    this.index.set(path, stat);
    this.spellings.set(fold(path), path);
    changes.push({ path: normalizePath(path), stat });
    if (stat.type === "folder") this.enter(path, changes);
    return changes;
  }

  close() {
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private enter(folder: string, changes: Change[]) {
    const watcher = fs.watch(join(this.root, folder), (_event, name) => {
      // The folder's own name is reported when it was removed, and perhaps made again.
      const changes: Change[] = [];
      if (name === nameOf(folder)) this.rewatch(folder, changes);
      else if (name) this.rescan(childOf(folder, name), changes);
      if (changes.length > 0) this.onOutsideChange(changes);
    });
    this.watchers.set(folder, watcher.on("error", () => watcher.close()).unref());
    for (const name of fs.readdirSync(join(this.root, folder))) this.rescan(childOf(folder, name), changes);
  }

  private rewatch(folder: string, changes: Change[]) {
    this.rescan(folder, changes);
    if (!this.watchers.has(folder)) return;
    this.watchers.get(folder)?.close();
    for (const path of [...this.index.keys()]) if (parentOf(path) === folder) this.rescan(path, changes);
    this.enter(folder, changes);
  }

  private forget(path: string, changes: Change[]) {
    const inside = this.watchers.has(path) ? [...this.index.keys()].filter((key) => key.startsWith(`${path}/`)) : [];
    for (const gone of [...inside.reverse(), path]) {
      this.index.delete(gone);
      this.watchers.get(gone)?.close();
      this.watchers.delete(gone);
      changes.push({ path: normalizePath(gone), stat: null });
    }
  }
}
