import * as z from "zod";
import { subjectSchema } from "../agents/editor/subject";
import { decisionSchema } from "../history/checkpoint-record";
import { deltaSchema } from "../ledger/delta";
import { parseJson } from "../text/json";
import type { Wiki } from "../wiki/wiki";
import type { Queue } from "./queue";

const sliceSchema = z.object({
  conversationId: z.string(),
  from: z.number(),
  until: z.number(),
  /** The first slice of a conversation that is processed again, which replaces its earlier contribution. */
  restarts: z.boolean(),
  deltas: z.array(deltaSchema),
  /** What planning, extracting and its share of the judging cost. */
  costUsd: z.number(),
  models: z.array(z.string()),
});
export type Slice = z.infer<typeof sliceSchema>;

const plannedPageSchema = decisionSchema.pick({ confidence: true, rationale: true, signals: true }).extend({
  pageId: z.string(),
  subject: subjectSchema,
  gists: z.record(z.string(), z.string()),
  related: z.array(z.string()),
  /** Each is a slice of the wave and a place among that slice's passages. */
  passages: z.array(z.tuple([z.number(), z.number()])),
  blocks: z.array(
    z.object({
      id: z.string(),
      section: z.string(),
      markdown: z.string(),
      owned: z.boolean(),
      conversationIds: z.array(z.string()),
      date: z.string().nullable(),
    }),
  ),
});
export type PlannedPage = z.infer<typeof plannedPageSchema>;

/**
 * A wave once it is planned: its slices, and what to draft. It is stored before drafting starts,
 * so a resumed run asks the very same questions, even if the user has edited the pages since.
 */
const waveSchema = z.object({
  slices: z.array(sliceSchema),
  pages: z.array(plannedPageSchema),
  seconds: z.object({ planning: z.number(), resolving: z.number() }),
});
export type Wave = z.infer<typeof waveSchema>;

export const wavePath = (queue: Queue): Promise<string> => queue.path("wave.json");

export async function storedWave(wiki: Wiki, queue: Queue): Promise<Wave | null> {
  return parseJson(waveSchema, await wiki.store.read(await wavePath(queue)));
}
