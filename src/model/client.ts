import type Anthropic from "@anthropic-ai/sdk";
import { zodOutputFormat } from "@anthropic-ai/sdk/helpers/zod";
import type * as z from "zod";
import { UserError } from "../errors";
import type { Store } from "../store";
import { sha256Hex } from "../text/hash";
import { Batches } from "./batches";
import { Budget } from "./budget";
import { Connection, type ConnectionOptions } from "./connection";
import { LiveCalls, type LiveOptions } from "./live";
import { priceProblems, type Models, type Prices } from "./prices";
import { ReplyStore } from "./replies";
import { isCut, readStructured, textsOf, type Params, type Reading, type Reply } from "./reply";
import type { Usage } from "./usage";

export interface ClientOptions extends ConnectionOptions {
  models: Models;
  prices?: Prices;
  maxCostUsd: number;
  store: Store;
  /** Asked before each read or write, since the user may move the wiki during a run. */
  logsFolder: () => Promise<string>;
  /** Replies stored without this salt are passed by, and those stored with it are found again. */
  fresh?: string;
}

export interface Call extends LiveOptions {
  /** Names the agent in errors and file names. */
  agent: string;
  model: keyof Models;
  system: string;
  messages: Anthropic.MessageParam[];
  maxTokens: number;
  /** A search tool needs `max_uses`, which the cap counts on. */
  tools?: Anthropic.ToolUnion[];
  /** Whose text the call holds. */
  conversationIds: string[];
  /** Go out in one Message Batch with the others that start at the same time. */
  batch?: boolean;
}

export interface Result<T> {
  value: T;
  model: string;
  /** What the reply cost when it was first paid for. */
  costUsd: number;
}

type Reader<T> = (reply: Reply) => Reading<T>;

const ATTEMPTS_AT_A_VALID_REPLY = 3;

/** One run's calls to Claude. Each is paid for once, stays within the cap, and ends at once on a cancel. */
export class ModelClient {
  private readonly connection: Connection;
  private readonly budget: Budget;
  private readonly replies: ReplyStore;
  private readonly live: LiveCalls;
  private readonly batches: Batches;
  private readonly inFlight = new Map<string, Promise<unknown>>();

  constructor(private readonly options: ClientOptions) {
    const problems = priceProblems(options.models, options.prices);
    if (problems.length > 0) throw new UserError(problems.join("\n"));
    this.connection = new Connection(options);
    this.budget = new Budget(options.maxCostUsd, this.connection.stop);
    this.replies = new ReplyStore(options.store, options.logsFolder, this.connection.stop);
    this.live = new LiveCalls(this.connection, this.budget);
    this.batches = new Batches(this.connection, this.budget, this.replies, options.prices);
  }

  /** Stored replies add nothing. A batch counts in the run that collects it. */
  get spentUsd(): number {
    return this.budget.spentUsd;
  }

  get usage(): Usage {
    return { ...this.budget.usage };
  }

  /** Asks for structured output. The value is null when the reply was cut at its token limit. */
  ask<T>(call: Call, schema: z.ZodType<T>): Promise<Result<T | null>> {
    // With the helper's own parser, the SDK would hide why a reply stopped and what it cost.
    const format = { type: "json_schema" as const, schema: zodOutputFormat(schema).schema };
    return this.obtain(call, format, (reply) => readStructured(reply, schema));
  }

  /** Asks for free text, perhaps with tools. After `pause_turn`, ask again with the reply's content appended. */
  async converse(call: Call): Promise<Reply> {
    const { value } = await this.obtain<Reply>(call, undefined, (reply) =>
      isCut(reply) || reply.stopReason === "end_turn" || reply.stopReason === "pause_turn"
        ? { value: reply }
        : { problem: `It stopped with "${reply.stopReason}".` },
    );
    return value;
  }

  /** For a run that is given up: its batches would otherwise go on, and be billed. */
  cancelBatches(conversationIds: string[]): Promise<void> {
    return this.batches.cancelFor(conversationIds);
  }

  private async obtain<T>(
    call: Call,
    format: Anthropic.JSONOutputFormat | undefined,
    read: Reader<T>,
  ): Promise<Result<T>> {
    const request: Params = {
      model: this.options.models[call.model],
      max_tokens: Math.ceil(call.maxTokens),
      system: [{ type: "text", text: call.system }],
      messages: call.messages,
      tools: call.tools,
      output_config: { effort: "low", format },
    };
    const key = sha256Hex((this.options.fresh ?? "") + JSON.stringify(request));
    const run = (): Promise<Result<T>> => this.recallOrBuy(key, request, call, read);
    // A twin waits for the first, and then finds its reply in the store.
    const result = this.inFlight.get(key)?.then(run) ?? run();
    this.inFlight.set(key, result);
    try {
      return await result;
    } finally {
      if (this.inFlight.get(key) === result) this.inFlight.delete(key);
    }
  }

  private async recallOrBuy<T>(key: string, params: Params, call: Call, read: Reader<T>): Promise<Result<T>> {
    this.connection.stop.check();
    const stored = await this.batches.holdOpen(this.replies.get(key));
    const owners = stored?.conversationIds ?? [];
    const conversationIds = [...new Set([...owners, ...call.conversationIds])];
    const recalled = stored && read(stored.reply);
    if (stored && recalled && "value" in recalled) {
      // Also when the batch that gave it was not read to its end: collecting it settles the bill.
      await this.batches.collect(key);
      if (conversationIds.length > owners.length) await this.replies.put(key, { ...stored, conversationIds });
      return resultOf(recalled.value, stored.reply);
    }

    let batched = await this.batches.collect(key);
    if (call.batch) batched ??= await this.batches.send(key, params, conversationIds);
    for (let attempt = 1; ; attempt++, batched = undefined) {
      const reply =
        batched ?? (await this.live.send(params, { model: params.model, prices: this.options.prices }, call));
      const reading = read(reply);
      if ("value" in reading) {
        if (!batched) await this.replies.put(key, { conversationIds, reply });
        return resultOf(reading.value, reply);
      }
      const report = this.connection.redact([reading.problem, ...textsOf(reply.content)].join("\n\n"));
      const saved = `The reply is saved in ${await this.replies.putFailed(call.agent, conversationIds, report)}.`;
      if (reply.stopReason === "refusal")
        throw new UserError(
          `Claude declined the ${call.agent} step. Try another model or the offline engine. ${saved}`,
        );
      if (attempt === ATTEMPTS_AT_A_VALID_REPLY)
        throw new UserError(
          `Claude gave no valid reply in the ${call.agent} step. Retry, or try another model. ${saved}`,
        );
    }
  }
}

const resultOf = <T>(value: T, { model, costUsd }: Reply): Result<T> => ({ value, model, costUsd });
