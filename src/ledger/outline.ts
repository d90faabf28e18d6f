import * as z from "zod";
import { terms } from "../text/words";
import { itemSchema, type Item, type State } from "./item";
import { stanceOf, stanceSchema, UNDERTAKINGS, type Stance } from "./stance";

const { id, semanticId, kind, summary, status, confidence, sourceTurns, lastTouched, tags } = itemSchema.shape;

/** An item and, for an active decision, its stance. Without keys, a large vault's cache is half the size. */
const rowSchema = z.tuple([
  id,
  semanticId.unwrap(),
  kind,
  summary,
  status,
  confidence,
  sourceTurns,
  lastTouched,
  tags.unwrap(),
  stanceSchema.nullable(),
]);
type Row = z.infer<typeof rowSchema>;

/** What one conversation brings to a vault's ledger, with the slow reading of its words done, so it can be cached. */
export const outlineSchema = z.object({
  conversation: z.string(),
  title: z.string(),
  seq: z.number(),
  /** The stems of its title and goals. */
  topic: z.array(z.string()),
  rows: z.array(rowSchema),
});
export type Outline = z.infer<typeof outlineSchema>;

/** Words that two titles can share without being about the same thing. */
const NO_TOPIC = new Set([
  ...UNDERTAKINGS,
  ...terms(`plan build create choose choice pick decide decision option help question advice idea setup set new best
  revisit rethink update change find chat conversation transcript untitled`),
]);

export const qualify = (conversation: string, id: string): string => `${conversation}:${id}`;

/** An item's id within its own conversation, as a delta's `targetId` needs it. */
export const localId = ({ id, conversation }: Item): string =>
  conversation === undefined ? id : id.slice(qualify(conversation, "").length);

export function outlineOf(conversation: string, title: string, { seq, items }: State): Outline {
  const goals = items.filter((item) => item.kind === "goal").map((item) => item.summary);
  const topic = [...new Set(terms([title, ...goals].join(" ")))].filter((stem) => !NO_TOPIC.has(stem));
  return { conversation, title, seq, topic, rows: items.map(writeRow) };
}

function writeRow(item: Item): Row {
  const { id, semanticId = "", kind, summary, status, confidence, sourceTurns, lastTouched, tags = [] } = item;
  const stance = kind === "decision" && status === "active" ? stanceOf(summary) : null;
  return [id, semanticId, kind, summary, status, confidence, sourceTurns, lastTouched, tags, stance];
}

/** A new item, with its id qualified. */
export function readRow(row: Row, conversation: string): { item: Item; stance: Stance | null } {
  const [ownId, semanticId, kind, summary, status, confidence, sourceTurns, lastTouched, tags, stance] = row;
  const id = qualify(conversation, ownId);
  const scope = "session";
  const item: Item = {
    id,
    semanticId,
    kind,
    summary,
    status,
    confidence,
    scope,
    sourceTurns,
    lastTouched,
    conversation,
  };
  if (tags.length > 0) item.tags = tags;
  return { item, stance };
}
