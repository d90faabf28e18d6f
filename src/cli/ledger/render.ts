import type { LogEvent } from "../../ledger/event";
import { labelOf, type Item, type State } from "../../ledger/item";
import { memoryFile, type MemorySuggestion } from "../../ledger/memory";
import type { Explanation } from "../../ledger/queries";
import { activeGroups, shownDay, describe, unbroken } from "../../ledger/working-set";

export function renderOverview({ items, seq }: State): string {
  const { goals, decisions, constraints, tasks, branches } = activeGroups(items);
  const sections = Object.entries({
    Goals: goals,
    Decisions: decisions,
    Constraints: constraints,
    "Open Tasks": tasks,
    "Unresolved Branches": branches,
    Superseded: items.filter(({ status }) => status === "superseded"),
  })
    .filter(([, group]) => group.length > 0)
    .map(([heading, group]) => [`## ${heading}`, ""].concat(group.map(bullet), ""));
  const totals = `> Sequence: ${seq} | Items: ${items.length} | Deltas: ${seq}`;
  // Joined once, as a large vault's overview is megabytes long.
  return ["# Active State", "", totals, ""].concat(...sections).join("\n");
}

const bullet = (item: Item): string => unbroken(`- **${item.id}**: ${describe(item)}`);

export function renderByKind(items: Item[]): string {
  const kinds = [...new Set(items.map(({ kind }) => kind))].sort();
  return kinds
    .flatMap((kind) => {
      const group = items.filter((item) => item.kind === kind);
      return [`--- ${kind} (${group.length}) ---`, ...group.map(row)];
    })
    .join("\n");
}

function row(item: Item): string {
  const { id, kind, summary, status, confidence, semanticId, tags } = item;
  const cells = [
    `  [${id}]  ${kind}  "${summary}"`,
    status !== "active" && `(${status})`,
    confidence !== "high" && `[${confidence}]`,
    semanticId && `sid:${semanticId}`,
    tags?.length && `tags:${tags.join(",")}`,
    shownDay(item),
  ];
  return unbroken(cells.filter(Boolean).join("  "));
}

export function renderEvent(event: LogEvent): string {
  const lead = `seq ${String(event.seq).padStart(4)}  ${event.type.toUpperCase()}`;
  if (event.type === "checkpoint") {
    return `${lead}  items:${event.totalItems} deltas:${event.totalDeltas} turns:${event.totalTurns}`;
  }
  const detail =
    event.type === "accepted"
      ? `${event.itemId}: "${labelOf(event.delta)}"`
      : `"${event.delta.summary ?? event.delta.kind}" — ${event.reason}`;
  return unbroken(`${lead}  ${event.delta.kind.padEnd(20)}  ${detail}`);
}

export function renderExplanation({ item, relatedDeltas, provenanceEvents }: Explanation): string {
  const deltas = relatedDeltas.map((delta) => unbroken(`  ${delta.kind}: "${labelOf(delta)}" @ ${delta.timestamp}`));
  const events = provenanceEvents.map((event) => `  ${renderEvent(event)}`);
  return Object.entries({
    Item: item ? itemFields(item) : [],
    [`Delta History (${deltas.length} deltas)`]: deltas,
    [`Provenance (${events.length} events)`]: events,
  })
    .filter(([, lines]) => lines.length > 0)
    .map(([heading, lines]) => `=== ${heading} ===\n${lines.join("\n")}`)
    .join("\n\n");
}

function itemFields({
  id,
  semanticId,
  kind,
  summary,
  status,
  confidence,
  scope,
  lastTouched,
  ...item
}: Item): string[] {
  const sourceTurns = item.sourceTurns.map(({ turnId }) => turnId).join(", ");
  const tags = item.tags?.join(", ");
  return aligned({ id, semanticId, kind, summary, status, confidence, scope, lastTouched, sourceTurns, tags }, 11);
}

/** A line for each value that is there, with the labels padded to a width. */
export function aligned(values: Record<string, string | number | undefined>, width: number): string[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([label, value]) => unbroken(`${`${label}:`.padEnd(width)} ${value}`));
}

export function renderSuggestions(suggestions: MemorySuggestion[]): string {
  return suggestions
    .map((one) => `--- ${one.action}: ${one.item.id} ---\n${memoryFile(one)}`)
    .join("\n\n")
    .trimEnd();
}
