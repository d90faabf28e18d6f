import type { NoteFile, Store } from "../store";
import { folderOf } from "../text/paths";
import { describeNote, INDEX_ID } from "./catalog-entry";

export const DEFAULT_ROOT = "InsightMesh";

/** True for a folder that a run has worked in on this device. */
export async function holdsState(store: Store, folder: string): Promise<boolean> {
  return Boolean((await store.stat(`${folder}/.logs/locks`)) ?? (await store.stat(`${folder}/.history/checkpoints`)));
}

async function searchForState(store: Store): Promise<string | undefined> {
  const waiting = [""];
  for (const parent of waiting) {
    const { folders } = await store.list(parent);
    const looksRight = folders.includes(".logs") || folders.includes(".history");
    if (parent && looksRight && (await holdsState(store, parent))) return parent;
    for (const name of folders) if (!name.startsWith(".")) waiting.push(parent ? `${parent}/${name}` : name);
  }
  return undefined;
}

async function folderOfIndex(store: Store, notes: NoteFile[]): Promise<string | undefined> {
  for (const { path } of notes.filter((note) => /\/Index[^/]*\.md$/.test(note.path))) {
    if (describeNote((await store.read(path)) ?? "", path)?.id === INDEX_ID) return folderOf(path);
  }
  return undefined;
}

/**
 * Where the wiki's folder is now. Its hidden folders give it away. A device that has only
 * synced notes, or whose hidden folders stayed behind in a synced move, goes by the index.
 */
export async function findRoot(store: Store, notes: NoteFile[]): Promise<string> {
  const withState = (await holdsState(store, DEFAULT_ROOT)) ? DEFAULT_ROOT : await searchForState(store);
  if (withState && notes.some(({ path }) => path.startsWith(`${withState}/`))) return withState;
  return (await folderOfIndex(store, notes)) ?? withState ?? DEFAULT_ROOT;
}
