import { createHash } from "node:crypto";
import * as z from "zod";
import { invalid, notFound } from "./errors";
import { MODELS, OUTPUT_TOKENS } from "./models";
import type { Body } from "./types";
import { sealOf } from "./web";

const cacheControl = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() }).nullish();
const text = z.string().regex(/\S/, "text must not be empty");
const block = z.looseObject({ type: z.string(), text: text.optional(), cache_control: cacheControl });
const content = z.union([text, z.array(block).min(1)]);

/** Strict, so `temperature`, `top_p`, `top_k`, `budget_tokens` and a forced `tool_choice` are all refused. */
const bodySchema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(1).max(OUTPUT_TOKENS),
  messages: z.array(z.strictObject({ role: z.enum(["user", "assistant"]), content })).min(1),
  system: content.optional(),
  stream: z.boolean().optional(),
  stop_sequences: z.array(z.string()).optional(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  cache_control: cacheControl,
  thinking: z.strictObject({ type: z.enum(["adaptive", "disabled"]), display: z.string().nullish() }).optional(),
  tools: z.array(z.looseObject({ name: z.string() })).optional(),
  tool_choice: z.looseObject({ type: z.enum(["auto", "none"]) }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(["low", "medium", "high", "xhigh", "max"]).nullish(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: z.looseObject({}) }).nullish(),
    })
    .optional(),
});

interface Schema {
  type?: string | string[];
  $ref?: string;
  $defs?: Record<string, Schema>;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: unknown;
  items?: Schema;
  minItems?: number;
  anyOf?: Schema[];
  allOf?: Schema[];
}

const KEYWORDS = new Set(
  "type $ref $defs properties required additionalProperties items minItems anyOf allOf enum const format title description default".split(
    " ",
  ),
);

function checkSchema(root: Schema) {
  let optional = 0;
  let unions = 0;
  const visit = (schema: Schema, trail: string[]) => {
    const unknown = Object.keys(schema).find((keyword) => !KEYWORDS.has(keyword));
    if (unknown) throw invalid(`output_config.format.schema: "${unknown}" is not allowed`);
    if ((schema.minItems ?? 0) > 1) throw invalid("minItems must be 0 or 1");
    if (schema.type === "object" && schema.additionalProperties !== false)
      throw invalid("additionalProperties must be false");
    if (schema.$ref) {
      const target = root.$defs?.[schema.$ref.replace("#/$defs/", "")];
      if (!target || trail.includes(schema.$ref)) throw invalid("$ref is external or recursive");
      visit(target, [...trail, schema.$ref]);
    }
    const properties = schema.properties ?? {};
    optional += Object.keys(properties).filter((name) => !schema.required?.includes(name)).length;
    if (schema.anyOf || Array.isArray(schema.type)) unions++;
    const children = [Object.values(properties), schema.anyOf ?? [], schema.allOf ?? [], schema.items ?? []].flat();
    for (const child of children) visit(child, trail);
  };
  visit(root, []);
  if (optional > 24 || unions > 16) throw invalid("The schema is too complex.");
}

/** A thinking block holds only while all that came before its turn is unchanged. */
export function signatureFor(body: Body, turn: number) {
  const before = JSON.stringify([body.system, body.tools, body.messages.slice(0, turn)], (name, value) =>
    name === "cache_control" ? undefined : value,
  );
  return createHash("sha256").update(before).digest("base64");
}

function checkTurns(body: Body) {
  const turns = body.messages.map(({ content }) => (typeof content === "string" ? [] : content));
  if (body.messages[0].role !== "user") throw invalid("The first message must be the user's.");
  const isPaused = turns.at(-1)?.some((block) => block.type === "server_tool_use");
  if (body.messages.at(-1)?.role === "assistant" && !isPaused) throw invalid("Prefill is not allowed.");
  turns.forEach((blocks, turn) => {
    const isUser = body.messages[turn].role === "user";
    for (const block of blocks) {
      if (block.type === "document" && !isUser) throw invalid("document blocks are not allowed in assistant turns");
      if (block.type === "document" && block.citations?.enabled && body.output_config?.format)
        throw invalid("citations cannot be used with an output format");
      if (block.type === "text" && isUser && block.citations) throw invalid("citations are not allowed on user text");
      const results = block.type === "web_search_tool_result" && Array.isArray(block.content) ? block.content : [];
      if (results.some(({ url, encrypted_content }) => encrypted_content !== sealOf(url)))
        throw invalid("encrypted_content was changed.");
      if (block.type === "thinking" && (block.thinking !== "" || block.signature !== signatureFor(body, turn)))
        throw invalid("A thinking block or what came before it was changed.");
      if (
        block.type === "tool_use" &&
        !turns[turn + 1]?.some((b) => b.type === "tool_result" && b.tool_use_id === block.id)
      )
        throw invalid("tool_use without a tool_result");
      if (
        block.type === "tool_result" &&
        !turns[turn - 1]?.some((b) => b.type === "tool_use" && b.id === block.tool_use_id)
      )
        throw invalid("tool_result without a tool_use");
    }
  });
}

/** Throws what the real API would answer to a request that it does not take. */
export function validate(body: Body) {
  const parsed = bodySchema.safeParse(body);
  if (!parsed.success) throw invalid(z.prettifyError(parsed.error));
  if (!Object.hasOwn(MODELS, body.model)) throw notFound(`model: ${body.model}`);
  let marks = 0;
  JSON.stringify(body, (name, value) => {
    if (typeof value === "string" && /\p{Surrogate}/u.test(value)) throw invalid("Invalid JSON: no low surrogate");
    if (name === "cache_control" && value) marks++;
    return value;
  });
  if (marks > 4) throw invalid("At most 4 blocks may have cache_control.");
  const mayNotThink = body.model.includes("haiku") && !["xhigh", "max"].includes(body.output_config?.effort ?? "");
  if (body.thinking?.type === "disabled" && !mayNotThink) throw invalid("Thinking cannot be turned off.");
  if (body.output_config?.format) checkSchema(body.output_config.format.schema);
  checkTurns(body);
}
