import { UserError } from "../errors";
import { readRecords, recordPath } from "../history/checkpoint-record";
import { itemIdOf } from "../ledger/item";
import { plural } from "../text/plural";
import { Changeset } from "../wiki/changeset";
import type { NoteWrite } from "../wiki/note-change";
import { noteWrites } from "../wiki/note-writes";
import { isCritique } from "../wiki/origin";
import { activeCheckpoints, type Checkpoint, type SourceRecord } from "../wiki/source-record";
import { reinstate, retire } from "../wiki/take-back";
import type { Wiki } from "../wiki/wiki";
import type { Files } from "./commits";
import { cursorText } from "./cursors";
import { hasJournal, transact, writeIndex } from "./journal";
import { ledgerWrites } from "./ledger-files";
import { Queue } from "./queue";
import { recover, withSession, type Controls } from "./session";
import { storedWave, wavePath } from "./wave";
import { forget, sessionLogRemovals, staleSnapshotRemovals, unknownConversation, warnOfRemains } from "./withdrawal";

/** What an undo or a withdrawal changes. It is shown beforehand, and it is what `--json` prints. */
export interface Reversal {
  conversations: { id: string; title: string }[];
  blocks_removed: number;
  pages_changed: string[];
  pages_trashed: string[];
  source_notes_trashed: string[];
}

/** Which checkpoints to take back. */
export type Target = { run: string } | { conversationId: string };

/** The run that last added to the wiki and has not been undone, also if it ran on another device. */
export function lastRun({ catalog }: Wiki): Target {
  const runs = catalog.summaries().flatMap((summary) => Object.entries(summary.runs));
  const [latest] = runs.sort(([, a], [, b]) => b.localeCompare(a));
  if (!latest) throw new UserError("There is no import to undo.");
  return { run: latest[0] };
}

/** Finishes earlier work first. That may be an undo, and trying one again must not take back a second run. */
export async function runToUndo(wiki: Wiki, controls: Controls): Promise<Target> {
  const wasCutShort = await hasJournal(wiki);
  await recover(wiki, controls);
  if (!wasCutShort) return lastRun(wiki);
  throw new UserError(
    "A change that was cut short is now settled, and nothing else was taken back. If that was an undo, see whether it is done before you undo again.",
  );
}

function conversationsOf({ catalog }: Wiki, target: Target): string[] {
  if ("run" in target) return [...catalog.conversationsIn(target.run)];
  // A critique quotes its page, so it goes with any conversation that fed the page.
  const fed = catalog.summaries().flatMap((one) => (one.conversationId === target.conversationId ? one.pageIds : []));
  return [...new Set([target.conversationId, ...fed.flatMap((id) => catalog.conversationsOf(id).filter(isCritique))])];
}

interface Plan {
  changes: Changeset;
  notes: NoteWrite[];
  removed: Map<SourceRecord, Checkpoint[]>;
  reversal: Reversal;
}

async function plan(wiki: Wiki, target: Target): Promise<Plan> {
  const changes = new Changeset(wiki);
  const removed: Plan["removed"] = new Map();
  const conversations = [];
  for (const id of conversationsOf(wiki, target)) {
    const known = await wiki.record(id);
    if (!known) throw unknownConversation(wiki, id);
    const record = await changes.record(known);
    const isAlongside = "conversationId" in target && id !== target.conversationId;
    if (!isAlongside) conversations.push({ id, title: record.title });
    const going = record.checkpoints.filter(({ run }) => !("run" in target) || run === target.run);
    await retire(changes, going, "undo");
    record.checkpoints = record.checkpoints.filter((checkpoint) => !going.includes(checkpoint));
    removed.set(record, going);
    if ("run" in target)
      await reinstate(
        changes,
        record.checkpoints.filter(({ retiredBy }) => retiredBy === target.run),
      );
    else if (!isAlongside)
      Object.assign(record, { never: true, title: "", url: null, adopted: [], adoptedDigest: undefined });
    const items = new Set(activeCheckpoints(record).flatMap(({ deltas }) => deltas.map(itemIdOf)));
    record.marks = record.marks.filter((mark) => items.has(itemIdOf(mark)));
  }

  const notes = await noteWrites(changes);
  const paths = (wanted: (write: NoteWrite, isPage: boolean) => boolean): string[] =>
    notes
      .filter((write) => wanted(write, changes.pages.has(write.path)))
      .map(({ path }) => path)
      .sort();
  const edits = [...changes.pages.values()].flatMap((page) => page.edits);
  const headings = new Set([...removed.values()].flat().flatMap(({ pages }) => pages.flatMap((page) => page.headings)));
  const reversal = {
    conversations,
    blocks_removed: edits.filter((edit) => edit.op === "remove" && !headings.has(edit.hash)).length,
    pages_changed: paths(({ after }, isPage) => isPage && after !== null),
    pages_trashed: paths(({ after }, isPage) => isPage && after === null),
    source_notes_trashed: paths(({ after }, isPage) => !isPage && after === null),
  };
  return { changes, notes, removed, reversal };
}

