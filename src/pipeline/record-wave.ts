import { Editor, type DraftedPage, type OpenCheckpoint } from "../agents/editor/editor";
import { breathe } from "../breathe";
import { commitMessage, recordNumbers, recordPath, type CheckpointRecord } from "../history/checkpoint-record";
import { deltaSchema } from "../ledger/delta";
import { dayOf } from "../text/dates";
import { prettyJson } from "../text/json";
import { fileNameOf } from "../text/paths";
import { Changeset } from "../wiki/changeset";
import { noteWrites } from "../wiki/note-writes";
import { activeCheckpoints, type Checkpoint, type SourceRecord } from "../wiki/source-record";
import { curatedAnchors, retire } from "../wiki/take-back";
import type { Files } from "./commits";
import { cursorText } from "./cursors";
import { describeCheckpoint } from "./describe-checkpoint";
import { transact } from "./journal";
import { ledgerWrites } from "./ledger-files";
import { payLinks } from "./owed-links";
import type { Chat, Entry, RunOptions } from "./queue";
import type { Session } from "./session";
import { failedSessionLog, sessionId, sessionLog, type Seconds } from "./session-log";
import type { Slice } from "./wave";

export interface RunFacts {
  run: string;
  options: Pick<RunOptions, "engine" | "exportPath" | "logs">;
}

export interface Source {
  entry: Pick<Entry, "cursorName" | "adopted" | "lastCheckpoint"> & Partial<Pick<Entry, "digest">>;
  chat: Chat;
}

/** A slice that is ready to become a checkpoint. */
export interface Finished extends Source {
  slice: Slice;
  /** For sources on the web: the address of each exchange in the slice. */
  urls?: (string | undefined)[];
}

/** The conversation's record, which takes over from its cursor if it has none yet. */
async function recordFor(changes: Changeset, { entry, chat }: Source): Promise<SourceRecord> {
  const { id: conversationId, title, provider, url, created } = chat;
  const record = await changes.record({ conversationId, title, provider, url, created });
  if (record.checkpoints.length === 0 && record.adopted.length === 0 && entry.adopted > 0)
    Object.assign(record, { adopted: chat.anchors.slice(0, entry.adopted), adoptedDigest: entry.digest });
  record.lastCheckpoint = Math.max(record.lastCheckpoint, entry.lastCheckpoint);
  record.cursor = entry.cursorName;
  // The record of a conversation that was private has no title or link.
  if (!record.title) Object.assign(record, { title, url });
  return record;
}

async function openCheckpoint(
  changes: Changeset,
  { run, options }: RunFacts,
  finished: Finished,
): Promise<OpenCheckpoint> {
  const { wiki, time } = changes;
  const { chat, slice } = finished;
  const record = await recordFor(changes, finished);
  // Looked up again, as the user may have worked on the pages while the drafts were being made.
  const curated = await curatedAnchors(wiki, chat.id, slice.restarts);
  if (slice.restarts) {
    // The user's marks name items that are about to go. They retire with those, and come back with them on undo.
    activeCheckpoints(record)
      .at(-1)
      ?.deltas.push(...record.marks);
    await retire(changes, activeCheckpoints(record), run, curated);
    Object.assign(record, { never: false, marks: [] });
  }
  const onDisk = await recordNumbers(wiki.store, wiki.historyFolder, chat.id).catch(() => []);
  record.lastCheckpoint = Math.max(record.lastCheckpoint, onDisk.at(-1) ?? 0) + 1;
  const exchanges = chat.exchanges.slice(slice.from, slice.until);
  const checkpoint: Checkpoint = {
    number: record.lastCheckpoint,
    run,
    at: time,
    engine: options.engine,
    // Notes are synced and published, so the folder stays in the hidden files.
    source: fileNameOf(options.exportPath),
    from: slice.from,
    of: chat.exchanges.length,
    exchanges: exchanges.map((exchange, offset) => ({
      anchor: chat.anchors[slice.from + offset] ?? "",
      day: dayOf(exchange.time ?? chat.created),
      unanswered: exchange.assistant ? undefined : true,
      url: finished.urls?.[offset],
    })),
    chars: exchanges.reduce((total, { user, assistant }) => total + user.length + assistant.length, 0),
    pages: [],
    deltas: slice.deltas.map((delta) => deltaSchema.parse({ ...delta, timestamp: delta.timestamp || time })),
  };
  record.checkpoints.push(checkpoint);
  const from = changes.chats.get(chat.id)?.from ?? slice.from;
  changes.chats.set(chat.id, { exchanges: chat.exchanges.slice(0, slice.until), anchors: chat.anchors, from });
  return { record, checkpoint, curated };
}

