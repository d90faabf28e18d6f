import type Anthropic from "@anthropic-ai/sdk";
import delay from "delay";
import pLimit from "p-limit";
import { breathe } from "../breathe";
import { packed } from "../packed";
import { plural } from "../text/plural";
import type { Budget } from "./budget";
import { Rejected, type Connection } from "./connection";
import { deferred, type Deferred } from "./deferred";
import type { Prices } from "./prices";
import type { BatchRecord, ReplyStore } from "./replies";
import { bytesOf, isCut, toReply, type Params, type Reply } from "./reply";

/**
 * The API takes 256 MB and 100,000 requests, but the body is one string, which a phone has to hold and which
 * stalls the interface while it is made. More goes out as several batches that are waited for together.
 */
const MOST_BYTES = 8_000_000;
const QUIET_MS = 100;
const FIRST_POLL_MS = 250;
const LONGEST_POLL_MS = 30_000;
/** How long a stopped run still waits to learn a new batch's id, or to have its cancel heard. */
const GRACE_MS = 3000;

type Results = Map<string, Reply>;

interface Queued {
  entry: BatchRecord["requests"][number];
  params: Params;
  bytes: number;
  results: Deferred<Results>;
}

/** Message Batches. A request whose result is undefined errored, expired or was cancelled, and cost nothing. */
export class Batches {
  private queue: Queued[] = [];
  private preparing = 0;
  /** How many requests are in batches that have not ended. */
  private awaited = 0;
  private unsent = 0;
  private readonly uploading = pLimit(1);
  private readonly handingOver = pLimit(1);
  private earlier?: Promise<Map<string, () => Promise<Results>>>;

  constructor(
    private readonly connection: Connection,
    private readonly budget: Budget,
    private readonly replies: ReplyStore,
    private readonly prices?: Prices,
  ) {}

  /** Holds the next batch back during a job that may add to it. */
  async holdOpen<T>(job: Promise<T>): Promise<T> {
    this.preparing++;
    return job.finally(() => this.preparing--);
  }

  /** The result of this request in a batch that an earlier run left behind. */
  async collect(key: string): Promise<Reply | undefined> {
    this.earlier ??= this.loadEarlier();
    const results = (await this.earlier).get(key)?.();
    return results && this.handOver(results, key);
  }

  async send(key: string, params: Params, conversationIds: string[]): Promise<Reply | undefined> {
    const { model, max_tokens } = params;
    const hold = await this.budget.reserve(params, { model, prices: this.prices, batch: true });
    const entry = { key, model, conversationIds, hold, isSqueezed: hold.maxTokens < max_tokens };
    const results = deferred<Results>();
    const queued = { entry, params: { ...params, max_tokens: hold.maxTokens }, bytes: bytesOf(params), results };
    if (this.queue.push(queued) === 1) void this.flush();
    return this.handOver(
      results.promise.finally(() => this.budget.release(hold)),
      key,
    );
  }

  /** Cancels the batches that were left behind for these conversations. What they had finished can still be collected. */
  async cancelFor(conversationIds: string[]): Promise<void> {
    const ids = new Set(conversationIds);
    for (const { id, requests } of await this.replies.batches())
      if (requests.some((request) => request.conversationIds.some((one) => ids.has(one)))) await this.cancel(id);
  }

  /** Thousands of results arrive at one moment. Their callers go on one by one, so the interface stays usable. */
  private async handOver(results: Promise<Results>, key: string): Promise<Reply | undefined> {
    const reply = (await results).get(key);
    await this.handingOver(breathe);
    return reply;
  }

  private async loadEarlier(): Promise<Map<string, () => Promise<Results>>> {
    const byKey = new Map<string, () => Promise<Results>>();
    for (const record of await this.replies.batches()) {
      let results: Promise<Results> | undefined;
      const adopt = async (): Promise<Results> => {
        const holds = record.requests.map(({ hold }) => this.budget.hold(hold));
        return this.announced(holds.length, this.finish(record)).finally(() =>
          holds.forEach((hold) => this.budget.release(hold)),
        );
      };
      for (const { key } of record.requests) byKey.set(key, () => (results ??= adopt()));
    }
    return byKey;
  }

  /** Sends what has gathered, once no more is coming. */
  private async flush(): Promise<void> {
    for (let seen = 0; seen < this.queue.length || this.preparing > 0;) {
      seen = this.queue.length;
      await delay(QUIET_MS);
    }
    for (const group of packed(this.queue.splice(0), ({ bytes }) => bytes, MOST_BYTES)) {
      this.unsent++;
      const submitted = this.uploading(() => this.submit(group)).finally(() => this.unsent--);
      const results = this.announced(
        group.length,
        submitted.then((record) => (this.announce(), this.finish(record))),
      );
      for (const request of group) request.results.resolve(results);
    }
  }

