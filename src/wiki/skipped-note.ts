import * as z from "zod";
import { dayOf } from "../text/dates";
import { inertLine } from "../text/inert";
import { embeddedRecords, recordComment } from "./embedded-record";
import { lineBreakOf, withProperties } from "./frontmatter";
import { originOf } from "./origin";
import { activeCheckpoints, sourceRecordSchema, type SourceRecord } from "./source-record";

export const SKIPPED_ID = "skipped";

export const skippedChangeSchema = z.object({
  kind: z.literal("skipped"),
  /** A null record takes the conversation off the list. */
  records: z.array(z.object({ conversationId: z.string(), record: sourceRecordSchema.nullable() })),
});
export type SkippedChange = z.infer<typeof skippedChangeSchema>;

export function emptySkippedNote(): string {
  const intro = "These conversations have no source note. Each line keeps its conversation from being imported again.";
  return withProperties(`\n${intro}\n\n`, { tags: ["insightmesh/source"], insightmesh_id: SKIPPED_ID });
}

/** A private conversation's record has no title, so the line gives none away. */
function labelOf(record: SourceRecord): string {
  const name = [
    dayOf(record.created),
    record.title ? inertLine(record.title) : `A ${originOf(record).name} conversation`,
  ];
  const reason = record.never
    ? "never import"
    : activeCheckpoints(record).length > 0
      ? "nothing to keep"
      : "imported earlier";
  return `- ${name.filter(Boolean).join(" ")}: ${reason} `;
}

export function applySkippedChange(text: string, { records }: SkippedChange): string {
  const changed = new Set(records.map(({ conversationId }) => conversationId));
  const kept = text
    .split(/^/m)
    .map((line) => {
      // Parsing every line's record would make each wave slower than the last.
      const id = /"conversationId":("(?:[^"\\]|\\.)*")/.exec(line)?.[1];
      const [embedded] = id && changed.has(String(JSON.parse(id))) ? embeddedRecords(line) : [];
      if (!embedded) return line;
      const rest = line.slice(0, embedded.start) + line.slice(embedded.end);
      return rest.trim() === labelOf(embedded.record).trim() ? "" : rest;
    })
    .join("");
  const lineBreak = lineBreakOf(text);
  const added = records.flatMap(({ record }) => (record ? labelOf(record) + recordComment(record) + lineBreak : []));
  return kept + (kept.endsWith("\n") ? "" : lineBreak) + added.join("");
}