/**
 * The last two steps, for as many of a wave's slices as go into one commit: the Editor applies what the drafts
 * say of them, and it is all written.
 */
export async function recordWave(
  session: Session,
  facts: RunFacts,
  slices: Finished[],
  drafts: DraftedPage[],
  seconds: Omit<Seconds, "editor">,
  linksCanWait = false,
): Promise<CheckpointRecord[]> {
  const { wiki } = session;
  const { exportPath, logs: logsFolder = wiki.logsFolder } = facts.options;
  const started = performance.now();
  const changes = new Changeset(wiki);
  const opened = [];
  for (const finished of slices) {
    opened.push({ finished, ...(await openCheckpoint(changes, facts, finished)) });
    await breathe();
  }
  const outcomes = await new Editor(changes, opened, session.warn).edit(drafts);
  const linkedNow = [...changes.pages.values()].filter(({ edits }) => !linksCanWait || edits.length > 0);
  const logs = await payLinks(
    session,
    changes,
    linkedNow.map(({ id }) => id),
  );
  const notes = await noteWrites(changes);
  const timing = { ...seconds, editor: (performance.now() - started) / 1000 };

  const records: CheckpointRecord[] = [];
  const messages: string[] = [];
  const files: Files = await ledgerWrites(session, changes.records.values());
  for (const { finished, record, checkpoint } of opened) {
    const id = sessionId(changes.time, record.conversationId, checkpoint.number, exportPath);
    const links = { session_log: `${logsFolder}/${id}.json`, cursor: `${logsFolder}/${finished.entry.cursorName}` };
    const own = outcomes.filter((outcome) => outcome.checkpoint === checkpoint);
    const described = await describeCheckpoint(finished, checkpoint, own, exportPath, links, notes);
    records.push(described);
    messages.push(commitMessage(record.conversationId, described));
    files.push([recordPath(record.conversationId, checkpoint.number), prettyJson(described)]);
    logs.push(
      [links.session_log, sessionLog(id, described, own, timing)],
      [links.cursor, cursorText(record, exportPath, changes.time)],
    );
    await breathe();
  }
  await transact(session, { notes, commit: { message: messages.join("\n\n"), time: changes.time, files }, logs });
  return records;
}

/** Marks conversations as failed, where they stand. A failure never rewinds finished checkpoints. */
export async function recordFailures(
  session: Session,
  { options }: RunFacts,
  failed: (Source & { message: string })[],
): Promise<void> {
  const { exportPath, logs: logsFolder = session.wiki.logsFolder } = options;
  const reading = new Changeset(session.wiki);
  const logs: Files = [];
  for (const source of failed) {
    const { chat, entry, message } = source;
    const record = await recordFor(reading, source);
    const id = sessionId(reading.time, chat.id, record.lastCheckpoint + 1, exportPath);
    logs.push([
      `${logsFolder}/${id}.json`,
      failedSessionLog(id, reading.time, exportPath, chat.exchanges.length, message),
    ]);
    logs.push([`${logsFolder}/${entry.cursorName}`, cursorText(record, exportPath, reading.time, message)]);
  }
  if (logs.length > 0) await transact(session, { logs });
}
