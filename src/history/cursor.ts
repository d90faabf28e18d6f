import * as z from "zod";
import { UserError } from "../errors";
import { noteName, idName } from "../text/file-name";
import { sha256Hex } from "../text/hash";
import { parseJson } from "../text/json";
import { stemOf } from "../text/paths";
import { SCHEMA_VERSION } from "./checkpoint-record";

export const CURSOR_SUFFIX = ".checkpoint.json";

const cursorSchema = z.strictObject({
  schema_version: z.literal(SCHEMA_VERSION),
  export_path: z.string(),
  conversation_id: z.string().nullable(),
  transcript_hash: z.string(),
  last_processed_exchange_index: z.int().min(-1),
  checkpoint_number: z.int().min(1),
  status: z.enum(["complete", "interrupted", "failed"]),
  last_error: z.string().nullable(),
  topics_covered_digest: z.array(z.object({ page_title: z.string(), gist: z.string() })),
  meaning_summary: z.string().nullable(),
  updated_at: z.string(),
});
export type Cursor = z.infer<typeof cursorSchema>;

/** A cursor, or why the file cannot be trusted as one. */
export function parseCursor(path: string, text: string): Cursor | UserError {
  const cursor = parseJson(cursorSchema, text);
  if (cursor) return cursor;
  const version = parseJson(z.object({ schema_version: z.number() }), text)?.schema_version ?? SCHEMA_VERSION;
  return version === SCHEMA_VERSION
    ? new UserError(`The cursor ${path} is malformed: delete it, and progress is taken from the source note.`, 2)
    : new UserError(`The cursor ${path} has schema_version ${version}, not ${SCHEMA_VERSION}: update InsightMesh.`, 2);
}

/** The input's name as it starts the names of cursors and logs. */
export const logStem = (exportPath: string): string => noteName(stemOf(exportPath.replace(/[\\/]+$/, "")).slice(0, 40));

export function cursorName(exportPath: string, conversationId: string | null): string {
  return `${logStem(exportPath)}${conversationId === null ? "" : `__${idName(conversationId)}`}${CURSOR_SUFFIX}`;
}

/** Covers the processed exchanges alone, so a conversation that has only grown still matches. */
export function transcriptHash(conversationId: string, processedAnchors: string[]): string {
  return sha256Hex(JSON.stringify([conversationId, ...processedAnchors]));
}
