import { setImmediate } from "node:timers/promises";
import type { Store } from "../../src/store";

/**
 * A store whose calls end in a seeded random order, as Obsidian's may, and which like it renames onto nothing.
 * When it is killed, each write that is under way is lost, torn or whole.
 */
export class ShuffledStore implements Store {
  /** The path of each write that was begun, in order. */
  readonly writes: string[] = [];
  /** How many calls have begun and not ended. */
  running = 0;
  killed = false;

  constructor(
    private readonly inner: Store,
    private seed: number,
    private readonly killsAt?: (path: string) => boolean,
  ) {}

  notes = () => this.late(() => this.inner.notes());
  read = (path: string) => this.late(() => this.inner.read(path));
  readBytes = (path: string) => this.late(() => this.inner.readBytes(path));
  stat = (path: string) => this.late(() => this.inner.stat(path));
  list = (folder: string) => this.late(() => this.inner.list(folder));

  trash = (path: string) => this.change(path, () => this.inner.trash(path));
  remove = (path: string) => this.change(path, () => this.inner.remove(path));
  create = (path: string, text: string) => this.change(path, () => this.inner.create(path, this.cut(text)));
  write = (path: string, data: string | Uint8Array) => this.change(path, () => this.inner.write(path, this.cut(data)));

  update = (path: string, change: (text: string) => string) =>
    this.change(path, () => this.inner.update(path, (text) => (change(text) === text ? text : this.cut(change(text)))));

  rename = (from: string, to: string) =>
    this.change(to, async () => {
      if (await this.inner.stat(to)) throw new Error("Destination file already exists!");
      return this.inner.rename(from, to);
    });

  private below(limit: number) {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  private cut<T extends string | Uint8Array>(data: T) {
    return this.killed ? (data.slice(0, [0, this.below(data.length), data.length][this.below(3)]) as T) : data;
  }

  private async late<T>(call: () => Promise<T>) {
    const wait = async () => {
      for (let turns = this.below(6); turns > 0; turns--) await setImmediate();
    };
    this.running++;
    await wait();
    return call().finally(() => wait().then(() => this.running--));
  }

  private async change<T>(path: string, write: () => Promise<T>) {
    const death = new Error(`Killed: cannot write '${path}'`);
    if (this.killed) throw death;
    this.writes.push(path);
    this.killed = this.killsAt?.(path) ?? false;
    const result = await this.late(() => (this.killed && this.below(4) === 0 ? Promise.reject(death) : write()));
    if (this.killed) throw death;
    return result;
  }
}
