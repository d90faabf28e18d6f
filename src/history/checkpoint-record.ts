import * as z from "zod";
import type { Store } from "../store";
import { idName } from "../text/file-name";
import { parseJson } from "../text/json";
import { fileNameOf } from "../text/paths";

export const SCHEMA_VERSION = 1;

export const decisionSchema = z.object({
  file: z.string(),
  action: z.enum(["created", "updated", "skipped"]),
  confidence: z.enum(["high", "medium", "low"]),
  rationale: z.string(),
  exchange_indices: z.array(z.number()),
  signals: z.record(z.string(), z.unknown()),
});
export type Decision = z.infer<typeof decisionSchema>;

/** `cp-NNN.json`: what one checkpoint did. Unknown keys are tolerated. */
export const checkpointRecordSchema = z.object({
  schema_version: z.literal(SCHEMA_VERSION),
  checkpoint_id: z.string(),
  checkpoint_number: z.number(),
  timestamp: z.string(),
  conversation: z.object({
    id: z.string().nullable(),
    export_path: z.string(),
    provider: z.string().nullable(),
    models_used: z.array(z.string()),
    transcript_hash: z.string(),
  }),
  exchanges: z.array(
    z.object({
      index: z.number(),
      user_message_id: z.string().nullable(),
      assistant_message_id: z.string().nullable(),
    }),
  ),
  editor: z.object({ decisions: z.array(decisionSchema) }),
  results: z.object({
    pages_created: z.array(z.string()),
    pages_updated: z.array(z.string()),
    pages_skipped: z.array(z.string()),
  }),
  links: z.object({ session_log: z.string(), cursor: z.string() }),
  /** All that the Python program's records lack. It has one key of its own, as that program allows no others below. */
  details: z
    .object({
      run: z.string(),
      engine: z.string(),
      models: z.array(z.string()),
      cost_usd: z.number(),
      /** One for each of `exchanges`. */
      anchors: z.array(z.string()),
      /** One for each decision that wrote a page, with the git blobs of the page around this checkpoint's wave. */
      pages: z.array(z.object({ id: z.string(), file: z.string(), before: z.string().nullable(), after: z.string() })),
    })
    .optional(),
});
export type CheckpointRecord = z.infer<typeof checkpointRecordSchema>;

export const checkpointId = (number: number): string => `cp-${String(number).padStart(3, "0")}`;

/** Paths inside the history folder. */
export const SNAPSHOTS = "pages";
const recordsFolder = (conversationId: string): string => `checkpoints/${idName(conversationId)}`;
export const recordPath = (conversationId: string, number: number): string =>
  `${recordsFolder(conversationId)}/${checkpointId(number)}.json`;
export const snapshotPath = (pagePath: string): string => `${SNAPSHOTS}/${fileNameOf(pagePath)}`;
export const ledgerFolder = (conversationId: string): string => `ledger/${idName(conversationId)}`;

/** The numbers of a conversation's records on this device, ascending. */
export async function recordNumbers(store: Store, historyFolder: string, conversationId: string): Promise<number[]> {
  const { files } = await store.list(`${historyFolder}/${recordsFolder(conversationId)}`);
  return files
    .flatMap((name) => /^cp-(\d+)\.json$/.exec(name)?.[1] ?? [])
    .map(Number)
    .sort((a, b) => a - b);
}

/** Those of a conversation's records that can be read, oldest first. */
export async function readRecords(
  store: Store,
  historyFolder: string,
  conversationId: string,
): Promise<CheckpointRecord[]> {
  const numbers = await recordNumbers(store, historyFolder, conversationId);
  const texts = await Promise.all(
    numbers.map((number) => store.read(`${historyFolder}/${recordPath(conversationId, number)}`)),
  );
  return texts.flatMap((text) => parseJson(checkpointRecordSchema, text) ?? []);
}

/** What the commit of a checkpoint is found by. */
export const commitTag = (conversationId: string, number: number): string =>
  `[InsightMesh checkpoint:${checkpointId(number)} conversation:${idName(conversationId)}]`;

/** A checkpoint's part of a commit message. */
export function commitMessage(
  conversationId: string,
  { checkpoint_number, results, editor }: CheckpointRecord,
): string {
  const counts = `${results.pages_updated.length} pages updated, ${results.pages_created.length} created`;
  return [
    `${commitTag(conversationId, checkpoint_number)} ${counts}`,
    "",
    `Metadata: ${recordPath(conversationId, checkpoint_number)}`,
    "Pages touched:",
    ...editor.decisions
      .filter(({ action }) => action !== "skipped")
      .map(({ file, action, confidence }) => `  - ${file} (${action}, confidence:${confidence})`),
  ].join("\n");
}
