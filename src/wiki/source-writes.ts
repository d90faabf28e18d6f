import { breathe } from "../breathe";
import type { Changeset } from "./changeset";
import { linksIn, nameKey } from "./links";
import { applyChange, type NoteChange, type NoteWrite } from "./note-change";
import type { OpenPage } from "./page/open-page";
import { emptySkippedNote, SKIPPED_ID, type SkippedChange } from "./skipped-note";
import { emptySourceNote, isUnedited, sourceNoteId, writeExchange } from "./source-note";
import { deltasOf, type SourceRecord } from "./source-record";

/** Stands in a footnote for the link to a source note that was withdrawn, when a block of the user's still cites it. */
export const WITHDRAWN = "A conversation that was withdrawn";

export const holdsSomething = (record: SourceRecord): boolean =>
  record.checkpoints.some(({ pages }) => pages.length > 0) || deltasOf(record).length > 0;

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

  for (const [conversationId, record] of changes.records) {
    const id = sourceNoteId(conversationId);
    const existing = wiki.sourceNotes(conversationId).map(({ path }) => path);
    const paths = existing.length > 0 ? existing : [sourcePaths.get(conversationId) ?? []].flat();
    const withdrawn = record.never && record.checkpoints.length === 0;
    const citing = holdsSomething(record) ? [] : await footnotesTo(changes, paths, emptied);
    let kept = false;

    for (const path of paths) {
      const change = {
        kind: "source",
        record,
        exchanges: await exchangesFor(changes, record, existing.length > 0),
      } as const;
      const write = await changed(id, path, emptySourceNote(record), change);
      const needed = holdsSomething(record) || citing.length > 0 || !isUnedited(write.before ?? "", conversationId);
      if (withdrawn) writes.push({ ...write, after: null, change: null });
      else writes.push(needed ? write : { ...write, after: null });
      kept ||= needed && !withdrawn;
    }
    if (withdrawn) for (const { page, anchor, text } of citing) page.apply({ op: "footnote", anchor, text });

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

/** The footnotes that still lead to these source notes, each with the text it gets if they are withdrawn. */
async function footnotesTo(
  changes: Changeset,
  paths: string[],
  emptied: Set<OpenPage>,
): Promise<{ page: OpenPage; anchor: string; text: string }[]> {
  const names = new Set(paths.map(nameKey));
  const pages = (await changes.pagesThatMayLinkTo(paths)).filter((page) => !emptied.has(page));
  return pages.flatMap((page) =>
    page.text.blocks.flatMap(({ kind, raw }) => {
      const [link] = kind === "footnote" ? linksIn(raw) : [];
      if (!link?.anchor || !names.has(nameKey(link.target))) return [];
      return {
        page,
        anchor: link.anchor,
        text: raw
          .slice(raw.indexOf(":") + 1)
          .trim()
          .replace(/\[\[.*?\]\]/, WITHDRAWN),
      };
    }),
  );
}
