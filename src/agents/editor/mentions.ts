import { addTo } from "../../add-to";
import { linkLabel } from "../../text/inert";
import { markdownParser } from "../../text/markdown";
import { stemOf } from "../../text/paths";
import type { Catalog } from "../../wiki/catalog";
import { wikilink } from "../../wiki/links";

interface Linkable {
  title: string;
  path: string;
}

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
const firstWordOf = (title: string): string => title.toLowerCase().match(WORD)?.[0] ?? "";

/** Titles by their first word, longest first, so that finding mentions costs the same in any vault. */
export type Titles = Map<string, Linkable[]>;

export function titlesOf(notes: Linkable[]): Titles {
  const titles: Titles = new Map();
  for (const note of notes.toSorted((a, b) => b.title.length - a.title.length)) {
    // Short titles and those without letters, such as dates, match by accident.
    if (note.title.length < 4 || !/\p{L}/u.test(note.title) || linkLabel(note.title) !== note.title) continue;
    addTo(titles, firstWordOf(note.title), note);
  }
  return titles;
}

export function titlesOfUserNotes(catalog: Catalog): Titles {
  const paths = catalog.paths.filter((path) => catalog.at(path) === null && !/[#^|[\]]|<%/.test(path));
  return titlesOf(paths.map((path) => ({ title: stemOf(path), path })));
}

/** True where the text at this offset is plain prose: not code, a link, a table or a formula. */
function isProse(text: string, offset: number): boolean {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return (
    /^(Paragraph|Emphasis|StrongEmphasis)$/.test(markdownParser.parse(text).resolveInner(offset, 1).name) &&
    !/\$|<code|\[!/.test(line)
  );
}

/** Links the first mention on a page of each title. `linked` holds the paths that the page links to already. */
export function linkMentions(text: string, catalog: Catalog, sources: Titles[], linked: Set<string>): string {
  if (sources.every((titles) => titles.size === 0)) return text;
  let result = "";
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const note = sources
      .flatMap((titles) => titles.get(word.toLowerCase()) ?? [])
      .find(({ title, path }) => {
        const mention = text.slice(index, index + title.length);
        const before = text.slice(Math.max(0, index - 2), index);
        // One ordinary word is a mention only as a name: capitalised, and not because it starts a sentence.
        const matches = title.includes(" ")
          ? mention.toLowerCase() === title.toLowerCase()
          : mention === title && /^\p{Lu}/u.test(title) && /[\p{L},] $/u.test(before);
        const standsFree = /(^|[\s(*_"“])$/.test(before) && !/[\p{L}\p{N}[(]/u.test(text.charAt(index + title.length));
        return index >= done && matches && standsFree && !linked.has(path) && isProse(text, index);
      });
    if (!note) continue;
    linked.add(note.path);
    result +=
      text.slice(done, index) + wikilink(catalog.targetOf(note.path), text.slice(index, index + note.title.length));
    done = index + note.title.length;
  }
  return result + text.slice(done);
}
