import * as z from "zod";
import type { Store } from "../store";
import { parseJson, prettyJson } from "../text/json";

const problemSchema = z.object({ conversation_id: z.string(), title: z.string(), message: z.string() });

/** What one start of a run did. It is also what `batch --json` prints. */
const runLogSchema = z.object({
  run: z.string(),
  started: z.string(),
  /** `interrupted`: cancelled, at the cap, or stopped by a fault. It can be resumed. */
  status: z.enum(["completed", "partial_failure", "interrupted", "failed"]),
  /** Why it stopped, and what to do. */
  message: z.string().nullable(),
  engine: z.string(),
  source: z.string(),
  conversations_processed: z.number(),
  exchanges_processed: z.number(),
  pages_created: z.array(z.string()),
  pages_updated: z.array(z.string()),
  /** How many pages each review went over. */
  reviewed: z.object({ critique: z.number(), research: z.number() }).optional(),
  /** Really spent, by the usage that the API reported. */
  cost_usd: z.number(),
  duration_seconds: z.number(),
  failures: z.array(problemSchema),
  warnings: z.array(z.string()),
});
export type RunLog = z.infer<typeof runLogSchema>;

export function writeRunLog(store: Store, logsFolder: string, name: string, log: RunLog): Promise<void> {
  return store.write(`${logsFolder}/runs/${name}.json`, prettyJson(log));
}

/** Newest first. */
export async function recentRuns(store: Store, logsFolder: string, most: number): Promise<RunLog[]> {
  const names = (await store.list(`${logsFolder}/runs`)).files.sort().reverse().slice(0, most);
  const texts = await Promise.all(names.map((name) => store.read(`${logsFolder}/runs/${name}`)));
  return texts.flatMap((text) => parseJson(runLogSchema, text) ?? []);
}
