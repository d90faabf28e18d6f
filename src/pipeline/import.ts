import { reviewersOf } from "../agents/engine";
import { cancelled, RunStopped } from "../errors";
import type { Conversation } from "../exports/conversation";
import type { RunLog } from "../history/run-log";
import { Ledgers } from "../wiki/ledgers";
import { WikiSearch } from "../wiki/search/search";
import { processedAnchors } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import { didNothing } from "./describe";
import { engineFor, modelClient, type ModelSettings } from "./engines";
import { writeIndex } from "./journal";
import { payAllLinks } from "./owed-links";
import { Queue, type Entry, type RunOptions } from "./queue";
import { reviewImport } from "./review/after-import";
import { Run } from "./run";
import { RunningLog } from "./running-log";
import type { Selection } from "./selection";
import { withSession, type Controls, type Session } from "./session";
import { Tally, type ImportControls } from "./tally";

/** What a run cannot change halfway. */
const wayOf = (options: RunOptions): string => [options.batchApi, ...reviewersOf(options)].join();

/** True when a request is for the rest of an earlier run that has its key. */
function goesOnWith(queue: Queue, { options, entries }: Selection): boolean {
  if (wayOf(queue.options) !== wayOf(options)) return false;
  // Reprocessing selects every conversation from its start, also those that the run has finished.
  if (options.reprocess) return !queue.ended || Boolean(options.retry);
  const queued = new Set(queue.entries.map(({ id }) => id));
  return !queue.ended && (options.maxExchanges !== undefined || entries.every(({ id }) => queued.has(id)));
}

/** After a run of this size, the next search or look at the ledger would have too much to catch up with. */
const EXCHANGES_WORTH_INDEXING = 1000;

/**
 * Imports a selection. `conversations` gives the same ones again, to be copied into the queue.
 * When the same import was cut short before, that run is finished instead.
 */
export async function importSelection(
  wiki: Wiki,
  selection: Selection,
  conversations: AsyncIterable<Conversation> | Iterable<Conversation>,
  controls: ImportControls,
): Promise<RunLog> {
  const { key, options, entries, refused } = selection;
  const tally = new Tally(controls, options, entries);
  if (selection.twins) tally.controls.onWarning?.(selection.twins);
  const waitingIn = (queue: Queue | null): Entry[] =>
    queue?.entries.filter(({ id }) => !refused.some((one) => one.id === id)) ?? [];
  const earlier = await Queue.open(wiki, key);
  if (entries.length === 0 && (!earlier || (earlier.ended && waitingIn(earlier).length === 0))) return tally.log("");

  return withSession(wiki, tally.controls, async (session) => {
    await Queue.sweep(wiki);
    const unfinished = await Queue.open(wiki, key);
    if (unfinished && goesOnWith(unfinished, selection)) {
      const log = await runQueue(session, unfinished, waitingIn(unfinished), tally);
      // A run that was cut short after its last exchange is no answer to a request for the next ones.
      if (!didNothing(log) || entries.length === 0 || options.reprocess) return log;
      tally.watch(undefined, undefined, entries);
    } else await unfinished?.discard();
    tally.jobs.begin("copying", entries.length);
    const queue = await Queue.create(wiki, selection, conversations, () => tally.jobs.tick());
    return runQueue(session, queue, queue.entries, tally);
  });
}

/** Goes on with a run from `Queue.pending`, and tries its failed conversations again. */
export function resumeImport(wiki: Wiki, { key, options, entries }: Queue, controls: ImportControls): Promise<RunLog> {
  const tally = new Tally(controls, options, entries);
  return withSession(wiki, tally.controls, async (session) => {
    const queue = await Queue.open(wiki, key);
    if (!queue) return tally.log("");
    return runQueue(session, queue, queue.entries, tally);
  });
}

/** Gives up what is left of a run. Its finished work stays. */
export function discardImport(wiki: Wiki, queue: Queue, controls: Controls, settings: ModelSettings): Promise<void> {
  return withSession(wiki, controls, async (session) => {
    if (queue.options.batchApi)
      await modelClient(wiki, settings, { onNotice: session.warn }).cancelBatches(queue.entries.map(({ id }) => id));
    await queue.discard();
    await writeIndex(session);
  });
}

async function runQueue(session: Session, queue: Queue, entries: Entry[], tally: Tally): Promise<RunLog> {
  const { wiki } = session;
  const { signal, settings } = tally.controls;
  const { engine, client } = engineFor(wiki, queue, settings, { signal, onNotice: (notice) => tally.report(notice) });
  const run = new Run(session, queue, engine, tally.jobs, entries);
  tally.watch(run, client, entries);
  if (queue.ended) await queue.setEnded(false);

  const running = new RunningLog(wiki, tally, queue.run);
  let stop: RunStopped | undefined;
  try {
    await running.during(async () => {
      await run.toEnd(() => running.update());
      if (client) await reviewImport(session, queue, client, tally);
    });
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
    stop = error;
    // As in the reference. In a run of many, a fault that hits every call is no conversation's failure.
    const [only, ...others] = entries;
    if (stop.reason === "fault" && only && others.length === 0 && run.waiting.has(only.id))
      tally.jobs.failures.set(only.id, stop.message);
    await run.dropFailed();
  }
  if (!(await payAllLinks(session, signal))) stop ??= cancelled();
  await writeIndex(session);
  await wiki.saveCatalog();
  const log = tally.log(queue.run, stop);
  await running.write(log);
  if (stop) return log;

  await (log.failures.length > 0 ? queue.setEnded(true) : queue.discard());
  await discardOvertaken(wiki);
  if (log.exchanges_processed >= EXCHANGES_WORTH_INDEXING) {
    await (await WikiSearch.of(wiki)).saveCache();
    await new Ledgers(wiki).saveCache();
  }
  return log;
}

/** A run that was given up for another selection is not offered again once that one has done its work. */
async function discardOvertaken(wiki: Wiki): Promise<void> {
  for (const queue of await Queue.pending(wiki)) {
    const done = await Promise.all(
      queue.entries.map(async ({ id, until }) => {
        const record = await wiki.record(id);
        return record !== null && processedAnchors(record).length >= until;
      }),
    );
    if (!queue.options.reprocess && done.length > 0 && done.every(Boolean)) await queue.discard();
  }
}
