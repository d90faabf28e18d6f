// The ledgers of many conversations as one.
import * as z from "zod";
import { terms } from "../text/words";
import type { LogEvent } from "./event";
import { compareText, itemSchema, type Item, type State } from "./item";
import { supersede, type Ledger } from "./reconcile";
import { overlaps, replaces, stanceOf, stanceSchema, UNDERTAKINGS, within, type Stance } from "./stance";

/** What one conversation brings, with the slow reading of its words done, so that it can be cached. */
export const outlineSchema = z.object({
  conversation: z.string(),
  title: z.string(),
  seq: z.number(),
  /** With qualified ids. */
  items: z.array(itemSchema.extend({ conversation: z.string() })),
  /** The stems of its title and goals. */
  topic: z.array(z.string()),
  /** Of the active decisions, each with its place in `items`. */
  stances: z.array(z.tuple([z.number(), stanceSchema])),
});
export type Outline = z.infer<typeof outlineSchema>;

interface Decision {
  item: Item;
  stance: Stance;
  topic: string[];
}

/** Each decision is compared with this many earlier ones for each word, which keeps the work linear. */
const RIVALS = 16;
/** Words that two titles can share without being about the same thing. */
const NO_TOPIC = new Set([
  ...UNDERTAKINGS,
  ...terms(`plan build create choose choice pick decide decision option help question advice idea setup set new best
  revisit rethink update change find chat conversation transcript untitled`),
]);

const qualify = (conversation: string, id: string): string => `${conversation}:${id}`;

/** An item's id within its own conversation, as a delta's `targetId` needs it. */
export const localId = ({ id, conversation }: Item): string =>
  conversation === undefined ? id : id.slice(qualify(conversation, "").length);

export function outlineOf(conversation: string, title: string, { seq, items }: State): Outline {
  const goals = items.filter(({ kind }) => kind === "goal").map(({ summary }) => summary);
  return {
    conversation,
    title,
    seq,
    items: items.map((item) => ({ ...item, id: qualify(conversation, item.id), conversation })),
    topic: [...new Set(terms([title, ...goals].join(" ")))].filter((stem) => !NO_TOPIC.has(stem)),
    stances: items.flatMap(({ kind, status, summary }, place): Outline["stances"] =>
      kind === "decision" && status === "active" ? [[place, stanceOf(summary)]] : [],
    ),
  };
}

/** Every item, newest first. A decision that a later conversation has replaced is superseded. */
export function combineItems(outlines: Outline[]): Item[] {
  const successors = findSuccessors(outlines);
  return outlines
    .flatMap(({ items }) => items)
    .map((item): Item => {
      const later = successors.get(item);
      if (!later) return item;
      return { ...supersede(item, `replaced by ${later.id}`), lastTouched: later.lastTouched, replacedBy: later.id };
    })
    .sort((a, b) => compareText(b.lastTouched, a.lastTouched));
}

function findSuccessors(outlines: Outline[]): Map<Item, Item> {
  const decisions = outlines
    .flatMap(({ items, stances, topic }) => stances.map(([place, stance]) => ({ item: items[place], stance, topic })))
    .filter((decision): decision is typeof decision & Decision => decision.item !== undefined)
    .sort((a, b) => compareText(a.item.lastTouched, b.item.lastTouched));
  const successors = new Map<Item, Item>();
  const standing = new Map<string, Decision[]>();
  for (const later of decisions) {
    const { purpose, chosen, refused } = later.stance;
    const subject = purpose.length > 0 ? [`for ${[...purpose].sort().join(" ")}`] : [];
    const marked = (stems: string[], sign: string): string[] => stems.map((stem) => sign + stem);
    for (const key of [...subject, ...marked(refused, "+"), ...marked(chosen, "-")]) {
      for (const earlier of standing.get(key) ?? []) {
        if (!successors.has(earlier.item) && takesPlaceOf(later, earlier)) successors.set(earlier.item, later.item);
      }
    }
    for (const key of [...subject, ...marked(chosen, "+"), ...marked(refused, "-")]) {
      const rivals = standing.get(key) ?? [];
      if (rivals.push(later) > RIVALS) rivals.shift();
      standing.set(key, rivals);
    }
  }
  return successors;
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
