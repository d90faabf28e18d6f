import { overlapOf, type Overlap } from "../agents/claude/overlap";
import { UserError } from "../errors";
import type { Conversation } from "../exports/conversation";
import { shortId } from "../text/hash";
import { maskSecrets } from "../text/secrets";
import { plural } from "../text/plural";
import { processedAnchors } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import { twinWarning } from "./check/twins";
import { Cursors } from "./cursors";
import { Queue, type Entry, type RunOptions } from "./queue";
import { exchangesIn, slicesOf, type Range } from "./slices";
import { standingOf, type Standing } from "./standing";

export interface ImportOptions extends RunOptions {
  /** True when the user named these conversations, and false for "all". */
  named: boolean;
  resume?: boolean;
  retry?: boolean;
  forceResume?: boolean;
  maxExchanges?: number;
}

interface Refusal {
  id: string;
  title: string;
  error: UserError;
}

/** What an import of some conversations would do. Making one spends and writes nothing. */
export interface Selection {
  options: ImportOptions & { overlap: Overlap };
  /** The same request gives the same key, which is how it finds the queue of a run that was cut short. */
  key: string;
  /** Oldest first, each with something to process. */
  entries: (Entry & { slices: Range[] })[];
  refused: Refusal[];
  /** How many are marked never to be imported, and how many have nothing new. */
  excluded: number;
  finished: number;
  exchanges: number;
  /** A warning, when a sync has left twins among these conversations' notes. */
  twins: string | null;
}

/** Why a conversation may not be processed as asked, in the order of the reference. */
function refusalOf(title: string, standing: Standing, options: ImportOptions, isQueued: boolean): UserError | null {
  const { status, cursor, record, anchors, diverged, done } = standing;
  const refuse = (why: string, exitCode: 1 | 2 = 2): UserError => new UserError(`"${title}" ${why}`, exitCode);
  if (options.reprocess) return null;
  if (status === "never") return refuse("is marked never to be imported: --reprocess lifts that.");
  if (cursor instanceof UserError) return cursor;
  if (options.resume && !cursor && !record && !isQueued)
    return refuse("has no cursor to resume from: check the file and the conversation, or leave out --resume.");
  const isShorter = record !== null && status === "done" && processedAnchors(record).length > done;
  const isPastEnd = (cursor?.last_processed_exchange_index ?? -1) >= anchors.length && status !== "changed";
  if (!options.forceResume && (isShorter || isPastEnd))
    return refuse(
      `has ${plural(anchors.length, "exchange")}, so its cursor is out of bounds: import the newer export.`,
    );
  if (!options.forceResume && diverged) {
    return refuse(
      `has changed since it was imported (transcript hash mismatch): --force-resume continues from exchange ${done + 1}.`,
    );
  }
  if (cursor?.status === "failed" && status !== "done" && !options.retry)
    return refuse(`failed last time, so it needs --retry: ${cursor.last_error}`, 1);
  return null;
}

/** The cursor of a first checkpoint that failed says 1, though none was written. */
function lastCheckpointOf({ cursor, record, done }: Standing): number {
  const counted =
    cursor &&
    !(cursor instanceof UserError) &&
    (done > 0 || cursor.status !== "failed" || cursor.checkpoint_number > 1);
  return Math.max(record?.lastCheckpoint ?? 0, counted ? cursor.checkpoint_number : 0);
}

type Waiting = Selection["entries"][number];

function entryFor({ id, exchanges }: Conversation, title: string, standing: Standing, from: number): Waiting {
  const { cursor, record, cursorName, done } = standing;
  const covered = record || cursor instanceof UserError ? [] : (cursor?.topics_covered_digest ?? []);
  return {
    id,
    title,
    from,
    until: exchanges.length,
    slices: slicesOf(exchanges, from, exchanges.length),
    cursorName,
    adopted: record ? 0 : done,
    lastCheckpoint: lastCheckpointOf(standing),
    digest: covered.map(({ page_title, gist }) => ({ title: page_title, gist })),
  };
}

export async function selectConversations(
  wiki: Wiki,
  conversations: AsyncIterable<Conversation> | Iterable<Conversation>,
  options: ImportOptions,
): Promise<Selection> {
  const cursors = await Cursors.open(wiki, options.logs ?? wiki.logsFolder);
  const queued = new Set((await Queue.pending(wiki)).flatMap(({ entries }) => entries.map(({ id }) => id)));
  const { engine, reprocess, forceResume = false, maxExchanges } = options;
  const contents: string[] = [];
  const ids: string[] = [];
  const waiting: { entry: Waiting; order: string }[] = [];
  const left = { refused: [] as Refusal[], excluded: 0, finished: 0 };

  for await (const conversation of conversations) {
    const { id, exchanges, created } = conversation;
    const title = maskSecrets(conversation.title);
    const standing = await standingOf(wiki, cursors, conversation, options.exportPath);
    ids.push(id);
    contents.push(shortId(standing.anchors.join()));
    const error = refusalOf(title, standing, options, queued.has(id));
    const from = reprocess ? 0 : standing.done;
    if (standing.status === "never" && !options.named) left.excluded++;
    else if (error) left.refused.push({ id, title, error });
    else if (from === exchanges.length) left.finished++;
    else waiting.push({ entry: entryFor(conversation, title, standing, from), order: `${created ?? ""} ${id}` });
  }

  const oldestFirst = waiting.sort((a, b) => (a.order < b.order ? -1 : 1)).map(({ entry }) => entry);
  const entries = capped(oldestFirst, maxExchanges ?? Infinity);
  const key = shortId(engine, Number(reprocess), Number(forceResume), maxExchanges ?? 0, contents.sort().join());
  const overlap = overlapOf(entries, wiki.catalog.pages());
  return {
    options: { ...options, overlap },
    key,
    entries,
    ...left,
    exchanges: exchangesIn(entries),
    twins: twinWarning(wiki.catalog, ids),
  };
}

/** The first so many exchanges of all. */
function capped(entries: Waiting[], allowance: number): Waiting[] {
  return entries.flatMap((entry) => {
    const until = Math.min(entry.until, entry.from + allowance);
    allowance -= until - entry.from;
    return until > entry.from ? { ...entry, until, slices: shortened(entry.slices, until) } : [];
  });
}

function shortened(slices: Range[], end: number): Range[] {
  return slices
    .filter(({ from }) => from < end)
    .map(({ from, until, tokens }) => ({
      from,
      until: Math.min(until, end),
      tokens: (tokens * (Math.min(until, end) - from)) / (until - from),
    }));
}