/** Writes nothing. */
export async function previewTakeBack(wiki: Wiki, target: Target): Promise<Reversal> {
  await wiki.refresh();
  return (await plan(wiki, target)).reversal;
}

/** Undoes a run or withdraws a conversation, without a model, in a commit of its own. */
export function takeBack(wiki: Wiki, target: Target, controls: Controls): Promise<Reversal> {
  return withSession(wiki, controls, async (session) => {
    const { changes, notes, removed, reversal } = await plan(wiki, target);
    const files = await ledgerWrites(session, removed.keys());
    const logs: Files = [];
    for (const [record, checkpoints] of removed) {
      for (const { number } of checkpoints) files.push([recordPath(record.conversationId, number), null]);
      logs.push(...(await cursorWrites(wiki, record, checkpoints.at(-1), changes.time)));
    }
    await dequeue(wiki, target, new Set(reversal.conversations.map(({ id }) => id)));
    if ("conversationId" in target) {
      for (const { conversationId } of removed.keys()) logs.push(...(await sessionLogRemovals(wiki, conversationId)));
      files.push(...(await staleSnapshotRemovals(wiki)));
      await forget(wiki, target.conversationId);
    }

    const name = "run" in target ? `undo run:${target.run}` : `withdraw conversation:${target.conversationId}`;
    const message = `[InsightMesh ${name}] ${plural(reversal.pages_changed.length, "page")} changed, ${reversal.pages_trashed.length} removed`;
    await transact(session, { notes, commit: { message, time: changes.time, files }, logs });
    await writeIndex(session);
    await wiki.saveCatalog();
    if ("conversationId" in target) await warnOfRemains(session, [...removed.values()].flat());
    return reversal;
  });
}

/** The cursor goes back with the record. Only the checkpoint records know of one that `--logs` put elsewhere. */
async function cursorWrites(
  wiki: Wiki,
  record: SourceRecord,
  undone: Checkpoint | undefined,
  time: string,
): Promise<Files> {
  const { store, historyFolder, logsFolder } = wiki;
  const records = await readRecords(store, historyFolder, record.conversationId);
  const linked = records.map(({ links }) => links.cursor);
  const recorded = records.find(({ checkpoint_number }) => checkpoint_number === undone?.number);
  const exportPath = recorded?.conversation.export_path ?? undone?.source ?? "";
  const writes: Files = [];
  for (const path of new Set([`${logsFolder}/${record.cursor}`, ...linked])) {
    if (path.endsWith(`/${record.cursor}`) && (await store.stat(path)))
      writes.push([path, cursorText(record, exportPath, time)]);
  }
  return writes;
}

/** What was taken back must not return with "Resume import". */
async function dequeue(wiki: Wiki, target: Target, ids: Set<string>): Promise<void> {
  for (const queue of await Queue.pending(wiki)) {
    const affected = queue.entries.filter(({ id }) => ids.has(id));
    const isUndone = "run" in target && queue.run === target.run;
    if (isUndone || (affected.length > 0 && affected.length === queue.entries.length)) {
      await queue.discard();
      continue;
    }
    // A planned wave holds the pages as they were, and would send what was taken back to the model.
    const blocks = (await storedWave(wiki, queue))?.pages.flatMap((page) => page.blocks) ?? [];
    const showsThem = blocks.some(({ conversationIds }) => conversationIds.some((id) => ids.has(id)));
    if (affected.length > 0 || showsThem) await wiki.store.remove(await wavePath(queue));
    for (const { id } of affected) await queue.drop(id);
  }
}
