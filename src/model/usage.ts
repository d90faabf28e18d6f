import * as z from "zod";

export const usageSchema = z.object({
  /** Without the tokens read from the prompt cache or written to it. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  searches: z.number(),
});
export type Usage = z.infer<typeof usageSchema>;
