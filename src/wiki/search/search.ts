import pLimit from "p-limit";
import { breathe } from "../../breathe";
import { stemOf } from "../../text/paths";
import { addWeights } from "../../text/weights";
import type { Entry } from "../catalog-entry";
import { withoutLinks } from "../links";
import { NoteCache } from "../note-cache";
import { isCritique } from "../origin";
import { withoutCitations } from "../page/citations";
import type { Wiki } from "../wiki";
import { bestOf, knowledgeIn, passagesOf, wholeText, type NotePassage } from "./passages";
import { parseQuery, saturated, type Phrases, type Query } from "./query";
import { snippetOf, type Snippet } from "./snippet";
import { TermIndex, termList, termListSchema, type IndexedNote, type TermList } from "./term-index";
import { countTerms } from "./terms";

export interface Hit {
  /** A page or a source note. */
  entry: Entry;
  title: string;
  score: number;
}

/** In words. */
const USUAL_NOTE = 600;
/** A word in a title or an alias counts as so many in the text. */
const NAME_COUNT = 8;
/** A page comes before the chats that it was made from. */
const PAGE_BOOST = 1.3;
/** Names decide the order of this many of the best notes. */
const FINALISTS = 100;

/** A long note is counted in stretches that end between words, so that it does not hold up the interface. */
const STRETCH = /[^]{1,30000}\S*/g;

/** Footnotes, links to related pages, the lines that frame a chat, and its record. */
const APPARATUS =
  /^(?:\[\^\w+\]:|- \[\[[^\]\n]+\]\]\r?$|## Related\r?$|\^\w+\r?$|> \[!(?:question|abstract)\]|.*%%insightmesh|.*\[Open the original chat\]).*/gm;

const titleOf = (entry: Entry): string => (entry.kind === "page" ? entry.title : stemOf(entry.path));
const namesOf = (entry: Entry): string[] => [titleOf(entry), ...(entry.kind === "page" ? entry.aliases : [])];

function isSearched(entry: Entry | null | undefined): boolean {
  if (entry?.kind === "source") return !entry.records.some(({ conversationId }) => isCritique(conversationId));
  return entry?.kind === "page";
}

async function termsOf(entry: Entry, note: string): Promise<TermList> {
  const about = entry.kind === "page" ? [entry.gist, ...entry.tags] : [];
  const body = withoutCitations(withoutLinks(knowledgeIn(note).replace(APPARATUS, "")));
  const named = [...countTerms(namesOf(entry).join(" ")).keys()].map((term): [string, number] => [term, NAME_COUNT]);
  const counts = countTerms(about.join(" "));
  for (const [stretch] of body.matchAll(STRETCH)) {
    addWeights(counts, countTerms(stretch));
    await breathe();
  }
  return termList(addWeights(counts, named));
}

/** From 0 to 1: how nearly the query is one of the note's names. */
function nameLikeness(query: Query, entry: Entry): number {
  const likenesses = namesOf(entry).map((name) => {
    const terms = [...countTerms(name).keys()];
    const shared = query.filter(({ forms }) => terms.some((term) => forms.has(term))).length;
    return (shared / query.length) * (0.5 + (0.5 * shared) / Math.max(shared, terms.length, 1));
  });
  return Math.max(...likenesses);
}

const searches = new WeakMap<Wiki, WikiSearch>();

/**
 * Finds pages and source notes, and never the user's own notes. The index holds only which stems each note has;
 * passages are read from the few notes that come out on top.
 */
export class WikiSearch {
  private readonly index = new TermIndex();
  private readonly lists: NoteCache<TermList>;
  private readonly inTurn = pLimit(1);

  private constructor(readonly wiki: Wiki) {
    this.lists = new NoteCache(wiki.store, "search-3", termListSchema, (note, path) => {
      const entry = wiki.catalog.at(path);
      return entry ? termsOf(entry, note) : [];
    });
  }

  /** The wiki's one search, caught up with its last refresh. Only notes that have changed are read. */
  static async of(wiki: Wiki): Promise<WikiSearch> {
    const search = searches.get(wiki) ?? new WikiSearch(wiki);
    searches.set(wiki, search);
    await search.inTurn(() => search.update());
    return search;
  }

  get isEmpty(): boolean {
    return this.index.size === 0;
  }

  /** Spares the next start from reading every note. A vault that cannot be written is searched all the same. */
  async saveCache(): Promise<void> {
    if (!this.isEmpty) await Promise.allSettled([this.wiki.saveCatalog(), this.lists.save(this.wiki.logsFolder)]);
  }

  query(phrases: Phrases): Query {
    return parseQuery(this.index, phrases);
  }

  /** Best first. A note that has all the words comes well before one that has some. */
  find(query: Query, limit: number): Hit[] {
    const wantedInAll = query.reduce((sum, { emphasis }) => sum + emphasis, 0);
    return [...this.tally(query)]
      .map(([{ path }, { score, found }]) => ({ path, score: (score * found) / wantedInAll }))
      .sort((a, b) => b.score - a.score)
      .slice(0, Math.max(limit, FINALISTS))
      .flatMap(({ path, score }) => {
        const entry = this.wiki.catalog.at(path);
        if (!entry) return [];
        const boost = (entry.kind === "page" ? PAGE_BOOST : 1) * (1 + nameLikeness(query, entry));
        return { entry, title: titleOf(entry), score: score * boost };
      })
      .sort((a, b) => b.score - a.score || (a.entry.path < b.entry.path ? -1 : 1))
      .slice(0, limit);
  }

  async passages({ entry }: Hit): Promise<NotePassage[]> {
    const note = await this.wiki.store.read(entry.path);
    await breathe();
    return passagesOf(entry, note ?? "");
  }

  /** What to show of a hit, with the anchor of the exchange that it is from. */
  async preview(query: Query, hit: Hit): Promise<Snippet & { anchor?: string }> {
    const passage = bestOf(query, await this.passages(hit), wholeText) ?? { lead: "", text: "", anchors: [] };
    return { ...snippetOf(query, passage), anchor: hit.entry.kind === "source" ? passage.anchors[0] : undefined };
  }

  /** Each note's BM25 score, and the emphasis of the words that it has. A word counts by its best form. */
  private tally(query: Query): Map<IndexedNote, { score: number; found: number }> {
    const totals = new Map<IndexedNote, { score: number; found: number }>();
    for (const { emphasis, forms } of query) {
      const best = new Map<IndexedNote, number>();
      for (const [term, worth] of forms) {
        this.index.eachHolder(term, (note, count) => {
          best.set(note, Math.max(best.get(note) ?? 0, worth * saturated(count, note.length / USUAL_NOTE)));
        });
      }
      best.forEach((gain, note) => {
        const { score, found } = totals.get(note) ?? { score: 0, found: 0 };
        totals.set(note, { score: score + emphasis * gain, found: found + emphasis });
      });
    }
    return totals;
  }

  private async update(): Promise<void> {
    const { notes, catalog, logsFolder } = this.wiki;
    const searched = notes.filter(({ path }) => isSearched(catalog.at(path)));
    const lists = await this.lists.values(searched, logsFolder);
    this.index.keepOnly((path) => lists.has(path));
    for (const [path, list] of lists) {
      this.index.set(path, list);
      await breathe();
    }
  }
}
