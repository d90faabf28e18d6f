import * as z from "zod";
import { breathe } from "../breathe";
import { combineItems, combineLogs } from "../ledger/combine";
import type { LogEvent } from "../ledger/event";
import { replayBatches } from "../ledger/files";
import type { Item } from "../ledger/item";
import { outlineOf, outlineSchema, type Outline } from "../ledger/outline";
import { replay, type Ledger } from "../ledger/reconcile";
import { recordsIn } from "./embedded-record";
import { NoteCache } from "./note-cache";
import { batchesOf, deltasOf, type SourceRecord } from "./source-record";
import type { Wiki } from "./wiki";

export interface VaultLedger extends Ledger {
  /** By conversation id. */
  titles: Map<string, string>;
}

/** Of all the items, newest first, those whose history is wanted. */
export type HistoryChoice = (items: Item[]) => Item[];

export const outline = (record: SourceRecord): Outline =>
  outlineOf(record.conversationId, record.title, replay(deltasOf(record)));

/** A vault's ledgers, read from its source notes, so they need no `.history`. Keep one for as long as the wiki. */
export class Ledgers {
  private readonly outlines: NoteCache<Outline[]>;

  constructor(private readonly wiki: Wiki) {
    this.outlines = new NoteCache(wiki.store, "ledgers-3", z.array(outlineSchema), (note) =>
      [...recordsIn(note).values()].map(outline),
    );
  }

  /** One conversation's, with its own ids, as DeltaMind has it. Null when the vault does not know the conversation. */
  async of(conversationId: string): Promise<Ledger | null> {
    const record = await this.wiki.record(conversationId);
    return record && replayBatches(batchesOf(record));
  }

  /**
   * All of them as one, as of the wiki's last refresh. The items come from a cache, but history means reading notes:
   * `deltaLog` and `events` cover only the conversations of the items that `withHistory` picks.
   */
  async all(withHistory: HistoryChoice = () => []): Promise<VaultLedger> {
    const outlines = await this.currentOutlines();
    const items = combineItems(outlines);
    const logs = new Map<string, LogEvent[]>();
    for (const { conversation = "" } of withHistory(items)) {
      if (!logs.has(conversation)) logs.set(conversation, (await this.of(conversation))?.events ?? []);
      await breathe();
    }
    return {
      items,
      seq: outlines.reduce((sum, { seq }) => sum + seq, 0),
      ...combineLogs(logs),
      titles: new Map(outlines.map(({ conversation, title }) => [conversation, title])),
    };
  }

  /** Spares the next start from reading every source note. */
  async saveCache(): Promise<void> {
    await this.currentOutlines();
    await this.outlines.save(this.wiki.logsFolder);
  }

  private async currentOutlines(): Promise<Outline[]> {
    const { catalog, notes, logsFolder } = this.wiki;
    const sources = notes.filter(({ path }) => catalog.at(path)?.kind === "source");
    const byConversation = new Map<string, Outline>();
    for (const cached of [...(await this.outlines.values(sources, logsFolder)).values()].flat()) {
      // A sync can leave two notes for one conversation, and then neither tells the whole story.
      const merged = byConversation.has(cached.conversation) && (await this.wiki.record(cached.conversation));
      byConversation.set(cached.conversation, merged ? outline(merged) : cached);
    }
    return [...byConversation.values()];
  }
}
