import * as z from "zod";
import { breathe } from "../breathe";
import { UserError } from "../errors";
import { snapshotPath } from "../history/checkpoint-record";
import { packed } from "../packed";
import { sideBySide } from "../side-by-side";
import { parseJson } from "../text/json";
import { stemOf } from "../text/paths";
import { indexWrites } from "../wiki/index-notes";
import { retarget } from "../wiki/links";
import { noteWriteSchema, type NoteWrite } from "../wiki/note-change";
import type { Wiki } from "../wiki/wiki";
import { commitOrKeep, commitSchema, commitUserVersions, filesSchema, type Files } from "./commits";
import type { Session } from "./session";
import { placeOf, writeNote } from "./write-note";

const VERSION = 2;

const journalSchema = z.object({
  version: z.literal([1, VERSION]),
  /** Where the wiki was. */
  root: z.string(),
  /** How many further files the writes are stored in. */
  parts: z.number(),
  commit: commitSchema.nullable(),
  /** Cursors and logs. They go last, so a crash never leaves one ahead of the notes. */
  logs: filesSchema,
});
type Journal = Omit<z.infer<typeof journalSchema>, "parts"> & { notes: NoteWrite[] };

const notesSchema = z.array(noteWriteSchema);
/** In version 1 a part is a list of notes, and the commit's files and the logs are in the journal's own file. */
const partSchema = z.union([
  z.object({ notes: notesSchema.default([]), files: filesSchema.default([]), logs: filesSchema.default([]) }),
  notesSchema.transform((notes) => ({ notes, files: [], logs: [] })),
]);

/** A large wave's writes in one file would hold up the interface while it is made. */
const PART_CHARS = 200_000;

const journalPath = (wiki: Wiki): string => `${wiki.logsFolder}/journal.json`;
const partsFolder = (wiki: Wiki): string => `${wiki.logsFolder}/journal`;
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
  const journal: Journal = { version: VERSION, root: wiki.root, notes, commit, logs };
  await saveJournal(wiki, journal);
  await carryOut(session, journal, false);
}

/** The journal counts only once its own file, which goes last, is whole. */
async function saveJournal(wiki: Wiki, { notes, commit, logs, ...rest }: Journal): Promise<void> {
  const noteSize = ({ before, after }: NoteWrite): number => (before?.length ?? 0) + (after?.length ?? 0);
  const fileSize = ([, text]: Files[number]): number => text?.length ?? 0;
  const parts = [
    ...packed(notes, noteSize, PART_CHARS).map((notes) => ({ notes })),
    ...packed(commit?.files ?? [], fileSize, PART_CHARS).map((files) => ({ files })),
    ...packed(logs, fileSize, PART_CHARS).map((logs) => ({ logs })),
  ];
  await sideBySide(parts.entries(), ([number, part]) =>
    wiki.store.write(`${partsFolder(wiki)}/${number}.json`, JSON.stringify(part)),
  );
  const head = { ...rest, commit: commit && { ...commit, files: [] }, logs: [], parts: parts.length };
  await wiki.store.write(journalPath(wiki), JSON.stringify(head));
}

/** Null when it is gone, or torn, which means that none of its writes had begun. */
async function loadJournal(wiki: Wiki): Promise<Journal | null> {
  const text = await wiki.store.read(journalPath(wiki));
  if (parseJson(z.object({ version: z.number().gt(VERSION) }), text))
    throw new UserError("A newer InsightMesh left a run unfinished. Update it here.");
  const journal = parseJson(journalSchema, text);
  if (!journal) return null;
  const notes: NoteWrite[] = [];
  for (let number = 0; number < journal.parts; number++) {
    const part = parseJson(partSchema, await wiki.store.read(`${partsFolder(wiki)}/${number}.json`));
    if (!part) return null;
    notes.push(...part.notes);
    journal.commit?.files.push(...part.files);
    journal.logs.push(...part.logs);
    await breathe();
  }
  return { ...journal, notes };
}

/** The parts outlive the journal until its session ends, so that a crash before the index is written is noticed too. */
export function closeJournal(wiki: Wiki): Promise<void> {
  return wiki.store.remove(partsFolder(wiki));
}

export async function hasJournal(wiki: Wiki): Promise<boolean> {
  return ((await wiki.store.stat(partsFolder(wiki))) ?? (await wiki.store.stat(journalPath(wiki)))) !== null;
}

/** True when there was one. */
export async function finishJournal(session: Session): Promise<boolean> {
  const { wiki } = session;
  if (!(await hasJournal(wiki))) return false;
  const journal = await loadJournal(wiki);
  await (journal ? carryOut(session, await followMoves(wiki, journal), true) : wiki.store.remove(journalPath(wiki)));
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
    await lock.confirm();
    await wiki.followLogs();
    return path.startsWith(`${root}/`) ? wiki.root + path.slice(root.length) : path;
  };
  for (const stage of stagesOf(notes))
    await sideBySide(stage, async (write) => writeNote(wiki, { ...write, path: await present(write.path) }, mayBeTorn));
  if (commit) {
    await present(root);
    const snapshots = pagesOf(notes).map(({ path, after }): Files[number] => [snapshotPath(path), after]);
    await commitOrKeep(session, { ...commit, files: [...snapshots, ...commit.files] });
  }
  await sideBySide(new Map(logs), async ([original, text]) => {
    const path = await present(original);
    await (text === null ? wiki.store.remove(path) : wiki.store.write(path, text));
  });
  await wiki.store.remove(journalPath(wiki));
}

/**
 * Order matters between writes of different sorts: a source note goes before its pages, a pointer after the trash.
 * Twins take turns too, because the write for one that has gone is made to the other.
 */
function stagesOf(notes: NoteWrite[]): NoteWrite[][] {
  const stages: { sort: string; ids: Set<string>; writes: NoteWrite[] }[] = [];
  for (const write of notes) {
    const sort = `${write.change?.kind} ${write.after === null}`;
    let stage = stages.at(-1);
    if (stage?.sort !== sort || stage.ids.has(write.id)) stages.push((stage = { sort, ids: new Set(), writes: [] }));
    stage.writes.push(write);
    if (write.id) stage.ids.add(write.id);
  }
  return stages.map(({ writes }) => writes);
}

/** Between a crash and the next start the user may rename notes that the remaining writes link to. */
async function followMoves(wiki: Wiki, journal: Journal): Promise<Journal> {
  const targets = new Map<string, string>();
  for (const write of journal.notes) {
    const path = await placeOf(wiki, write, true);
    if (path === write.path) continue;
    for (const old of [stemOf(write.path), write.path.replace(/\.md$/, "")])
      targets.set(old, wiki.catalog.targetOf(path));
  }
  const relink = (text: string): string => retarget(text, (target) => targets.get(target));
  const relinkStrings = (_key: string, value: unknown): unknown => (typeof value === "string" ? relink(value) : value);
  const notes = journal.notes.map((write) => ({
    ...write,
    after: write.after && relink(write.after),
    change: JSON.parse(JSON.stringify(write.change), relinkStrings) as NoteWrite["change"],
  }));
  return { ...journal, notes };
}
