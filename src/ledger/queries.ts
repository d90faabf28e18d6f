import { UserError } from "../errors";
import type { Delta } from "./delta";
import type { LogEvent } from "./event";
import { itemIdOf, type Item, type State } from "./item";
import type { Ledger } from "./reconcile";

export interface Explanation {
  item: Item | null;
  relatedDeltas: Delta[];
  /** Accepted and rejected. */
  provenanceEvents: LogEvent[];
}

/** The items touched at or after a time, a place in the delta log or a turn. Oldest first. */
export function changedSince({ items, deltaLog }: Omit<State, "seq">, since: string): Item[] {
  if (since.startsWith("t-") && new Set(items.map(({ conversation }) => conversation)).size > 1) {
    throw new UserError(`Every conversation has its own turn ${since}. Name one conversation, or give a time.`);
  }
  const start = startTime(deltaLog, since);
  return items
    .map((item) => ({ item, time: Date.parse(item.lastTouched) }))
    .filter(({ time }) => time >= start)
    .sort((a, b) => a.time - b.time)
    .map(({ item }) => item);
}

export const isTime = (since: string): boolean => /^\d{4}-/.test(since);

function startTime(deltaLog: Delta[], since: string): number {
  const timeOf = (delta: Delta | undefined): number => (delta ? Date.parse(delta.timestamp) : Infinity);
  if (/^\d+$/.test(since)) return timeOf(deltaLog[Number(since)]);
  if (/^t-\d+$/.test(since)) {
    const first = turnNumber(since);
    return timeOf(deltaLog.find(({ sourceTurns }) => sourceTurns.some(({ turnId }) => turnNumber(turnId) >= first)));
  }
  const time = isTime(since) ? Date.parse(since) : NaN;
  if (Number.isNaN(time)) {
    throw new UserError(`"${since}" is not a time (2026-03-11), a sequence number (5) or a turn (t-12).`);
  }
  return time;
}

const turnNumber = (turnId: string): number => Number(turnId.slice("t-".length));

/** How an item came to be as it is. */
export function explain({ items, deltaLog, events }: Ledger, id: string): Explanation {
  return {
    item: items.find((item) => item.id === id) ?? null,
    relatedDeltas: deltaLog.filter((delta) => itemIdOf(delta) === id),
    provenanceEvents: events.filter((event) =>
      event.type === "rejected"
        ? (event.delta.id ?? event.delta.targetId) === id
        : event.type === "accepted" && event.itemId === id,
    ),
  };
}

/** How much chat is behind a ledger. Without a checkpoint to say, the last turn that is cited stands for the count. */
export function progress({ deltaLog, events }: Ledger): { turns: number; checkpoints: number } {
  const checkpoints = events.filter((event) => event.type === "checkpoint");
  const latest = new Map(checkpoints.map(({ conversation, totalTurns }) => [conversation, totalTurns]));
  const counted = [...latest.values()].reduce((sum, turns) => sum + turns, 0);
  const cited = deltaLog.flatMap(({ sourceTurns }) => sourceTurns.map(({ turnId }) => turnNumber(turnId) || 0));
  return { turns: cited.reduce((most, turn) => Math.max(most, turn), counted), checkpoints: checkpoints.length };
}
