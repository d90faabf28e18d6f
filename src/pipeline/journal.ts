import * as z from "zod";
import { breathe } from "../breathe";
import { UserError } from "../errors";
import { snapshotPath } from "../history/checkpoint-record";
import { parseJson } from "../text/json";
import { stemOf } from "../text/paths";
import { indexWrites } from "../wiki/index-notes";
import { retarget } from "../wiki/links";
import { noteWriteSchema, type NoteWrite } from "../wiki/note-change";
import type { Wiki } from "../wiki/wiki";
import { commitOrKeep, commitSchema, commitUserVersions, filesSchema, type Files } from "./commits";
import type { Session } from "./session";
import { placeOf, writeNote } from "./write-note";

const journalSchema = z.object({
  version: z.literal(1),
  /** Where the wiki was. */
  root: z.string(),
  notes: z.array(noteWriteSchema),
  commit: commitSchema.nullable(),
  /** Cursors and logs. They go last, so a crash never leaves one ahead of the notes. */
  logs: filesSchema,
});
type Journal = z.infer<typeof journalSchema>;

const journalPath = (wiki: Wiki): string => `${wiki.logsFolder}/journal.json`;
const pagesOf = (notes: NoteWrite[]): NoteWrite[] => notes.filter(({ change }) => change?.kind === "page");

/**
 * The one way in which the wiki changes. The intended writes are stored before the first of them is made,
 * so the next session finishes what a crash cut short. Pages are added to the commit as snapshots.
 */
export async function transact(
  session: Session,
  { notes = [], commit = null, logs = [] }: Partial<Pick<Journal, "notes" | "commit" | "logs">>,
): Promise<void> {
  const { wiki } = session;
  await session.lock.confirm();
  if (commit) await commitUserVersions(session, pagesOf(notes), commit.time);
  const journal: Journal = { version: 1, root: wiki.root, notes, commit, logs };
  await wiki.store.write(journalPath(wiki), JSON.stringify(journal));
  await carryOut(session, journal, false);
}

export async function hasJournal(wiki: Wiki): Promise<boolean> {
  return (await wiki.store.stat(journalPath(wiki))) !== null;
}

/** True when there was one. */
export async function finishJournal(session: Session): Promise<boolean> {
  const { wiki } = session;
  const text = await wiki.store.read(journalPath(wiki));
  if (text === null) return false;
  const journal = parseJson(journalSchema, text);
  if (journal) await carryOut(session, followMoves(wiki, journal), true);
  else if (parseJson(z.unknown(), text))
    throw new UserError("A newer InsightMesh left a run unfinished. Update it here.");
  // The journal itself is torn, so none of its writes had begun.
  else await wiki.store.remove(journalPath(wiki));
  await wiki.refresh();
  return true;
}

export async function writeIndex(session: Session): Promise<void> {
  await session.wiki.refresh();
  const notes = await indexWrites(session.wiki);
  if (notes.length > 0) await transact(session, { notes });
}

async function carryOut(session: Session, { root, notes, commit, logs }: Journal, mayBeTorn: boolean): Promise<void> {
  const { wiki, lock } = session;
  const present = async (path: string): Promise<string> => {
    await breathe();
    await lock.confirm();
    await wiki.followLogs();
    return path.startsWith(`${root}/`) ? wiki.root + path.slice(root.length) : path;
  };
  for (const write of notes) await writeNote(wiki, { ...write, path: await present(write.path) }, mayBeTorn);
  if (commit) {
    await present(root);
    const snapshots = pagesOf(notes).map(({ path, after }): Files[number] => [snapshotPath(path), after]);
    await commitOrKeep(session, { ...commit, files: [...snapshots, ...commit.files] });
  }
  for (const [original, text] of logs) {
    const path = await present(original);
    await (text === null ? wiki.store.remove(path) : wiki.store.write(path, text));
  }
  await wiki.store.remove(journalPath(wiki));
}

/** Between a crash and the next start the user may rename notes that the remaining writes link to. */
function followMoves(wiki: Wiki, journal: Journal): Journal {
  const targets = new Map<string, string>();
  for (const write of journal.notes) {
    const path = placeOf(wiki, write);
    if (path === write.path) continue;
    for (const old of [stemOf(write.path), write.path.replace(/\.md$/, "")])
      targets.set(old, wiki.catalog.targetOf(path));
  }
  const relink = (text: string): string => retarget(text, (target) => targets.get(target));
  const notes = journal.notes.map((write) => ({
    ...write,
    after: write.after && relink(write.after),
    change: JSON.parse(relink(JSON.stringify(write.change))) as NoteWrite["change"],
  }));
  return { ...journal, notes };
}
