import type { Outcome } from "../agents/editor/editor";
import { breathe } from "../breathe";
import { isFlat } from "../exports/conversation";
import { checkpointId, SCHEMA_VERSION, type CheckpointRecord, type Decision } from "../history/checkpoint-record";
import { transcriptHash } from "../history/cursor";
import { blobId } from "../history/repository";
import type { NoteWrite } from "../wiki/note-change";
import type { OpenPage } from "../wiki/page/open-page";
import type { Checkpoint } from "../wiki/source-record";
import type { Finished } from "./record-wave";

type Versions = NonNullable<CheckpointRecord["details"]>["pages"][number];

async function versionsOf({ id, path, before }: OpenPage, notes: NoteWrite[]): Promise<Versions> {
  const after = notes.find((write) => write.path === path)?.after ?? before ?? "";
  return { id, file: path, before: before === null ? null : await blobId(before), after: await blobId(after) };
}

/** What one checkpoint did, as `cp-NNN.json` has it. `notes` are the writes of its commit. */
export async function describeCheckpoint(
  { chat, slice }: Finished,
  checkpoint: Checkpoint,
  outcomes: Outcome[],
  exportPath: string,
  links: CheckpointRecord["links"],
  notes: NoteWrite[],
): Promise<CheckpointRecord> {
  const decisions = outcomes.map(({ decision }) => decision);
  const files = (wanted: Decision["action"]): string[] =>
    decisions
      .filter(({ action }) => action === wanted)
      .map(({ file }) => file)
      .sort();
  const pages: Versions[] = [];
  for (const { page } of outcomes) {
    if (page) pages.push(await versionsOf(page, notes));
    await breathe();
  }
  return {
    schema_version: SCHEMA_VERSION,
    checkpoint_id: checkpointId(checkpoint.number),
    checkpoint_number: checkpoint.number,
    timestamp: checkpoint.at,
    conversation: {
      id: isFlat(chat.id) ? null : chat.id,
      export_path: exportPath,
      provider: chat.provider,
      models_used: chat.models,
      transcript_hash: transcriptHash(chat.id, chat.anchors.slice(0, slice.until)),
    },
    exchanges: chat.exchanges.slice(slice.from, slice.until).map(({ userMessageIds, assistantMessageIds }, offset) => ({
      index: slice.from + offset,
      user_message_id: userMessageIds[0] ?? null,
      assistant_message_id: assistantMessageIds[0] ?? null,
    })),
    editor: { decisions },
    results: { pages_created: files("created"), pages_updated: files("updated"), pages_skipped: files("skipped") },
    links,
    details: {
      run: checkpoint.run,
      engine: checkpoint.engine,
      models: [...new Set(slice.models)].sort(),
      cost_usd: Number(slice.costUsd.toFixed(6)),
      anchors: checkpoint.exchanges.map(({ anchor }) => anchor),
      pages,
    },
  };
}
