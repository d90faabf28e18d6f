import type { PromiseFsClient } from "isomorphic-git";
import { messageOf } from "../errors";
import type { Store } from "../store";
import { fileNameOf } from "../text/paths";

const SPARE = ".tmp";

/** The disk refused, which says nothing about the state of the repository. */
export class DiskError extends Error {}

/** isomorphic-git acts on error codes, which a phone does not give. Here null means missing and nothing else does. */
async function found<T>(job: () => Promise<T | null>): Promise<T> {
  const value = await job().catch((error: unknown) => {
    throw new DiskError(messageOf(error));
  });
  if (value === null) throw Object.assign(new Error("No such file"), { code: "ENOENT" });
  return value;
}

/** Leaves the file whole or missing, never torn. */
export async function writeWhole(store: Store, gitdir: string, path: string, data: Uint8Array): Promise<void> {
  const spare = `${gitdir}/${fileNameOf(path)}${SPARE}`;
  await store.write(spare, data);
  await store.rename(spare, path).catch(async () => {
    await store.remove(path);
    await store.rename(spare, path);
  });
}

/** Removes what a crash or a full disk has left of `writeWhole`'s work. */
export async function removeSpares(store: Store, gitdir: string): Promise<void> {
  for (const name of (await store.list(gitdir)).files)
    if (name.endsWith(SPARE)) await store.remove(`${gitdir}/${name}`);
}

export interface GitFs extends PromiseFsClient {
  /** Writes an object's file unless it is there. */
  addObject(path: string, data: Uint8Array): Promise<void>;
}

/** As much of a file system as isomorphic-git needs to read and write objects. */
export function gitFs(store: Store, gitdir: string): GitFs {
  // One error, because the library's probe meets it at every call, and making one is slow.
  const unsupported = new Error("Not supported");
  const unneeded = (): Promise<never> => Promise.reject(unsupported);

  const stat = (path: string): Promise<object> =>
    found(async () => {
      // Asked before every read and write, to tell a folder from a worktree's link. `GitBranch` has seen to that.
      const entry = path === gitdir ? { isFolder: true, size: 0 } : await store.stat(path);
      // A power cut can leave an empty object, and one that exists would never be written again.
      if (!entry || (!entry.isFolder && entry.size === 0)) return null;
      return { isFile: () => !entry.isFolder, isDirectory: () => entry.isFolder };
    });

  // Objects are written side by side, and two files or folders may have the same content.
  const writing = new Map<string, Promise<void>>();
  const writeFile = (path: string, data: Uint8Array): Promise<void> => {
    const written =
      writing.get(path) ?? found(() => writeWhole(store, gitdir, path, data)).finally(() => writing.delete(path));
    writing.set(path, written);
    return written;
  };

  return {
    addObject: (path, data) =>
      stat(path).then(
        () => undefined,
        (error: unknown) => (error instanceof DiskError ? Promise.reject(error) : writeFile(path, data)),
      ),
    promises: {
      // The library probes this one with no arguments.
      readFile: (path?: string, options?: { encoding?: string }) =>
        path
          ? found<string | Uint8Array>(() => (options?.encoding ? store.read(path) : store.readBytes(path)))
          : unneeded(),
      writeFile,
      readdir: (path: string) => found(async () => (await store.list(path)).files),
      mkdir: () => Promise.resolve(),
      stat,
      lstat: stat,
      unlink: unneeded,
      rmdir: unneeded,
      readlink: unneeded,
      symlink: unneeded,
    },
  };
}
