import * as z from "zod";
import { breathe } from "../breathe";
import { messageOf } from "../errors";
import type { Store } from "../store";
import { parseJson } from "../text/json";
import { replySchema } from "./reply";
import type { Stop } from "./stop";

const storedReplySchema = z.object({ conversationIds: z.array(z.string()), reply: replySchema });
type StoredReply = z.infer<typeof storedReplySchema>;

const batchRecordSchema = z.object({
  id: z.string(),
  requests: z.array(
    z.object({
      key: z.string(),
      model: z.string(),
      conversationIds: z.array(z.string()),
      hold: z.object({ usd: z.number(), maxTokens: z.number() }),
      /** The cap lowered its token limit, so a cut reply says nothing about the request. */
      isSqueezed: z.boolean(),
    }),
  ),
});
export type BatchRecord = z.infer<typeof batchRecordSchema>;

const replyPath = (key: string): string => `replies/${key}.json`;
const batchPath = (id: string): string => `batches/${encodeURIComponent(id)}.json`;

async function* filesIn(store: Store, folder: string): AsyncGenerator<{ path: string; text: string | null }> {
  for (const name of (await store.list(folder)).files) {
    await breathe();
    yield { path: `${folder}/${name}`, text: await store.read(`${folder}/${name}`) };
  }
}

/** What has been paid for, in the logs folder: replies by their request's hash, batches under way, failed replies. */
export class ReplyStore {
  private lastFailure = 0;

  constructor(
    private readonly store: Store,
    private readonly logsFolder: () => Promise<string>,
    private readonly stop: Stop,
  ) {}

  /** A torn file is a miss. */
  async get(key: string): Promise<StoredReply | null> {
    return parseJson(storedReplySchema, await this.store.read(await this.locate(replyPath(key))));
  }

  async put(key: string, stored: StoredReply): Promise<void> {
    await this.write(replyPath(key), JSON.stringify(stored));
  }

  /** Returns the file's path. */
  putFailed(agent: string, conversationIds: string[], text: string): Promise<string> {
    this.lastFailure = Math.max(Date.now(), this.lastFailure + 1);
    const time = new Date(this.lastFailure).toISOString().replace(/[:.]/g, "-");
    return this.write(
      `failed/${time}-${agent}-failed.txt`,
      `Conversations: ${JSON.stringify(conversationIds)}\n${text}\n`,
    );
  }

  async batches(): Promise<BatchRecord[]> {
    const records: BatchRecord[] = [];
    for await (const { text } of filesIn(this.store, await this.locate("batches"))) {
      const record = parseJson(batchRecordSchema, text);
      if (record) records.push(record);
    }
    return records;
  }

  async putBatch(record: BatchRecord): Promise<void> {
    await this.write(batchPath(record.id), JSON.stringify(record));
  }

  async removeBatch(id: string): Promise<void> {
    await this.store.remove(await this.locate(batchPath(id)));
  }

  private async locate(path: string): Promise<string> {
    return `${await this.logsFolder()}/${path}`;
  }

  /** Going on without a place for replies would pay for work that cannot be kept. */
  private async write(name: string, text: string): Promise<string> {
    const path = await this.locate(name);
    try {
      await this.store.write(path, text);
      return path;
    } catch (error) {
      throw this.stop.fault(
        `A reply could not be saved (${messageOf(error)}). Free some disk space or make the folder writable, then resume.`,
      );
    }
  }
}

/** Deletes every reply that was made from a conversation's text, and gives up those still due from batches. */
export async function forgetReplies(store: Store, logsFolder: string, conversationId: string): Promise<void> {
  for await (const { path, text } of filesIn(store, `${logsFolder}/replies`)) {
    // Nobody can tell whose text a torn file holds.
    if (parseJson(storedReplySchema, text)?.conversationIds.includes(conversationId) ?? true) await store.remove(path);
  }
  for await (const { path, text } of filesIn(store, `${logsFolder}/failed`)) {
    if (text?.split("\n", 1)[0]?.includes(JSON.stringify(conversationId))) await store.remove(path);
  }
  for await (const { path, text } of filesIn(store, `${logsFolder}/batches`)) {
    const record = parseJson(batchRecordSchema, text);
    if (!record) continue;
    const requests = record.requests.filter((request) => !request.conversationIds.includes(conversationId));
    if (requests.length < record.requests.length) await store.write(path, JSON.stringify({ ...record, requests }));
  }
}
