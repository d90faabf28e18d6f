import * as z from "zod";

export const confidenceSchema = z.enum(["low", "medium", "high", "certain"]);
export type Confidence = z.infer<typeof confidenceSchema>;

export const sourceTurnSchema = z.object({
  turnId: z.string(),
  offset: z.object({ start: z.number(), end: z.number() }).optional(),
});
export type SourceTurn = z.infer<typeof sourceTurnSchema>;

const stamp = { timestamp: z.string() };
const target = { ...stamp, targetId: z.string() };
const common = { sourceTurns: z.array(sourceTurnSchema) };
const statement = { ...stamp, id: z.string(), summary: z.string() };
const revision = { ...target, summary: z.string() };

/** One typed change to a ledger, in DeltaMind's file format. */
export const deltaSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.enum(["goal_set", "decision_made", "fact_learned", "hypothesis_introduced"]),
    ...statement,
    confidence: confidenceSchema,
    ...common,
  }),
  z.object({
    kind: z.literal("branch_created"),
    ...stamp,
    id: z.string(),
    alternatives: z.array(z.string()),
    ...common,
  }),
  z.object({ kind: z.literal("constraint_added"), ...statement, hard: z.boolean(), ...common }),
  z.object({ kind: z.literal("task_opened"), ...statement, ...common }),
  z.object({ kind: z.literal("decision_revised"), ...revision, confidence: confidenceSchema.optional(), ...common }),
  z.object({
    kind: z.literal("constraint_revised"),
    ...revision,
    mode: z.enum(["relaxed", "tightened", "amended"]).optional(),
    ...common,
  }),
  z.object({ kind: z.literal("task_closed"), ...target, resolution: z.string(), ...common }),
  z.object({ kind: z.literal("item_superseded"), ...target, reason: z.string(), ...common }),
]);
export type Delta = z.infer<typeof deltaSchema>;

/** Turns count from 1 over the whole conversation: exchange 0 is t-1 (the user) and t-2 (the assistant). */
export function turnId(exchangeIndex: number, speaker: "user" | "assistant"): string {
  return `t-${exchangeIndex * 2 + (speaker === "user" ? 1 : 2)}`;
}

export function exchangeOfTurn(id: string): number {
  return Math.floor((Number(id.slice(2)) - 1) / 2);
}
