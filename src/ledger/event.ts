import * as z from "zod";
import { deltaSchema } from "./delta";
import { statusSchema } from "./item";

const stamp = { seq: z.number(), timestamp: z.string() };

/** One line of provenance.jsonl. */
export const eventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("accepted"),
    ...stamp,
    delta: deltaSchema,
    itemId: z.string(),
    resultingStatus: statusSchema,
  }),
  z.object({
    type: z.literal("rejected"),
    ...stamp,
    // A delta may have been rejected for being of no known kind.
    delta: z.looseObject({
      kind: z.string(),
      timestamp: z.string().optional(),
      id: z.string().optional(),
      targetId: z.string().optional(),
      summary: z.string().optional(),
    }),
    reason: z.string(),
  }),
  z.object({
    type: z.literal("checkpoint"),
    ...stamp,
    totalItems: z.number(),
    totalDeltas: z.number(),
    totalTurns: z.number(),
    contextChars: z.number(),
    rawChars: z.number(),
  }),
]);

/** `conversation` is set only where the ledgers of a vault are combined. */
export type LogEvent = z.infer<typeof eventSchema> & { conversation?: string };