  /** Batches that start together get one notice. */
  private announced(requests: number, results: Promise<Results>): Promise<Results> {
    this.awaited += requests;
    queueMicrotask(() => this.announce());
    return results.finally(() => (this.awaited -= requests));
  }

  /** Leaving is safe only once every batch has its record: without one, it would be sent and paid for again. */
  private announce(): void {
    const batch = `a batch of ${plural(this.awaited, "request")}`;
    this.connection.notice(
      this.unsent > 0
        ? `Sending ${batch}.`
        : `Waiting for ${batch}. Most end within an hour, and all within a day. ` +
            "You can close the app or terminal, and resume later.",
    );
  }

  /** An upload that seems to fail may have been taken. So before it is repeated, it is looked for among the new batches. */
  private async submit(group: Queued[]): Promise<BatchRecord> {
    const requests = group.map(({ entry, params }) => ({ custom_id: entry.key, params }));
    let before: string[] | undefined;
    const { id } = await this.request(async (api, signal) => {
      const { data: latest } = await api.list({}, { signal });
      const older = (before ??= latest.map(({ id }) => id));
      const taken = latest.find((batch) => !older.includes(batch.id) && sizeOf(batch) === requests.length);
      return taken ?? withGrace(signal, (late) => api.create({ requests }, { signal: late }));
    });
    const record = { id, requests: group.map(({ entry }) => entry) };
    await this.replies.putBatch(record);
    return record;
  }

  /** The record outlives a stop of any kind, so the next run collects whatever was finished. */
  private async finish(record: BatchRecord): Promise<Results> {
    const results: Results = new Map();
    let hasEnded = false;
    try {
      const { archived_at } = await this.untilEnded(record.id);
      hasEnded = true;
      if (!archived_at) await this.request((api, signal) => this.download(api, signal, record, results));
    } catch (error) {
      if (this.connection.stop.isCancelled && !hasEnded) await this.cancel(record.id);
      const isForgotten = error instanceof Rejected && error.status === 404;
      if (!isForgotten) {
        for (const { hold } of record.requests) this.budget.writeOff(hold.usd);
        throw error;
      }
    }
    for (const reply of results.values()) this.budget.charge(reply);
    await this.replies.removeBatch(record.id);
    for (const { key, isSqueezed } of record.requests) if (!isUsable(results.get(key), isSqueezed)) results.delete(key);
    return results;
  }

  private async untilEnded(id: string): Promise<Anthropic.Messages.MessageBatch> {
    for (let waitMs = FIRST_POLL_MS; ; waitMs = Math.min(LONGEST_POLL_MS, waitMs * 1.5)) {
      const batch = await this.request((api, signal) => api.retrieve(id, {}, { signal }));
      if (batch.processing_status === "ended") return batch;
      await this.connection.stop.wait(waitMs);
    }
  }

  /** Stores every result, also those that this run has not asked for. */
  private async download(
    api: Anthropic.Messages.Batches,
    signal: AbortSignal,
    record: BatchRecord,
    results: Results,
  ): Promise<void> {
    const entries = new Map(record.requests.map((entry) => [entry.key, entry]));
    let due = entries.size;
    for await (const { custom_id: key, result } of await api.results(record.id, {}, { signal })) {
      due--;
      const entry = entries.get(key);
      if (!entry || result.type !== "succeeded") continue;
      const reply = toReply(result.message, { model: entry.model, prices: this.prices, batch: true });
      results.set(key, reply);
      if (isUsable(reply, entry.isSqueezed))
        await this.replies.put(key, { conversationIds: entry.conversationIds, reply });
      await breathe();
    }
    if (due > 0) throw new Error("some of the batch's results are missing");
  }

  private async cancel(id: string): Promise<void> {
    try {
      await this.connection.sdk("batch").messages.batches.cancel(id, {}, { timeout: GRACE_MS });
    } catch {
      this.connection.notice("The batch could not be cancelled. The next run collects its results.");
    }
  }

  private request<T>(job: (api: Anthropic.Messages.Batches, signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.connection.request((sdk, signal) => job(sdk.messages.batches, signal), "batch");
  }
}

const sizeOf = ({ request_counts: counts }: Anthropic.Messages.MessageBatch): number =>
  counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired;

const isUsable = (reply: Reply | undefined, isSqueezed: boolean): boolean => !!reply && !(isSqueezed && isCut(reply));

/** Runs a job that is aborted only a little after the signal. */
async function withGrace<T>(signal: AbortSignal, job: (late: AbortSignal) => Promise<T>): Promise<T> {
  const late = new AbortController();
  const abort = (): void => late.abort();
  signal.addEventListener("abort", () => void delay(GRACE_MS, { signal: late.signal }).then(abort, abort));
  return job(late.signal).finally(abort);
}
