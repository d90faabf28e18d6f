import type * as api from "obsidian";
import { type Change, nameOf, normalizePath } from "../protocol";
import { call, decode, encode } from "./bridge";
import { declared, unimplemented } from "./declared";

/** Told of each change to a visible file before the call that made it resolves. */
export interface Indexer {
  apply(changes: Change[], text?: string): void;
  moved(from: string, to: string): void;
}

function bytesOf(data: ArrayBuffer) {
  if (ArrayBuffer.isView(data)) throw new TypeError("Binary data must be an ArrayBuffer, not a view of one.");
  return new Uint8Array(data);
}

class Adapter extends declared<api.DataAdapter>() {
  readonly #turns = new Map<string, Promise<unknown>>();
  readonly #indexer: Indexer;

  constructor(indexer: Indexer) {
    super();
    this.#indexer = indexer;
  }

  async exists(path: string, sensitive?: boolean) {
    return (await this.#call("exists", [path, sensitive])).value as boolean;
  }
  async stat(path: string) {
    return (await this.#call("stat", [path])).value as api.Stat | null;
  }
  async list(path: string) {
    return (await this.#call("list", [path])).value as api.ListedFiles;
  }
  async read(path: string) {
    return decode((await this.#call("read", [path])).body);
  }
  async readBinary(path: string) {
    return (await this.#call("read", [path])).body.slice().buffer;
  }

  write(path: string, text: string, options?: api.DataWriteOptions) {
    if (options) unimplemented("DataWriteOptions");
    return this.#inTurn(path, () => this.#change("write", [path], encode(text), text));
  }

  async writeBinary(path: string, data: ArrayBuffer) {
    await this.#inTurn(path, () => this.#change("write", [path], bytesOf(data)));
  }
  append(path: string, text: string) {
    return this.#inTurn(path, () => this.#change("append", [path], encode(text)));
  }

  process(path: string, change: (text: string) => string) {
    return this.#inTurn(path, async () => {
      const text = change(await this.read(path));
      if (typeof text !== "string") throw new TypeError("The callback of process must return a string, synchronously.");
      await this.#change("write", [path], encode(text), text);
      return text;
    });
  }

  mkdir(path: string) {
    return this.#change("mkdir", [path]);
  }
  rmdir(path: string, recursive: boolean) {
    return this.#change("rmdir", [path, recursive]);
  }
  remove(path: string) {
    return this.#inTurn(path, () => this.#change("remove", [path]));
  }
  copy(from: string, to: string) {
    return this.#change("copy", [from, to]);
  }

  rename(from: string, to: string) {
    return this.#inTurn(from, async () => {
      const { changes } = await this.#call("rename", [from, to]);
      this.#indexer.moved(from, to);
      this.#indexer.apply(changes!);
    });
  }

  async trashLocal(path: string) {
    if (!(await this.exists(".trash"))) await this.mkdir(".trash").catch(() => undefined);
    await this.#inTurn(".trash", async () => {
      const numbered = (copy: number) => `.trash/${nameOf(path).replace(/(\.\w+)?$/, copy > 1 ? ` ${copy}$1` : "$1")}`;
      let copy = 1;
      while (await this.exists(numbered(copy))) copy++;
      await this.rename(path, numbered(copy));
    });
  }

  #call(op: string, args: [string, ...unknown[]], body?: Uint8Array) {
    if (args[0] !== normalizePath(args[0])) throw new Error(`The adapter needs a normalized path, not "${args[0]}".`);
    return call(op, args, body);
  }

  async #change(op: string, args: [string, ...unknown[]], body?: Uint8Array, text?: string) {
    this.#indexer.apply((await this.#call(op, args, body)).changes!, text);
  }

  #inTurn<T>(path: string, job: () => Promise<T>) {
    const turn = (this.#turns.get(path) ?? Promise.resolve()).then(job, job);
    this.#turns.set(path, turn);
    return turn.finally(() => this.#turns.get(path) === turn && this.#turns.delete(path));
  }
}

export class FileSystemAdapter extends Adapter {}
export class CapacitorAdapter extends Adapter {}
