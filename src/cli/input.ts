import { closeSync, openSync, readSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { messageOf, UserError } from "../errors";
import type { ExportFile } from "../exports/read";

/** The file at a path, or every file under the folder there. Nothing is read yet. */
export async function openInput(path: string): Promise<ExportFile[]> {
  const name = basename(resolve(path));
  const found = await orExplain(path, () => stat(path));
  if (found.isFile()) return [diskFile(path, name, found.size)];
  if (!found.isDirectory()) throw new UserError(`${path} is not a file or a folder. Save the export to a file first.`);
  const files = await filesUnder(path, name);
  if (files.length === 0)
    throw new UserError(`The folder ${path} is empty. Choose the export's zip or its extracted folder.`);
  return files;
}

async function filesUnder(folder: string, name: string): Promise<ExportFile[]> {
  const files: ExportFile[][] = [];
  const entries = await orExplain(folder, () => readdir(folder, { withFileTypes: true }));
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const [path, inner] = [join(folder, entry.name), `${name}/${entry.name}`];
    // A link to a file is followed. One to a folder is not, as it could lead in a circle.
    const found = entry.isSymbolicLink() ? await stat(path).catch(() => null) : await orExplain(path, () => stat(path));
    if (entry.isDirectory()) files.push(await filesUnder(path, inner));
    else if (found?.isFile()) files.push([diskFile(path, inner, found.size)]);
  }
  return files.flat();
}

/** Waiting on the thread pool for each chunk, as `openAsBlob` does, would add a tenth to a listing's time. */
function diskFile(path: string, name: string, size: number): ExportFile {
  function read(start: number, end: number): ArrayBuffer {
    const descriptor = openSync(path, "r");
    try {
      const bytes = Buffer.allocUnsafeSlow(end - start);
      if (readSync(descriptor, bytes, { position: start }) < bytes.length)
        throw new Error("it changed while it was being read");
      return bytes.buffer;
    } finally {
      closeSync(descriptor);
    }
  }
  return { name, size, slice: (start, end) => ({ arrayBuffer: () => orExplain(path, () => read(start, end)) }) };
}

async function orExplain<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      throw new UserError(`${path} does not exist. Check the path.`);
    throw new UserError(`${path} cannot be read (${messageOf(error)}). Check the file and its permissions.`);
  }
}
