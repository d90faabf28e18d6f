import { folderOf, stemOf } from "../text/paths";
import { describeNote } from "../wiki/catalog-entry";
import { readProperties } from "../wiki/frontmatter";
import { applyChange, type NoteWrite } from "../wiki/note-change";
import type { Wiki } from "../wiki/wiki";

const provenanceOf = (text: string): string => JSON.stringify(readProperties(text)?.provenance ?? null);

/** A write that was cut short leaves the start of the text, perhaps ending inside a character. */
const isTorn = (text: string, whole: string | null): boolean =>
  whole?.startsWith(text.replace(/\uFFFD+$/, "")) ?? false;

/** What a note should hold, given what it holds now. Whatever the user has done to it since `before` stays. */
function settled(current: string, { before, after, change }: NoteWrite, mayBeTorn: boolean): string {
  if (after !== null && (current === before || (mayBeTorn && isTorn(current, after)))) return after;
  if (before === null || change === null) return current;
  const stamp = provenanceOf(after ?? before);
  const editedAfterwards = change.kind === "page" && stamp !== provenanceOf(before) && stamp === provenanceOf(current);
  return editedAfterwards ? current : applyChange(current, change);
}

/** Where the note is now. One that is new, or torn so that it has no id, is where it was meant to be. */
export async function placeOf({ catalog, store }: Wiki, write: NoteWrite, mayBeTorn: boolean): Promise<string> {
  const { id, path, after } = write;
  const elsewhere = catalog.withId(id)[0]?.path;
  if (catalog.at(path)?.id === id || elsewhere === undefined) return path;
  // The note that has the id may only be its twin.
  const text = mayBeTorn ? await store.read(path) : null;
  return text !== null && isTorn(text, after) ? path : elsewhere;
}

/** Makes one intended write. Making it again, even after the user has worked on the note, does no harm. */
export async function writeNote(wiki: Wiki, write: NoteWrite, mayBeTorn: boolean): Promise<void> {
  const { store } = wiki;
  const { id, before, after, change } = write;
  let path = await placeOf(wiki, write, mayBeTorn);
  const isListed = wiki.catalog.at(path) !== undefined;
  await wiki.wrote(path);
  if (before === null && after !== null && (await store.create(path, after))) return;

  const isOurs = (text: string): boolean =>
    text === before || (mayBeTorn && isTorn(text, after)) || describeNote(text, path)?.id === id;
  const isToGo = (text: string): boolean => after === null && (text === before || change === null);
  const settle = (text: string): string => (isOurs(text) && !isToGo(text) ? settled(text, write, mayBeTorn) : text);

  let met = await store.update(path, settle);
  // Only a note that the catalog still lists can have moved since. A journal may name thousands that are trashed.
  if (met === null && before !== null && isListed) {
    await wiki.refresh();
    await wiki.wrote((path = await placeOf(wiki, write, mayBeTorn)));
    met = await store.update(path, settle);
  }
  if (met === null || !isOurs(met)) {
    // A note that the user deleted stays deleted. One of theirs that has just taken the name keeps it.
    const aside = { ...write, path: `${folderOf(path)}/${stemOf(path)} (${id}).md` };
    return before === null && !path.includes(id) ? writeNote(wiki, aside, mayBeTorn) : undefined;
  }
  if (isToGo(met)) await store.trash(path);
}
