// Calls are synchronous: for thousands of small files that is several times faster than the thread pool.
import * as fs from "node:fs";
import { basename, dirname, extname, join, resolve, sep } from "node:path";
import type { NoteFile, Store } from "../store";

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

function unlessMissing<T>(job: () => T): T | null {
  try {
    return job();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP"].includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}

/** The store over a plain folder. An absolute path, as `--logs` may give, is taken as it is. */
export class FolderStore implements Store {
  constructor(private readonly root: string) {}

  /** As in Obsidian, a link to a folder is followed unless it overlaps with what is in the vault already. */
  notes(): Promise<NoteFile[]> {
    const notes: NoteFile[] = [];
    const roots: string[] = [];
    const isNewRoot = (folder: string): boolean => {
      const real = join(fs.realpathSync(folder), sep);
      return !roots.some((root) => root.startsWith(real) || real.startsWith(root)) && roots.push(real) > 0;
    };
    const walk = (prefix: string): void => {
      for (const entry of fs.readdirSync(join(this.root, prefix), { withFileTypes: true })) {
        if (entry.name.startsWith(".")) continue;
        const path = prefix + entry.name;
        const isNote = entry.name.endsWith(".md");
        if (entry.isDirectory()) walk(`${path}/`);
        else if (isNote || entry.isSymbolicLink()) {
          const file = `${this.root}/${path}`;
          const stats = unlessMissing(() => fs.statSync(file));
          if (isNote && stats?.isFile()) notes.push({ path, mtime: stats.mtimeMs, size: stats.size });
          else if (stats?.isDirectory() && isNewRoot(file)) walk(`${path}/`);
        }
      }
    };
    return Promise.try(() => (isNewRoot(this.root), walk(""), notes));
  }

  read(path: string): Promise<string | null> {
    return Promise.try(() => unlessMissing(() => fs.readFileSync(this.locate(path), "utf8")));
  }

  readBytes(path: string): Promise<Uint8Array | null> {
    return Promise.try(() => unlessMissing(() => fs.readFileSync(this.locate(path))));
  }

  stat(path: string): ReturnType<Store["stat"]> {
    return Promise.try(() => {
      const stats = unlessMissing(() => fs.statSync(this.locate(path), { throwIfNoEntry: false }));
      return stats ? { mtime: stats.mtimeMs, size: stats.size, isFolder: stats.isDirectory() } : null;
    });
  }

  list(folder: string): ReturnType<Store["list"]> {
    return Promise.try(() => {
      const entries = unlessMissing(() => fs.readdirSync(this.locate(folder), { withFileTypes: true })) ?? [];
      const names = (isFolder: boolean): string[] =>
        entries.filter((entry) => entry.isDirectory() === isFolder).map((entry) => entry.name);
      return { files: names(false), folders: names(true) };
    });
  }

  create(path: string, text: string): Promise<boolean> {
    return Promise.try(() => {
      const file = this.withParent(path);
      try {
        fs.writeFileSync(file, text, { flag: "wx" });
        return true;
      } catch (error) {
        if (codeOf(error) === "EEXIST") return false;
        throw error;
      }
    });
  }

  update(path: string, change: (text: string) => string): Promise<string | null> {
    return Promise.try(() => {
      const file = unlessMissing(() => fs.realpathSync(this.locate(path)));
      if (file === null) return null;
      const before = fs.readFileSync(file, "utf8");
      const after = change(before);
      if (after === before) return before;
      // Written beside the note and then renamed, so that a full disk cannot leave half a note.
      const spare = join(dirname(file), ".insightmesh.tmp");
      try {
        fs.writeFileSync(spare, after, { mode: fs.statSync(file).mode });
        fs.renameSync(spare, file);
        return before;
      } catch (error) {
        fs.rmSync(spare, { force: true });
        throw error;
      }
    });
  }

  /** Uses the vault's own `.trash` folder, as Obsidian can. */
  trash(path: string): Promise<void> {
    return Promise.try(() => {
      const extension = extname(path);
      const stem = this.withParent(`.trash/${basename(path, extension)}`);
      let target = stem + extension;
      for (let copy = 2; fs.existsSync(target); copy++) target = `${stem} ${copy}${extension}`;
      fs.renameSync(this.locate(path), target);
    });
  }

  write(path: string, data: string | Uint8Array): Promise<void> {
    return Promise.try(() => {
      const written = unlessMissing(() => (fs.writeFileSync(this.locate(path), data), true));
      if (!written) fs.writeFileSync(this.withParent(path), data);
    });
  }

  remove(path: string): Promise<void> {
    return Promise.try(() => fs.rmSync(this.locate(path), { recursive: true, force: true }));
  }

  rename(from: string, to: string): Promise<void> {
    return Promise.try(() => fs.renameSync(this.locate(from), this.withParent(to)));
  }

  private locate(path: string): string {
    return resolve(this.root, path);
  }

  private withParent(path: string): string {
    const file = this.locate(path);
    fs.mkdirSync(dirname(file), { recursive: true });
    return file;
  }
}
