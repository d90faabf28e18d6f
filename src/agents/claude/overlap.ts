import { CHARS_PER_TOKEN } from "../../model/tokens";
import { stem, words } from "../../text/words";
import { hasRoom, type KnownPage } from "../historian/assignment";

/** How much an import's conversations have in common with the wiki, and with each other. */
export interface Overlap {
  /** Of existing pages, in an average draft's request. */
  pageTokens: number;
  /** The share of the conversations that bring a subject of their own. */
  distinctShare: number;
}

/** A draft is shown a page without its citations and links. */
const SHOWN_SHARE = 0.7;
/** Shorter words say little of a subject. */
const SHORTEST_TERM = 4;

const termsOf = (text: string): string[] =>
  words(text)
    .filter((word) => word.length >= SHORTEST_TERM || /[^a-z]/.test(word.slice(1)))
    .map(stem);

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/** The more of a title's words the pages have, the likelier one of those is updated. */
function pageTokensFor(titles: string[][], pages: KnownPage[]): number {
  const sizes = new Map(titles.flat().map((term): [string, number[]] => [term, []]));
  for (const { title, keywords, size } of pages.filter(hasRoom))
    for (const term of termsOf([title, ...keywords].join(" "))) sizes.get(term)?.push(size);
  const typical = new Map([...sizes].map(([term, found]) => [term, mean(found)]));
  const expected = titles.map((terms) => mean(terms.map((term) => typical.get(term) ?? 0)));
  return (mean(expected) * SHOWN_SHARE) / CHARS_PER_TOKEN;
}

/** A title repeats a subject when two of its words follow each other in an earlier one. */
function distinctShareOf(titles: string[][]): number {
  const seen = new Set<string>();
  const isNew = titles.map((terms) => {
    const pairs = terms.slice(1).map((term, place) => `${terms[place]} ${term}`);
    const repeats = pairs.some((pair) => seen.has(pair));
    for (const pair of pairs) seen.add(pair);
    return repeats ? 0 : 1;
  });
  return mean(isNew);
}

/** For the estimate. Nothing is planned yet, so it goes by the conversations' titles. */
export function overlapOf(conversations: { title: string }[], pages: KnownPage[]): Overlap {
  const titles = conversations.map(({ title }) => termsOf(title));
  return { pageTokens: pageTokensFor(titles, pages), distinctShare: distinctShareOf(titles) };
}
