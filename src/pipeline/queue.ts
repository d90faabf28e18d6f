import * as z from "zod";
import { anchorsOf, conversationSchema, type Conversation } from "../exports/conversation";
import { fileTime } from "../text/dates";
import { idName } from "../text/file-name";
import { parseJson } from "../text/json";
import { maskSecrets } from "../text/secrets";
import { digestSchema } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";

const runOptionsSchema = z.object({
  engine: z.enum(["claude", "offline"]),
  /** The input's path, or its bare name when it was picked in the plugin. */
  exportPath: z.string(),
  /** Another folder for cursors and session logs. */
  logs: z.string().optional(),
  reprocess: z.boolean(),
  batchApi: z.boolean(),
  /** Review the pages that the run creates or updates. */
  critique: z.boolean().optional(),
  research: z.boolean().optional(),
});
export type RunOptions = z.infer<typeof runOptionsSchema>;

const entrySchema = z.object({
  id: z.string(),
  title: z.string(),
  /** The exchanges to process. */
  from: z.number(),
  until: z.number(),
  cursorName: z.string(),
  /** What a cursor says, for a conversation that has no record yet: exchanges done, last checkpoint, pages fed. */
  adopted: z.number(),
  lastCheckpoint: z.number(),
  digest: digestSchema,
});
export type Entry = z.infer<typeof entrySchema>;

const manifestSchema = z.object({
  version: z.literal(1),
  run: z.string(),
  options: runOptionsSchema,
  entries: z.array(entrySchema),
});

const chatSchema = conversationSchema.extend({ anchors: z.array(z.string()) });
/** A conversation as the pipeline holds it: with its anchors, and with credentials masked. */
export type Chat = z.infer<typeof chatSchema>;

export function toChat(conversation: Conversation): Chat {
  const exchanges = conversation.exchanges.map((exchange) => ({
    ...exchange,
    user: maskSecrets(exchange.user),
    assistant: maskSecrets(exchange.assistant),
  }));
  return { ...conversation, title: maskSecrets(conversation.title), exchanges, anchors: anchorsOf(conversation) };
}

/** Sorts by time, and stays with a run when it is resumed. */
export const newRunId = (): string => fileTime(new Date().toISOString());

/** A run's conversations, copied into `.logs` because a picked file is gone after a restart. */
export class Queue {
  private constructor(
    private readonly wiki: Wiki,
    readonly key: string,
    readonly run: string,
    readonly options: RunOptions,
    /** Those that are still waiting, oldest first. */
    readonly entries: Entry[],
    /** True when the run came to its end, and only conversations that failed are left. */
    readonly ended: boolean,
  ) {}

  /** The runs that can be resumed, newest first. */
  static async pending(wiki: Wiki): Promise<Queue[]> {
    const { folders } = await wiki.store.list(`${wiki.logsFolder}/queue`);
    const queues = await Promise.all(folders.map((key) => Queue.open(wiki, key)));
    return queues.filter((queue) => queue !== null).sort((a, b) => b.run.localeCompare(a.run));
  }

  static async open(wiki: Wiki, key: string): Promise<Queue | null> {
    const folder = `${wiki.logsFolder}/queue/${key}`;
    const manifest = parseJson(manifestSchema, await wiki.store.read(`${folder}/run.json`));
    if (!manifest) return null;
    const files = new Set((await wiki.store.list(`${folder}/chats`)).files);
    const entries = manifest.entries.filter(({ id }) => files.has(`${idName(id)}.json`));
    const ended = (await wiki.store.stat(`${folder}/ended`)) !== null;
    return new Queue(wiki, key, manifest.run, manifest.options, entries, ended);
  }

  /** Makes the queue. Its manifest goes last, so one that a crash cut short does not count. */
  static async create(
    wiki: Wiki,
    { key, options, entries }: { key: string; options: RunOptions; entries: Entry[] },
    conversations: AsyncIterable<Conversation> | Iterable<Conversation>,
    onCopied: () => void,
  ): Promise<Queue> {
    const manifest = manifestSchema.parse({ version: 1, run: newRunId(), options, entries });
    const queue = new Queue(wiki, key, manifest.run, manifest.options, manifest.entries, false);
    const wanted = new Set(entries.map(({ id }) => id));
    for await (const conversation of conversations) {
      if (!wanted.has(conversation.id)) continue;
      await wiki.store.write(await queue.chatPath(conversation.id), JSON.stringify(toChat(conversation)));
      onCopied();
    }
    await wiki.store.write(await queue.path("run.json"), JSON.stringify(manifest));
    return queue;
  }

  /** Removes the copies that runs made which never got as far as starting. Needs the lock. */
  static async sweep(wiki: Wiki): Promise<void> {
    for (const key of (await wiki.store.list(`${wiki.logsFolder}/queue`)).folders) {
      if (!(await Queue.open(wiki, key))) await wiki.store.remove(`${wiki.logsFolder}/queue/${key}`);
    }
  }

  async chat(id: string): Promise<Chat | null> {
    return parseJson(chatSchema, await this.wiki.store.read(await this.chatPath(id)));
  }

  async drop(id: string): Promise<void> {
    await this.wiki.store.remove(await this.chatPath(id));
  }

  async setEnded(ended: boolean): Promise<void> {
    const path = await this.path("ended");
    await (ended ? this.wiki.store.write(path, "") : this.wiki.store.remove(path));
  }

  async discard(): Promise<void> {
    await this.wiki.store.remove(await this.path("run.json"));
    await this.wiki.store.remove(await this.path());
  }

  /** The queue's folder, or a file in it. */
  async path(name?: string): Promise<string> {
    return [await this.wiki.followLogs(), "queue", this.key, ...(name ? [name] : [])].join("/");
  }

  private chatPath(id: string): Promise<string> {
    return this.path(`chats/${idName(id)}.json`);
  }
}
