import delay from "delay";
import { UserError } from "../errors";
import { repeat } from "../repeat";
import type { Wiki } from "../wiki/wiki";

const BEAT_MS = 1000;
/** A lock that has not been touched for this long belongs to a run that died. */
const STALE_MS = 8000;
const POLL_MS = 100;

/** A host that can see other processes names its own, which spares the wait for a dead run's lock to go stale. */
export interface LockOwner {
  name: string;
  isDead(otherName: string): boolean;
}

/**
 * Keeps two runs from working on one vault. Obsidian has no atomic create, so each run announces
 * itself in a file of its own, and goes ahead only if it then sees no other.
 */
export class Lock {
  private readonly name = crypto.randomUUID();
  private stopBeating: (() => Promise<void>) | undefined;
  private lastBeat = 0;

  private constructor(
    private readonly wiki: Wiki,
    private readonly owner: LockOwner | undefined,
  ) {}

  static async acquire(wiki: Wiki, owner: LockOwner | undefined, signal: AbortSignal | undefined): Promise<Lock> {
    const lock = new Lock(wiki, owner);
    for (;;) {
      for (const other of await lock.others()) await lock.outlast(other, signal);
      await lock.announce();
      if ((await lock.others()).length === 0) break;
      await wiki.store.remove(await lock.path());
      await delay(Math.random() * POLL_MS, { signal });
    }
    // When beats keep failing, `confirm` notices.
    lock.stopBeating = repeat(BEAT_MS, () => lock.beat());
    return lock;
  }

  /** Call before writing. After a long sleep, another run may have taken the vault over. */
  async confirm(): Promise<void> {
    if (Date.now() - this.lastBeat > STALE_MS / 2 && !(await this.beat())) {
      throw new UserError(
        "Another run took over this vault while this one was paused. Resume when that one has ended.",
      );
    }
  }

  async release(): Promise<void> {
    await this.stopBeating?.();
    // A lock that cannot be removed goes stale by itself.
    await this.path()
      .then((path) => this.wiki.store.remove(path))
      .catch(() => undefined);
  }

  private async beat(): Promise<boolean> {
    const held = (await this.wiki.store.stat(await this.path())) !== null;
    if (held) await this.announce();
    return held;
  }

  private async announce(): Promise<void> {
    await this.wiki.store.write(await this.path(), `${this.owner?.name ?? ""}\n${Date.now()}\n`);
    this.lastBeat = Date.now();
  }

  /** Removes a dead run's lock, and refuses when the run is alive. */
  private async outlast(name: string, signal: AbortSignal | undefined): Promise<void> {
    const { store } = this.wiki;
    const path = await this.path(name);
    const seen = await store.read(path);
    const since = Math.min(Date.now(), (await store.stat(path))?.mtime ?? 0);
    const isDead = this.owner?.isDead(seen?.split("\n")[0] ?? "");
    while (!isDead && Date.now() - since < STALE_MS) {
      await delay(POLL_MS, { signal });
      const now = await store.read(path);
      if (now === null) return;
      if (now !== seen) throw new UserError("Another run is working on this vault. Wait for it to end, or cancel it.");
    }
    await store.remove(path);
  }

  private async others(): Promise<string[]> {
    const { files } = await this.wiki.store.list(await this.path(""));
    return files.filter((name) => name !== this.name);
  }

  private async path(name: string = this.name): Promise<string> {
    return `${await this.wiki.followLogs()}/locks${name && `/${name}`}`;
  }
}
