// The ledgers of many conversations as one.
import type { LogEvent } from "./event";
import { compareText, type Item } from "./item";
import { qualify, readRow, type Outline } from "./outline";
import { supersede, type Ledger } from "./reconcile";
import { overlaps, replaces, within, type Stance } from "./stance";

interface Decision {
  item: Item;
  stance: Stance;
  topic: string[];
  successor: Item | null;
}

/** Each decision is compared with this many earlier ones for each word, which keeps the work linear. */
const RIVALS = 16;

/** Every item, newest first. A decision that a later conversation has replaced is superseded. */
export function combineItems(outlines: Outline[]): Item[] {
  const decisions: Decision[] = [];
  const items: Item[] = [];
  for (const { conversation, topic, rows } of outlines) {
    for (const row of rows) {
      const { item, stance } = readRow(row, conversation);
      items.push(item);
      if (stance) decisions.push({ item, stance, topic, successor: null });
    }
  }
  findSuccessors(decisions);
  for (const { item, successor } of decisions) {
    if (!successor) continue;
    const { id, lastTouched } = successor;
    Object.assign(item, supersede(item, `replaced by ${id}`), { lastTouched, replacedBy: id });
  }
  return items.sort((a, b) => compareText(b.lastTouched, a.lastTouched));
}

/** Only decisions with one purpose are compared, or those with a word that some decision turns down. */
function findSuccessors(decisions: Decision[]): void {
  const contested = new Set(decisions.flatMap(({ stance }) => stance.refused));
  const standing = new Map<string, Decision[]>();
  for (const later of decisions.sort((a, b) => compareText(a.item.lastTouched, b.item.lastTouched))) {
    const { purpose, chosen, refused } = later.stance;
    const keys = [...chosen, ...refused].filter((stem) => contested.has(stem));
    if (purpose.length > 0) keys.push(`for ${[...purpose].sort().join(" ")}`);
    for (const key of keys) {
      const rivals = [later];
      for (const earlier of standing.get(key) ?? []) {
        if (earlier.successor) continue;
        if (takesPlaceOf(later, earlier)) earlier.successor = later.item;
        else if (rivals.length < RIVALS) rivals.push(earlier);
      }
      standing.set(key, rivals);
    }
  }
}

function takesPlaceOf(later: Decision, earlier: Decision): boolean {
  if (later.item.conversation === earlier.item.conversation) return false;
  if (later.item.lastTouched === earlier.item.lastTouched) return false;
  // "Blog database" and "Shop database" share only what the decisions are for.
  const undertaking = later.topic.filter((stem) => !later.stance.purpose.includes(stem));
  const isSameUndertaking =
    overlaps(undertaking, earlier.topic) || within(later.topic, earlier.topic) || within(earlier.topic, later.topic);
  return replaces(later.stance, earlier.stance, isSameUndertaking);
}

/** The logs of some conversations, by id, as one: qualified, in order of time, and numbered afresh. */
export function combineLogs(logs: Map<string, LogEvent[]>): Pick<Ledger, "deltaLog" | "events"> {
  const timed = [...logs].flatMap(([conversation, events]) => {
    // A checkpoint has the time of its import. It stays behind its deltas, which have that of their exchange.
    let time = "";
    return events.map((event) => {
      if (event.type !== "checkpoint" && event.timestamp > time) time = event.timestamp;
      return { time, event: qualifyEvent(conversation, event) };
    });
  });
  let seq = 0;
  const events = timed
    .sort((a, b) => compareText(a.time, b.time))
    .map(({ event }) => ({ ...event, seq: event.type === "accepted" ? ++seq : seq }));
  return { events, deltaLog: events.flatMap((event) => (event.type === "accepted" ? [event.delta] : [])) };
}

function qualifyEvent(conversation: string, event: LogEvent): LogEvent {
  const qualified = <T extends { id?: string; targetId?: string }>(delta: T): T => ({
    ...delta,
    [delta.id === undefined ? "targetId" : "id"]: qualify(conversation, delta.id ?? delta.targetId ?? ""),
  });
  if (event.type === "checkpoint") return { ...event, conversation };
  if (event.type === "rejected") return { ...event, delta: qualified(event.delta), conversation };
  return { ...event, delta: qualified(event.delta), itemId: qualify(conversation, event.itemId), conversation };
}
