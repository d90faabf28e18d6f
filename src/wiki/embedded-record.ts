import { parseJson } from "../text/json";
import { mergeRecords, RECORD_VERSION, sourceRecordSchema, type SourceRecord } from "./source-record";

/** A record stands in a comment, which Obsidian syncs with the note and does not show. */
const COMMENT = /%%insightmesh (\{[^\n%]*)%%/g;

/** What Obsidian, a plugin or a formatter would act on even inside a comment. JSON has these only within its strings. */
const ACTIVE = /[%<`#^$*~&\u2028\u2029]|\b_|_\b|:(?=:)|\[(?=\[)|!(?=\[)/g;

export function recordComment(record: SourceRecord): string {
  const json = JSON.stringify(record).replace(
    ACTIVE,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return `%%insightmesh ${json}%%`;
}

interface EmbeddedRecord {
  start: number;
  end: number;
  record: SourceRecord;
}

export function embeddedRecords(text: string): EmbeddedRecord[] {
  return [...text.matchAll(COMMENT)].flatMap(({ 0: comment, 1: json = "", index }) => {
    const record = parseJson(sourceRecordSchema, json);
    return record ? [{ start: index, end: index + comment.length, record }] : [];
  });
}

/** A note's records by conversation. A sync that merges two versions of a note leaves two for one conversation. */
export function recordsIn(text: string): Map<string, SourceRecord> {
  const records = new Map<string, SourceRecord>();
  for (const { record } of embeddedRecords(text)) {
    const twin = records.get(record.conversationId);
    records.set(record.conversationId, twin ? mergeRecords(twin, record) : record);
  }
  return records;
}

export function hasNewerRecord(text: string): boolean {
  const version = /^[>-] .* %%insightmesh \{"version":(\d+).*%%\s*$/m.exec(text)?.[1];
  return Number(version) > RECORD_VERSION;
}
