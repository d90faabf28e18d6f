import { breathe } from "../breathe";
import type { Changeset } from "./changeset";
import { linksIn, nameKey } from "./links";
import { applyChange, type NoteChange, type NoteWrite } from "./note-change";
import type { Block } from "./page/blocks";
import type { OpenPage } from "./page/open-page";
import { emptySkippedNote, SKIPPED_ID, type SkippedChange } from "./skipped-note";
import { emptySourceNote, isUnedited, sourceNoteId, writeExchange } from "./source-note";
import { deltasOf, type SourceRecord } from "./source-record";

/** Stands in a footnote for the link to a source note that was withdrawn, when a block of the user's still cites it. */
export const WITHDRAWN = "A conversation that was withdrawn";

/** How a footnote that code wrote begins. One that the user wrote is left as it is. */
const OWN_LINK = /^\[\[[^\]|]*#\^\w+\|[^\]]*\]\](?=, )/;

/** A saved answer counts even if it fed no page: the user asked to keep it, and no export has it. */
export const holdsSomething = (record: SourceRecord): boolean =>
  record.checkpoints.some(({ pages }) => pages.length > 0 || record.provider === "ask") || deltasOf(record).length > 0;

/**
 * Puts each changed record where it belongs: in a source note, or else on the skipped list. A source note that
 * holds nothing any more goes to the trash, unless the user has written in it or a block of theirs cites it.
 */
export async function sourceWrites(
  changes: Changeset,
  sourcePaths: Map<string, string>,
  emptied: Set<OpenPage>,
): Promise<NoteWrite[]> {
  const { wiki } = changes;
  const writes: NoteWrite[] = [];
  const skipped: SkippedChange["records"] = [];
  const changed = async (id: string, path: string, empty: string, change: NoteChange): Promise<NoteWrite> => {
    const before = await wiki.store.read(path);
    return { id, path, before, after: applyChange(before ?? empty, change), change: before === null ? null : change };
  };

  const spent = [...changes.records.values()].filter((record) => !holdsSomething(record));
  const spentPaths = spent.flatMap(({ conversationId }) => wiki.sourceNotes(conversationId).map(({ path }) => path));
  const footnotes = await footnotesTo(changes, spentPaths, emptied);

  for (const [conversationId, record] of changes.records) {
    const id = sourceNoteId(conversationId);
    const existing = wiki.sourceNotes(conversationId).map(({ path }) => path);
    const paths = existing.length > 0 ? existing : [sourcePaths.get(conversationId) ?? []].flat();
    const withdrawn = record.never && record.checkpoints.length === 0;
    const citing = paths.flatMap((path) => footnotes.get(nameKey(path)) ?? []);
    let kept = false;

    const exchanges = paths.length > 0 ? await exchangesFor(changes, record, existing.length > 0) : [];
    for (const path of paths) {
      const write = await changed(id, path, emptySourceNote(record), { kind: "source", record, exchanges });
      const needed = holdsSomething(record) || citing.length > 0 || !isUnedited(write.before ?? "", conversationId);
      if (withdrawn) writes.push({ ...write, after: null, change: null });
      else writes.push(needed ? write : { ...write, after: null });
      kept ||= needed && !withdrawn;
      await breathe();
    }
    if (withdrawn) citing.forEach(markWithdrawn);

    const listed = !kept && (record.never || record.checkpoints.length > 0);
    const wasListed = wiki.catalog.recordHolders(conversationId).some(({ kind }) => kind === "skipped");
    if (listed || wasListed) skipped.push({ conversationId, record: listed ? record : null });
  }

  if (skipped.length > 0) {
    const paths = wiki.catalog.withId(SKIPPED_ID).map(({ path }) => path);
    for (const path of paths.length > 0 ? paths : [wiki.catalog.reservedPath(`${wiki.root}/Sources`, "Skipped")]) {
      writes.push(await changed(SKIPPED_ID, path, emptySkippedNote(), { kind: "skipped", records: skipped }));
    }
  }
  return writes.filter(({ before, after }) => before !== after);
}

async function exchangesFor(
  changes: Changeset,
  record: SourceRecord,
  noteExists: boolean,
): Promise<{ anchor: string; text: string }[]> {
  const { exchanges = [], anchors = [], from = 0 } = changes.chats.get(record.conversationId) ?? {};
  const written = [];
  for (const [index, exchange] of exchanges.entries()) {
    if (noteExists && index < from) continue;
    written.push(writeExchange(record, exchange, anchors[index] ?? ""));
    await breathe();
  }
  return written;
}

interface Citing {
  page: OpenPage;
  footnote: Block;
}

/** The footnotes that still lead to each of these source notes, by name key, whatever a formatter has labelled them. */
async function footnotesTo(
  changes: Changeset,
  paths: string[],
  emptied: Set<OpenPage>,
): Promise<Map<string, Citing[]>> {
  const citing = new Map(paths.map((path): [string, Citing[]] => [nameKey(path), []]));
  for (const page of await changes.pagesThatMayLinkTo(paths)) {
    if (emptied.has(page) || changes.discarded.has(page.path)) continue;
    for (const footnote of page.text.blocks.filter(({ kind }) => kind === "footnote")) {
      for (const { target, anchor } of linksIn(footnote.raw))
        if (anchor) citing.get(nameKey(target))?.push({ page, footnote });
    }
    await breathe();
  }
  return citing;
}

function markWithdrawn({ page, footnote }: Citing): void {
  page.apply({ op: "footnote", anchor: footnote.label, text: footnote.note.replace(OWN_LINK, WITHDRAWN) });
}
