// What withdrawing a conversation takes beyond undoing it: every other copy of its words.
import { UserError } from "../errors";
import { readRecords, SNAPSHOTS, snapshotPath } from "../history/checkpoint-record";
import { forgetReplies } from "../model/replies";
import { foldName } from "../text/file-name";
import { plural } from "../text/plural";
import { cacheFolder } from "../wiki/note-cache";
import { readEach } from "../wiki/read-each";
import type { Checkpoint } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import type { Files } from "./commits";
import type { Session } from "./session";
import { sessionLogMark } from "./session-log";

const MOST_NAMED = 10;

/** Why a conversation without a record cannot be withdrawn. */
export function unknownConversation({ catalog }: Wiki, id: string): UserError {
  const page = catalog.pages().find(({ conversationIds }) => conversationIds.includes(id));
  return new UserError(
    page
      ? `The conversation "${id}" has no source note: the Python program imported it, or the note was deleted. ` +
          `Its text counts as yours, so remove it by hand, starting with ${page.path}.`
      : `No conversation with the id "${id}" has a source note here. The id is in that note's properties.`,
  );
}

/** Removes its stored replies, and the caches of the search and the ledger. */
export async function forget({ store, logsFolder }: Wiki, conversationId: string): Promise<void> {
  await forgetReplies(store, logsFolder, conversationId);
  await store.remove(cacheFolder(logsFolder));
}

/** Only its checkpoint records know of those that `--logs` put elsewhere. */
export async function sessionLogRemovals(wiki: Wiki, conversationId: string): Promise<Files> {
  const { store, historyFolder, logsFolder } = wiki;
  const here = (await store.list(logsFolder)).files.map((name) => `${logsFolder}/${name}`);
  const linked = (await readRecords(store, historyFolder, conversationId)).map(({ links }) => links.session_log);
  const mark = sessionLogMark(conversationId);
  return [...here, ...linked].filter((path) => path.includes(mark)).map((path) => [path, null]);
}

/** The snapshots of pages that were renamed or deleted, which no change to a page would ever replace. */
export async function staleSnapshotRemovals({ store, catalog, historyFolder }: Wiki): Promise<Files> {
  const current = new Set(catalog.entries.map(({ path }) => foldName(snapshotPath(path))));
  const { files } = await store.list(`${historyFolder}/${SNAPSHOTS}`);
  return files
    .map(snapshotPath)
    .filter((path) => !current.has(foldName(path)))
    .map((path) => [path, null]);
}

/** What the user edited, moved or copied is theirs and stays. They are told where. */
export async function warnOfRemains({ wiki, warn }: Session, checkpoints: Checkpoint[]): Promise<void> {
  const anchors = new Set(checkpoints.flatMap(({ exchanges }) => exchanges.map(({ anchor }) => anchor)));
  const paths: string[] = [];
  await readEach(wiki.store, wiki.catalog.paths, (path, text) => {
    if ([...text.matchAll(/\^(\w+)/g)].some(([, anchor = ""]) => anchors.has(anchor))) paths.push(path);
  });
  if (paths.length === 0) return;
  const named = paths.slice(0, MOST_NAMED).join(", ");
  warn(
    `Text that you edited, moved or copied stays, and still cites it, in ${plural(paths.length, "note")}: ${named}.`,
  );
}
