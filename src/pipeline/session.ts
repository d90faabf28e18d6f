import { cancelled, messageOf, UserError } from "../errors";
import { Repository } from "../history/repository";
import type { Wiki } from "../wiki/wiki";
import { closeJournal, finishJournal, hasJournal, writeIndex } from "./journal";
import { Lock, type LockOwner } from "./lock";
import { payAllLinks, readOwedLinks, type OwedLinks } from "./owed-links";

const GITIGNORE = ".history/\n.logs/\n";

/** What a host passes to anything that changes the wiki. */
export interface Controls {
  signal?: AbortSignal;
  onWarning?: (message: string) => void;
  owner?: LockOwner;
}

/** The right to change the wiki. Only one exists for a vault at a time. */
export class Session {
  owedLinks: OwedLinks = new Map();
  private opened: { folder: string; repository: Repository } | undefined;

  constructor(
    readonly wiki: Wiki,
    readonly lock: Lock,
    readonly warn: (message: string) => void,
  ) {}

  /** Follows the wiki's folder. */
  get repository(): Repository {
    const folder = this.wiki.historyFolder;
    if (this.opened?.folder !== folder)
      this.opened = {
        folder,
        repository: new Repository(this.wiki.store, folder, (problem) => this.warn(`[provenance] ${problem}`)),
      };
    return this.opened.repository;
  }
}

/** A session can make several commits, and each would repeat the same warning. */
function once(warn: Controls["onWarning"]): Session["warn"] {
  const said = new Set<string>();
  return (message) => {
    if (!said.has(message)) warn?.(message);
    said.add(message);
  };
}

async function finishEarlierWork(session: Session, signal?: AbortSignal): Promise<void> {
  const wasCutShort = await finishJournal(session);
  session.owedLinks = await readOwedLinks(session.wiki);
  if (!wasCutShort && session.owedLinks.size === 0) return;
  const isPaid = await payAllLinks(session, signal);
  await writeIndex(session);
  await closeJournal(session.wiki);
  if (!isPaid) throw cancelled();
}

/** Takes the lock, finishes whatever an earlier run left half written, and then does the job. */
export async function withSession<T>(
  wiki: Wiki,
  controls: Controls,
  job: (session: Session) => Promise<T>,
): Promise<T> {
  let lock: Lock | undefined;
  try {
    lock = await Lock.acquire(wiki, controls.owner, controls.signal);
    const session = new Session(wiki, lock, once(controls.onWarning));
    await wiki.refresh();
    const ignored = (await wiki.store.read(`${wiki.root}/.gitignore`)) ?? "";
    if (ignored !== GITIGNORE && GITIGNORE.startsWith(ignored))
      await wiki.store.write(`${wiki.root}/.gitignore`, GITIGNORE);
    await finishEarlierWork(session, controls.signal);
    const result = await job(session);
    await closeJournal(wiki);
    await session.repository.compact(controls.signal);
    return result;
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (controls.signal?.aborted) throw cancelled();
    const advice = "If the disk is full or the folder read-only, mend that and try again: finished work is kept.";
    throw new UserError(`The vault could not be changed (${messageOf(error)}). ${advice}`);
  } finally {
    await lock?.release();
  }
}

/** Call before reading progress: a run that was cut short may have left torn files or owed links. Writes nothing otherwise. */
export async function recover(wiki: Wiki, controls: Controls): Promise<void> {
  const isUnfinished = (await hasJournal(wiki)) || (await readOwedLinks(wiki)).size > 0;
  if (isUnfinished) await withSession(wiki, controls, () => wiki.refresh());
}
