import { UserError } from "../errors";
import { anchorsOf, type Conversation } from "../exports/conversation";
import { transcriptHash, type Cursor } from "../history/cursor";
import { activeCheckpoints, isFinished, processedAnchors, type SourceRecord } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import type { Cursors } from "./cursors";
import { standInProgress, type Progress } from "./stand-in";

export type Status = "new" | "grown" | "changed" | "partly done" | "done" | "failed" | "never";

/** Where a conversation in an export stands with the wiki. */
export interface Standing extends Progress {
  status: Status;
  anchors: string[];
  record: SourceRecord | null;
  cursorName: string;
  /** An error when its file is damaged. */
  cursor: Cursor | UserError | null;
}

export function recordedProgress(record: SourceRecord, anchors: string[]): Progress {
  const processed = processedAnchors(record);
  const firstOther = processed.findIndex((anchor, index) => anchor !== anchors[index]);
  if (firstOther < 0) return { done: processed.length, diverged: false };
  const last = activeCheckpoints(record).at(-1)?.exchanges.at(-1);
  return { done: firstOther, diverged: !(last?.unanswered && last.anchor === processed[firstOther]) };
}

/** The source note is the authority, but a cursor that claims the same checkpoint has to agree with it. */
function contradicts(cursor: Cursor, record: SourceRecord): boolean {
  const processed = processedAnchors(record);
  return (
    cursor.checkpoint_number === record.lastCheckpoint &&
    cursor.last_processed_exchange_index + 1 === processed.length &&
    cursor.transcript_hash !== transcriptHash(record.conversationId, processed)
  );
}

export async function standingOf(
  wiki: Wiki,
  cursors: Cursors,
  conversation: Conversation,
  exportPath: string,
): Promise<Standing> {
  const anchors = anchorsOf(conversation);
  const record = await wiki.record(conversation.id);
  const found = await cursors.find(conversation, anchors, record, exportPath);
  const cursor = found.cursor instanceof UserError ? null : found.cursor;

  let progress: Progress = { done: 0, diverged: false };
  if (record) progress = recordedProgress(record, anchors);
  else if (cursor) progress = await standInProgress(wiki, conversation, anchors, cursor);
  if (record && cursor && contradicts(cursor, record)) progress.diverged = true;

  const { done, diverged } = progress;
  const wasFinished = record ? isFinished(record) : cursor?.status === "complete";
  const status = (): Status => {
    if (record?.never) return "never";
    if (done === anchors.length) return "done";
    if (diverged) return "changed";
    if (cursor?.status === "failed") return "failed";
    return wasFinished ? "grown" : done > 0 ? "partly done" : "new";
  };
  return { ...progress, status: status(), anchors, record, cursorName: found.name, cursor: found.cursor };
}

/** For a picker's rows. A conversation that the wiki has never seen costs nothing. */
export async function statusOf(
  wiki: Wiki,
  cursors: Cursors,
  conversation: Conversation,
  exportPath: string,
): Promise<Status> {
  const isKnown = wiki.catalog.recordHolders(conversation.id).length > 0 || cursors.mayHave(conversation);
  return isKnown ? (await standingOf(wiki, cursors, conversation, exportPath)).status : "new";
}
