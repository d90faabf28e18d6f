interface FileStamp {
  /** Milliseconds since the epoch. */
  mtime: number;
  /** Bytes. */
  size: number;
}

export interface NoteFile extends FileStamp {
  path: string;
}

/**
 * All that the core knows of a vault. Paths are vault-relative, with forward slashes.
 * Every write makes missing parent folders, and any write may be torn by a crash.
 */
export interface Store {
  /** Every Markdown file outside dot-folders. */
  notes(): Promise<NoteFile[]>;
  /** Null when there is no such file. */
  read(path: string): Promise<string | null>;
  readBytes(path: string): Promise<Uint8Array | null>;
  /** Null when nothing is there. Answers for folders too. */
  stat(path: string): Promise<(FileStamp & { isFolder: boolean }) | null>;
  /** Bare names, one level deep. Empty when there is no such folder. */
  list(folder: string): Promise<{ files: string[]; folders: string[] }>;

  /** Writes a new note. False, with nothing written, when the path is taken. */
  create(path: string, text: string): Promise<boolean>;
  /**
   * Changes a note as it is at that instant, with no gap between the read and the write. Gives the text that it met,
   * or null when there is no such note.
   */
  update(path: string, change: (text: string) => string): Promise<string | null>;
  /** Sends a note to the trash, from where the user can get it back. */
  trash(path: string): Promise<void>;

  /** Writes or overwrites a hidden file: one with a dot-name in its path. */
  write(path: string, data: string | Uint8Array): Promise<void>;
  /** Deletes a hidden file, or a hidden folder with all in it. A missing one is no error. */
  remove(path: string): Promise<void>;
  /** Renames a hidden file or folder. One that has the new name already is replaced, or else this fails. */
  rename(from: string, to: string): Promise<void>;
}
