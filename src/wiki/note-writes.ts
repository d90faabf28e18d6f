import { breathe } from "../breathe";
import type { Changeset } from "./changeset";
import { linksIn, nameKey, withoutLinks } from "./links";
import type { NoteWrite } from "./note-change";
import { RELATED } from "./page/blocks";
import { marker } from "./page/citations";
import type { OpenPage } from "./page/open-page";
import { heldOn, Ownership } from "./page/ownership";
import { hasUserProperties, restamped } from "./page/provenance";
import { dropLinks } from "./related";
import { footnoteFor, sourceNoteTitle } from "./source-note";
import type { SourceRecord } from "./source-record";
import { holdsSomething, sourceWrites, WITHDRAWN } from "./source-writes";

/** Finishes a changeset: footnotes, properties, what goes to the trash, and the notes that carry the records. */
export async function noteWrites(changes: Changeset): Promise<NoteWrite[]> {
  const { catalog, root } = changes.wiki;
  const sourcePaths = new Map<string, string>();
  for (const [id, record] of changes.records) {
    const existing = changes.wiki.sourceNotes(id)[0]?.path;
    const path =
      existing ??
      (holdsSomething(record) && catalog.claimPath(changes.claimedNames, `${root}/Sources`, sourceNoteTitle(record)));
    if (path) sourcePaths.set(id, path);
  }

  const emptied = new Set<OpenPage>();
  for (const page of changes.pages.values()) {
    if (await finishPage(changes, page, sourcePaths)) emptied.add(page);
    await breathe();
  }
  await unlinkFrom(changes, [...emptied]);
  const sources = await sourceWrites(changes, sourcePaths, emptied);

  const pages: NoteWrite[] = [];
  for (const page of changes.pages.values()) {
    const { id, path, before, edits } = page;
    const after = emptied.has(page) ? null : edits.length > 0 ? page.text.toString() : before;
    if (after !== before)
      pages.push({ id, path, before, after, change: { kind: "page", edits: before === null ? [] : edits } });
    await breathe();
  }
  // A source note comes before the pages that cite it, and goes after them.
  const writes = [
    ...sources.filter(({ after }) => after !== null),
    ...pages,
    ...sources.filter(({ after }) => after === null),
  ];
  return [...writes.filter(({ path }) => !changes.discarded.has(path)), ...discardWrites(changes)];
}

/** They have no id, which would lead to the note's twin once the note itself is gone. */
function discardWrites({ discarded, wiki }: Changeset): NoteWrite[] {
  return [...discarded].flatMap(([path, { before, pointer }]): NoteWrite[] => {
    const change: NoteWrite["change"] = wiki.catalog.at(path)?.kind === "page" ? { kind: "page", edits: [] } : null;
    const trash = { id: "", path, before, after: null, change };
    return pointer === null ? [trash] : [trash, { id: "", path, before: null, after: pointer, change: null }];
  });
}

/** True when nothing is left on the page, of the plugin's or the user's. */
async function finishPage(changes: Changeset, page: OpenPage, sourcePaths: Map<string, string>): Promise<boolean> {
  const { wiki } = changes;
  const [stored, changed] = [await wiki.recordsOf(page.id), await changes.recordsOf(page.id)];
  const keysOf = (records: SourceRecord[]): string =>
    heldOn(page.id, records)
      .map(({ record, checkpoint, contribution }) =>
        [record.conversationId, checkpoint.run, checkpoint.number, contribution.blocks.length].join(),
      )
      .sort()
      .join();
  const keys = keysOf(changed);
  if (keys === keysOf(stored) || page.damage) return page.before === null && keys === "";

  const before = new Ownership(page.id, stored).contributions;
  const now = new Ownership(page.id, changed).contributions;
  for (const { record, checkpoint, contribution } of new Set([...before, ...now])) {
    const path = sourcePaths.get(record.conversationId);
    const anchors = new Set(contribution.blocks.flatMap((claim) => claim.anchors));
    for (const exchange of checkpoint.exchanges) {
      if (!path || !anchors.has(exchange.anchor)) continue;
      setFootnote(page, exchange.anchor, footnoteFor(record, wiki.catalog.targetOf(path), exchange));
    }
  }

  const stamp = await restamped(wiki, page, before, now);
  const unset = Object.keys(stamp).filter((key) => stamp[key] === undefined);
  page.apply({ op: "properties", set: stamp, unset });
  const isScaffolding = page.text.blocks.every((block) => block.title === RELATED || block.isGeneratedLink());
  return (
    now.length === 0 && isScaffolding && !before[0]?.contribution.inherited && !hasUserProperties(page, stamp, before)
  );
}

/** Gives a citation its footnote, and takes away one that nothing cites, unless the user has written in it. */
function setFootnote(page: OpenPage, anchor: string, text: string): void {
  const existing = page.text.footnote(anchor)?.raw;
  if (page.text.cites(anchor)) {
    if (!existing || existing.includes(WITHDRAWN)) page.apply({ op: "footnote", anchor, text });
  } else if (existing && withoutLinks(existing) === withoutLinks(`${marker(anchor)}: ${text}`)) {
    page.apply({ op: "footnote", anchor, text: null });
  }
}

async function unlinkFrom(changes: Changeset, gone: OpenPage[]): Promise<void> {
  const byName = new Map(gone.map((page) => [nameKey(page.path), page]));
  for (const page of await changes.pagesThatMayLinkTo(gone.map(({ path }) => path))) {
    const links = page.text.blocks.flatMap(({ raw }) => linksIn(raw));
    for (const other of new Set(links.flatMap(({ target }) => byName.get(nameKey(target)) ?? [])))
      if (!page.damage) await dropLinks(changes, page, other);
    await breathe();
  }
}
