import type { Store } from "../../src/store";

export interface Fault {
  /** Which write fails, counted from 1. Without it, the store only counts. */
  at?: number;
  /** Half of the failing write reaches the disk. */
  torn?: boolean;
  /** The error's code. Without one, the fault is a kill. */
  code?: "ENOSPC" | "EACCES";
  /** Only that one write fails. Otherwise every later one does too. */
  once?: boolean;
  /** Writes to other paths are neither counted nor failed. */
  only?: RegExp;
}

const half = <T extends string | Uint8Array>(data: T) => data.slice(0, data.length >> 1) as T;

/** A store that fails on cue. Every call that changes the disk counts as a write. */
export class FaultyStore implements Store {
  /** The path of each write that was tried, in order. */
  readonly writes: string[] = [];

  constructor(
    private readonly inner: Store,
    private readonly fault: Fault = {},
  ) {}

  /** False once `at` lies past the last write, which is how a sweep knows that it is done. */
  get struck() {
    return this.writes.length >= (this.fault.at ?? Infinity);
  }

  notes = () => this.inner.notes();
  read = (path: string) => this.inner.read(path);
  readBytes = (path: string) => this.inner.readBytes(path);
  stat = (path: string) => this.inner.stat(path);
  list = (folder: string) => this.inner.list(folder);

  trash = (path: string) => this.attempt(path, () => this.inner.trash(path));
  remove = (path: string) => this.attempt(path, () => this.inner.remove(path));
  rename = (from: string, to: string) => this.attempt(to, () => this.inner.rename(from, to));

  create = (path: string, text: string) =>
    this.attempt(path, (torn) => this.inner.create(path, torn ? half(text) : text), true);

  /** An update that changes nothing writes nothing, and so cannot be torn. */
  update = (path: string, change: (text: string) => string) => {
    const tear = (text: string) => (change(text) === text ? text : half(change(text)));
    return this.attempt(path, (torn) => this.inner.update(path, torn ? tear : change), true);
  };

  write = (path: string, data: string | Uint8Array) =>
    this.attempt(path, (torn) => this.inner.write(path, torn ? half(data) : data), true);

  private async attempt<T>(path: string, write: (torn: boolean) => Promise<T>, canTear = false) {
    const { at = Infinity, torn, code, once, only } = this.fault;
    if (only && !only.test(path)) return write(false);
    const count = this.writes.push(path);
    if (count < at || (once && count > at)) return write(false);
    if (count === at && torn && canTear) await write(true);
    throw Object.assign(new Error(`${code ?? "Killed"}: cannot write '${path}'`), { code });
  }
}
