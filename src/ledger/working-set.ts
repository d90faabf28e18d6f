import { addTo } from "../add-to";
import type { Delta } from "./delta";
import { compareText, labelOf, type Item, type ItemKind, type State } from "./item";

export const DEFAULT_BUDGET = 4000;
export const RECENT_DELTAS = 10;

type Groups = Record<"goals" | "decisions" | "constraints" | "tasks" | "branches", Item[]>;

interface WorkingSet extends Groups {
  /** Newest first. */
  recentDeltas: Delta[];
  changed: [];
  totalItems: number;
  /** Ready to paste into a new chat. The budget applies to this alone. */
  text: string;
  chars: number;
}

/** The most important first. */
const SECTIONS = [
  ["constraints", "Constraints"],
  ["decisions", "Decisions"],
  ["goals", "Goals"],
  ["tasks", "Open Tasks"],
  ["branches", "Unresolved"],
] as const;

interface Line {
  heading: string;
  /** Written on demand: of a vault's thousands of lines, few are kept. */
  text: () => string;
}

/** What still stands, by kind. */
export function activeGroups(items: Item[]): Groups {
  const byKind = new Map<ItemKind, Item[]>();
  const branches: Item[] = [];
  for (const item of items) {
    if (item.status === "active") addTo(byKind, item.kind, item);
    else if (item.status === "tentative" && item.tags?.includes("branch")) branches.push(item);
  }
  const active = (kind: ItemKind): Item[] => byKind.get(kind) ?? [];
  return {
    goals: active("goal"),
    decisions: active("decision"),
    constraints: active("constraint"),
    tasks: active("task"),
    branches,
  };
}

/** What the next chat needs to know. Whole items are dropped, least important first, until the text fits. */
export function workingSet({ items, deltaLog }: Omit<State, "seq">, maxChars = DEFAULT_BUDGET): WorkingSet {
  const groups = activeGroups(items);
  const recentDeltas = deltaLog.slice(-RECENT_DELTAS).reverse();
  const lines = SECTIONS.flatMap(([group, heading], rank) =>
    groups[group].map((item) => ({ heading, item, rank, day: shownDay(item), text: () => itemLine(item) })),
  );
  // Across conversations the newest days lead, or years of old constraints would fill any budget.
  const ranked = [...lines].sort((a, b) => compareText(b.day, a.day) || a.rank - b.rank || byWeight(a.item, b.item));
  const recent = recentDeltas.map((delta) => ({ heading: "Recent Changes", text: () => deltaLine(delta) }));
  const kept = fitting([...ranked, ...recent], maxChars);
  const text = [...lines, ...recent]
    .filter((line) => kept.has(line))
    .map((line, i, all) => (line.heading === all[i - 1]?.heading ? "\n" : opening(line)) + line.text())
    .join("")
    .trimStart();
  return { ...groups, recentDeltas, changed: [], totalItems: items.length, text, chars: text.length };
}

const byWeight = (a: Item, b: Item): number =>
  Number(b.confidence === "certain") - Number(a.confidence === "certain") || compareText(b.lastTouched, a.lastTouched);

const GAP = "\n\n";
const opening = ({ heading }: Line): string => `${GAP}## ${heading}\n`;

/** The leading lines that fit. One that would not fit even alone is passed over. */
function fitting(lines: Line[], maxChars: number): Set<Line> {
  const kept = new Set<Line>();
  const headings = new Set<string>();
  const budget = maxChars + GAP.length;
  let used = 0;
  for (const line of lines) {
    const { length } = line.text();
    const alone = opening(line).length + length;
    if (alone > budget) continue;
    used += headings.has(line.heading) ? length + 1 : alone;
    if (used > budget) break;
    kept.add(line);
    headings.add(line.heading);
  }
  return kept;
}

/** Items are dated where conversations are mixed. */
export const shownDay = (item: Item): string => (item.conversation === undefined ? "" : item.lastTouched.slice(0, 10));

/** So that a summary cannot start a line, and so a heading or an item, of its own. Other spacing stays, as in DeltaMind. */
export const unbroken = (text: string): string => text.replace(/[\r\n]+/g, " ");

/** The summary, followed by whatever sets the item apart from a plain one. */
export function describe(item: Item): string {
  const confidence = item.confidence === "high" ? "" : ` [${item.confidence}]`;
  const tags = item.tags?.length ? ` (${item.tags.join(", ")})` : "";
  const day = shownDay(item);
  return item.summary + confidence + tags + (day && ` — ${day}`);
}

export const itemLine = (item: Item): string => unbroken(`- [${item.id}] ${describe(item)}`);

export const deltaLine = (delta: Delta): string => unbroken(`- ${delta.kind}: ${labelOf(delta)}`);
