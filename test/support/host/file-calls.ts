import * as fs from "node:fs";
import type { Disk } from "./disk";
import { childOf, normalizePath } from "./protocol";

/** The calls that change the folder, and how many of their arguments are paths. */
export const WRITES: Record<string, number> = {
  write: 1,
  append: 1,
  mkdir: 1,
  remove: 1,
  rmdir: 1,
  rename: 2,
  copy: 2,
};

/** The adapter's calls over a disk. Where Obsidian's behaviour is unconfirmed, each takes the harsher one. */
export function fileCalls(disk: Disk, mobile: boolean, body: Uint8Array) {
  const vacant = (path: string, from: string) => {
    if (disk.stat(disk.spelled(path)) && (path === from || disk.spelled(path) !== disk.spelled(from)))
      throw new Error("Destination file already exists!");
    return disk.claim(path, mobile);
  };
  const exists = (path: string, sensitive?: boolean) =>
    fs.existsSync(disk.locate(path)) && (!sensitive || normalizePath(disk.spelled(path)) === path);

  return {
    exists,
    stat(path: string) {
      if (mobile && !exists(path)) throw new Error("File does not exist");
      return exists(path) ? disk.stat(disk.spelled(path)) : null;
    },
    list(path: string) {
      const entries = fs.readdirSync(disk.locate(path), { withFileTypes: true });
      const paths = (folders: boolean) =>
        entries
          .filter((entry) => entry.isDirectory() === folders)
          .map(({ name }) => normalizePath(childOf(path, name)));
      return { files: paths(false), folders: paths(true) };
    },
    read: (path: string) => fs.readFileSync(disk.locate(path)),
    write: (path: string) => fs.writeFileSync(disk.claim(path, mobile), body),
    append(path: string) {
      fs.accessSync(disk.locate(path));
      fs.appendFileSync(disk.locate(path), body);
    },
    mkdir(path: string) {
      if (mobile || disk.stat(disk.spelled(path))?.type !== "folder") fs.mkdirSync(disk.claim(path, mobile));
    },
    remove: (path: string) => fs.unlinkSync(disk.locate(path)),
    rmdir(path: string, recursive: boolean) {
      if (recursive) fs.rmSync(disk.locate(path), { recursive });
      else fs.rmdirSync(disk.locate(path));
    },
    rename(from: string, to: string) {
      const source = disk.locate(from);
      const target = vacant(to, from);
      if (source !== target) return fs.renameSync(source, target);
      // Only the case changes, so the old spelling must be gone before the new one is looked up.
      fs.renameSync(source, `${source}~`);
      fs.renameSync(`${source}~`, disk.claim(to, mobile));
    },
    copy: (from: string, to: string) => fs.copyFileSync(disk.locate(from), vacant(to, to)),
  };
}
