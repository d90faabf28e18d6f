import { deferred } from "./deferred";
import type { Params } from "./reply";
import type { Stop } from "./stop";

/** A run with no more calls than this gains too little to wait for a cache entry, or to pay for writing one. */
export const UNCACHED_CALLS = 3;
/** A little under an entry's five minutes. */
const LIFETIME_MS = 270_000;
const LONGEST_WAIT_MS = 5000;

interface Entry {
  uses: number;
  lastUse: number;
  readable?: Promise<void>;
}

/** Caches instructions that keep coming back. An entry can be read only once its writer's reply has begun. */
export class PromptCache {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly stop: Stop) {}

  /** The request to send, and what to call when its reply begins or fails. */
  async prepare(params: Params): Promise<{ params: Params; onBegin?: () => void }> {
    const prefix = JSON.stringify([params.model, params.system]);
    const known = this.entries.get(prefix);
    const entry = known && Date.now() - known.lastUse < LIFETIME_MS ? known : { uses: 0, lastUse: 0 };
    this.entries.set(prefix, entry);
    entry.lastUse = Date.now();
    if (++entry.uses <= UNCACHED_CALLS) return { params };

    const system = params.system.map((block) => ({ ...block, cache_control: { type: "ephemeral" as const } }));
    const begun = deferred();
    if (entry.readable) await this.stop.wait(LONGEST_WAIT_MS, entry.readable);
    else entry.readable = begun.promise;
    return { params: { ...params, system }, onBegin: begun.resolve };
  }
}
