import type { Entry } from "../catalog-entry";
import { splitNote } from "../frontmatter";
import { withoutLinks } from "../links";
import { CRITIQUE_TITLE } from "../origin";
import { parseBlocks } from "../page/blocks";
import { withoutCitations } from "../page/citations";
import { readSide } from "../page/dispute";
import { readExchanges } from "../source-note";
import { saturated, type Query } from "./query";
import { countTerms } from "./terms";

/** A statement on a page, or an exchange in a source note. */
export interface NotePassage {
  /** The heading over the statement, or the exchange's question. */
  lead: string;
  /** Markdown. */
  text: string;
  /** Of the exchange, or of those that the statement cites. */
  anchors: string[];
}

export interface Match {
  score: number;
  /** The words of the query that it has. */
  found: Query;
}

/** In words. */
const USUAL_PASSAGE = 80;

const QUOTE = /^>.*(?:\r?\n>.*)*/gm;

/** A note's body without its critique, which doubts the page and is no part of what the wiki knows. */
export function knowledgeIn(note: string): string {
  return splitNote(note).body.replace(QUOTE, (quote) => (quote.startsWith(`> ${CRITIQUE_TITLE}`) ? "" : quote));
}

export function passagesOf({ kind }: Entry, note: string): NotePassage[] {
  if (kind === "source")
    return [...readExchanges(note)].map(([anchor, { user, assistant }]) => ({
      lead: user,
      text: assistant,
      anchors: [anchor],
    }));
  const passages: NotePassage[] = [];
  let heading = "";
  for (const block of parseBlocks(knowledgeIn(note)).blocks) {
    if (block.kind === "heading") heading = block.title;
    if (!block.isStatement) continue;
    const side = block.kind === "side" && readSide(block.raw);
    const lead = side ? `${heading} (disputed; this side is from ${side.day ?? "an unknown day"})` : heading;
    const text = withoutCitations(withoutLinks(block.text));
    const previous = passages.at(-1);
    // A sentence that introduces code or a list says nothing without it.
    if (previous?.lead === lead && /[:：]$/.test(previous.text)) {
      previous.text += `\n\n${text}`;
      previous.anchors = [...new Set([...previous.anchors, ...block.anchors])];
    } else passages.push({ lead, text, anchors: block.anchors });
  }
  return passages;
}

export function match(query: Query, text: string): Match {
  const counts = countTerms(text);
  const length = [...counts.values()].reduce((sum, count) => sum + count, 0) / USUAL_PASSAGE;
  const scores = query.map(({ emphasis, forms }) => {
    let best = 0;
    for (const [term, worth] of forms) best = Math.max(best, worth * saturated(counts.get(term) ?? 0, length));
    return emphasis * best;
  });
  return { score: scores.reduce((sum, score) => sum + score, 0), found: query.filter((_, place) => scores[place]) };
}

/** The item whose text answers the query best. Of equals, the first. */
export function bestOf<T>(query: Query, items: T[], textOf: (item: T) => string): T | undefined {
  const scores = items.map((item) => match(query, textOf(item)).score);
  return items[scores.indexOf(scores.reduce((most, score) => Math.max(most, score), 0))];
}

export const wholeText = ({ lead, text }: Omit<NotePassage, "anchors">): string => `${lead}\n\n${text}`;
