import type Anthropic from "@anthropic-ai/sdk";

export const CONTEXT_TOKENS = 1_000_000;
export const OUTPUT_TOKENS = 128_000;

/** Dollars per million tokens. The last is a model that the product has no price for. */
export const MODELS: Record<string, { input: number; output: number; cacheRead: number }> = {
  "claude-haiku-5-5": { input: 0.1, output: 0.5, cacheRead: 0.01 },
  "claude-sonnet-5-6": { input: 2, output: 10, cacheRead: 0.2 },
  "claude-opus-5-6": { input: 4, output: 20, cacheRead: 0.4 },
  "claude-unlisted-9": { input: 3, output: 15, cacheRead: 0.3 },
};

export const modelInfo = (id: string) => ({
  type: "model",
  id,
  display_name: id,
  created_at: "2026-12-21T00:00:00Z",
  max_input_tokens: CONTEXT_TOKENS,
  max_tokens: OUTPUT_TOKENS,
  capabilities: null,
  lifecycle: "active",
});

/** A token is 2.5 bytes of UTF-8. */
export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 2.5);

export function billFor(model: string, usage: Anthropic.Usage) {
  const price = MODELS[model];
  const read = usage.cache_read_input_tokens ?? 0;
  const written = usage.cache_creation_input_tokens ?? 0;
  const tokens =
    (usage.input_tokens + written * 1.25) * price.input + read * price.cacheRead + usage.output_tokens * price.output;
  const longPrompt = model.includes("haiku") && usage.input_tokens + read + written > 100_000 ? 5 : 1;
  const discount = usage.service_tier === "batch" ? 0.5 : 1;
  return (tokens * longPrompt * discount) / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) * 0.01;
}
