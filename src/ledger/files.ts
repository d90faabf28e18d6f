import * as z from "zod";
import { messageOf, UserError } from "../errors";
import { prettyJson } from "../text/json";
import { deltaSchema, type Delta } from "./delta";
import { eventSchema, type LogEvent } from "./event";
import { itemSchema, type State } from "./item";
import { Reconciler, type Ledger } from "./reconcile";
import { workingSet } from "./working-set";

export const SNAPSHOT = "snapshot.json";
export const LOG = "provenance.jsonl";
export type LedgerFiles = Record<typeof SNAPSHOT | typeof LOG, string>;

/** One checkpoint's deltas. The counts are of the conversation up to its end. */
export interface Batch {
  deltas: Delta[];
  timestamp: string;
  totalTurns: number;
  rawChars: number;
}

const snapshotSchema = z.object({
  version: z.literal(1, "only version 1 can be read"),
  timestamp: z.string(),
  seq: z.int().nonnegative(),
  items: z.array(itemSchema),
  deltaLog: z.array(deltaSchema),
});

/** Like `replay`, with a checkpoint event after each batch. */
export function replayBatches(batches: Batch[]): Ledger {
  const reconciler = new Reconciler();
  const events = batches.flatMap(({ deltas, timestamp, totalTurns, rawChars }): LogEvent[] => {
    const verdicts = deltas.map((delta) => reconciler.apply(delta));
    const state = reconciler.state();
    const { seq, items } = state;
    const totals = { totalItems: items.length, totalDeltas: seq, totalTurns };
    const contextChars = workingSet(state).chars;
    return [...verdicts, { type: "checkpoint", seq, timestamp, ...totals, contextChars, rawChars }];
  });
  return { ...reconciler.state(), events };
}

/** A DeltaMind folder's two files. The log of more batches starts with the log of fewer. */
export function ledgerFiles(batches: Batch[]): LedgerFiles {
  const { seq, items, deltaLog, events } = replayBatches(batches);
  const timestamp = batches.at(-1)?.timestamp ?? new Date(0).toISOString();
  return {
    [SNAPSHOT]: prettyJson({ version: 1, timestamp, seq, items, deltaLog }),
    [LOG]: events.map((event) => `${JSON.stringify(event)}\n`).join(""),
  };
}

/**
 * The ledger in a folder's two texts; a missing file is null. Call it before rewriting them: damage is a
 * `UserError` with exit code 2 that names the file and the line.
 */
export function readLedgerFiles(folder: string, snapshot: string | null, log: string | null): Ledger {
  const state =
    snapshot === null ? { seq: 0, items: [], deltaLog: [] } : readSnapshot(`${folder}/${SNAPSHOT}`, snapshot);
  const lines = log?.split("\n") ?? [];
  const events = lines.flatMap((line, i) => (line.trim() ? [parse(eventSchema, line, `${folder}/${LOG}`, i + 1)] : []));
  return { ...state, events };
}

export function readSnapshot(file: string, text: string): State {
  return parse(snapshotSchema, text, file, 1);
}

function parse<T>(schema: z.ZodType<T>, text: string, file: string, line: number): T {
  try {
    return schema.parse(JSON.parse(text));
  } catch (error) {
    throw new UserError(`${file}, line ${line}, is damaged: ${messageOf(error)}`, 2);
  }
}
