import type { ExportFile } from "../../exports/file";

const named = (file: File, name: string): ExportFile => ({
  name,
  size: file.size,
  slice: (start, end) => file.slice(start, end),
});

export function pickedFiles({ files }: HTMLInputElement): ExportFile[] {
  return Array.from(files ?? [], (file) => named(file, file.webkitRelativePath || file.name));
}

/** Call it while the drop event lasts: its items are gone afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<ExportFile[]> {
  const dropped = Array.from(items, async (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [file] : [];
  });
  return (await Promise.all(dropped)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<ExportFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [named(file, entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: ExportFile[][] = [];
  // A reader gives a folder's entries a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files.flat();
    files.push(...(await Promise.all(entries.map(filesUnder))));
  }
}
