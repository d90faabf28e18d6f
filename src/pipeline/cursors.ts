import { UserError } from "../errors";
import { isFlat, type Conversation } from "../exports/conversation";
import { readRecords, SCHEMA_VERSION } from "../history/checkpoint-record";
import { CURSOR_SUFFIX, cursorName, parseCursor, transcriptHash, type Cursor } from "../history/cursor";
import { idName } from "../text/file-name";
import { prettyJson } from "../text/json";
import { digestOf, isFinished, processedAnchors, type SourceRecord } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import { progressByHash } from "./stand-in";

interface FoundCursor {
  /** The file that is, or will be, this conversation's cursor. */
  name: string;
  cursor: Cursor | UserError | null;
}

/** The cursors in a logs folder. They are found by conversation, whatever the export was called at the time. */
export class Cursors {
  private constructor(
    private readonly wiki: Wiki,
    private readonly folder: string,
    private readonly names: Set<string>,
    private readonly byId: Map<string, string>,
  ) {}

  static async open(wiki: Wiki, folder: string): Promise<Cursors> {
    const names = (await wiki.store.list(folder)).files.filter((name) => name.endsWith(CURSOR_SUFFIX)).sort();
    const byId = new Map<string, string>();
    for (const name of names) {
      const stem = name.slice(0, -CURSOR_SUFFIX.length);
      for (const { index } of stem.matchAll(/_(?=_)/g)) byId.set(stem.slice(index + 2), name);
      // The Python program names a conversation as it was typed, which can be its place in the list.
      const place = /__(\d+)$/.exec(stem)?.[1];
      const [first] = place ? await readRecords(wiki.store, wiki.historyFolder, place) : [];
      if (first && !first.details) byId.set(`message ${first.exchanges[0]?.user_message_id}`, name);
    }
    return new Cursors(wiki, folder, new Set(names), byId);
  }

  /** False is certain, and spares hashing a conversation that was never imported. */
  mayHave(conversation: Conversation): boolean {
    return isFlat(conversation.id) || this.nameById(conversation) !== undefined;
  }

  async find(
    conversation: Conversation,
    anchors: string[],
    record: SourceRecord | null,
    exportPath: string,
  ): Promise<FoundCursor> {
    const known = record?.cursor && this.names.has(record.cursor) ? record.cursor : this.nameById(conversation);
    if (known) return this.read(known);
    if (isFlat(conversation.id)) {
      // Transcripts in different folders can share a file name, and then only the first gets the plain one.
      const plain = await this.read(cursorName(exportPath, null));
      const { cursor } = plain;
      if (!cursor || cursor instanceof UserError) return plain;
      if ((await progressByHash(this.wiki, conversation, anchors, cursor)) !== null) return plain;
    }
    return { name: cursorName(exportPath, conversation.id), cursor: null };
  }

  private nameById({ id, exchanges }: Conversation): string | undefined {
    return this.byId.get(idName(id)) ?? this.byId.get(`message ${exchanges[0]?.userMessageIds[0]}`);
  }

  private async read(name: string): Promise<FoundCursor> {
    const path = `${this.folder}/${name}`;
    const text = this.names.has(name) ? await this.wiki.store.read(path) : null;
    return { name, cursor: text === null ? null : parseCursor(path, text) };
  }
}

/** A cursor's text, as it follows from the conversation's record. */
export function cursorText(
  record: SourceRecord,
  exportPath: string,
  time: string,
  error: string | null = null,
): string {
  const anchors = processedAnchors(record);
  const cursor: Cursor = {
    schema_version: SCHEMA_VERSION,
    export_path: exportPath,
    conversation_id: isFlat(record.conversationId) ? null : record.conversationId,
    transcript_hash: transcriptHash(record.conversationId, anchors),
    last_processed_exchange_index: anchors.length - 1,
    checkpoint_number: Math.max(1, record.lastCheckpoint),
    status: error !== null ? "failed" : isFinished(record) ? "complete" : "interrupted",
    last_error: error,
    topics_covered_digest: digestOf(record).map(({ title, gist }) => ({ page_title: title, gist })),
    meaning_summary: null,
    updated_at: time,
  };
  return prettyJson(cursor);
}
