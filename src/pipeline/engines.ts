import { ESTIMATE_MARGIN } from "../agents/claude/cap-advice";
import { claudeEngine } from "../agents/claude/engine";
import { estimateCost, type Estimate } from "../agents/claude/estimate";
import type { Engine } from "../agents/engine";
import { offlineEngine } from "../agents/offline/engine";
import { ModelClient, type ClientOptions } from "../model/client";
import type { Wiki } from "../wiki/wiki";
import type { Queue } from "./queue";
import type { Selection } from "./selection";
import type { Controls } from "./session";

/** What a host knows of the way to Claude. It is never stored with a run. */
export type ModelSettings = Omit<ClientOptions, "store" | "logsFolder" | "fresh" | "signal" | "onNotice">;

/** Measured on two cores, writing included. */
const OFFLINE_TOKENS_PER_SECOND = 100_000;

export function modelClient(
  wiki: Wiki,
  settings: ModelSettings,
  extra: Pick<ClientOptions, "signal" | "onNotice" | "fresh">,
): ModelClient {
  return new ModelClient({ ...settings, ...extra, store: wiki.store, logsFolder: () => wiki.followLogs() });
}

export function engineFor(
  wiki: Wiki,
  { run, options }: Queue,
  settings: ModelSettings,
  extra: Pick<Controls, "signal"> & Pick<ClientOptions, "onNotice">,
): { engine: Engine; client?: ModelClient } {
  if (options.engine === "offline") return { engine: offlineEngine };
  const client = modelClient(wiki, settings, { ...extra, fresh: options.reprocess ? run : undefined });
  return { engine: claudeEngine(client, options), client };
}

export function estimateOf(
  { entries, options }: Pick<Selection, "entries" | "options">,
  { models, prices }: Pick<ModelSettings, "models" | "prices">,
): Estimate {
  const sizes = entries.map(({ slices }) =>
    slices.map(({ from, until, tokens }) => ({ tokens, exchanges: until - from })),
  );
  if (options.engine === "claude") return estimateCost(sizes, { ...options, models, prices });
  const tokens = sizes.flat().reduce((total, slice) => total + slice.tokens, 0);
  return { costUsd: 0, seconds: Math.ceil(tokens / OFFLINE_TOKENS_PER_SECOND) };
}

/** The most of the newest entries that should get through without reaching the cap. */
export function newestThatFit(
  { entries, options }: Pick<Selection, "entries" | "options">,
  settings: ModelSettings,
): Selection["entries"] {
  const room = settings.maxCostUsd / ESTIMATE_MARGIN;
  let [earliest, latest] = [0, entries.length];
  while (earliest < latest) {
    const start = Math.floor((earliest + latest) / 2);
    if (estimateOf({ entries: entries.slice(start), options }, settings).costUsd <= room) latest = start;
    else earliest = start + 1;
  }
  return entries.slice(latest);
}
