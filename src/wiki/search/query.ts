import { distance } from "fastest-levenshtein";
import { rarity } from "../../text/weights";
import { stem, stopWordTest } from "../../text/words";
import type { TermIndex } from "./term-index";
import { isPaired, searchWords } from "./terms";

/** One word of a query. */
interface Wanted {
  word: string;
  term: string;
  /** How much the asker means it, from 0 to 1. */
  emphasis: number;
  /** The terms that count as this word, each with what a match is worth: more when it is close, and when it is rare. */
  forms: Map<string, number>;
}
export type Query = Wanted[];

/** Texts to search for, each with its emphasis. */
export type Phrases = [text: string, emphasis: number][];

const MAX_WORDS = 64;
const MAX_GUESSES = 12;
const CLOSENESS = { longer: 0.5, mistyped: 0.6 };
/** In a shorter word, a guess is more often wrong than right. */
const LEAST_LETTERS = { longer: 3, oneSlip: 4, twoSlips: 7 };
const ALPHABET = "abcdefghijklmnopqrstuvwxyz";

/** Every word that is one slip away: a letter too many, too few or wrong, or two swapped. */
function slipsOf(word: string): string[] {
  const letters = [...new Set(ALPHABET + word)];
  return Array.from({ length: word.length + 1 }, (_, cut) => {
    const [head, tail] = [word.slice(0, cut), word.slice(cut)];
    const swapped = head + tail.charAt(1) + tail.charAt(0) + tail.slice(2);
    const typed = letters.flatMap((letter) => [head + letter + tail, head + letter + tail.slice(1)]);
    return [head + tail.slice(1), swapped, ...typed];
  }).flat();
}

/** Slips are undone before stemming, since one in a word's ending keeps that ending from coming off. */
function corrections(index: TermIndex, word: string, term: string): string[] {
  if (word.length < LEAST_LETTERS.oneSlip || /\d/.test(word)) return [];
  const near = slipsOf(word.toLowerCase())
    .map(stem)
    .filter((guess) => index.holderCount(guess) > 0);
  if (near.length > 0 || term.length < LEAST_LETTERS.twoSlips) return near;
  return index.termsBeside(term).filter((known) => known.length >= term.length - 1 && distance(known, term) <= 2);
}

/** Words that go on from this one, as when it is still being typed. One that the wiki has is whole already. */
function completions(index: TermIndex, word: string, term: string): string[] {
  if (isPaired(term)) return term.length === 1 ? [...index.allTerms()].filter((known) => known.includes(term)) : [];
  if (term.length < LEAST_LETTERS.longer || index.holderCount(term) > 0) return [];
  // An English ending counts as typed: "carrot" goes on from the stem of "cars", but not from the word.
  const typed = /^[a-z]+$/i.test(word) ? word.toLowerCase() : term;
  return index.termsBeside(term).filter((known) => known.startsWith(typed));
}

function formsOf(index: TermIndex, word: string, term: string): Wanted["forms"] {
  const holders = index.holderCount(term);
  // A guess is never worth more than the word itself, however rare it is.
  const likeliest = (guesses: string[], closeness: number): [string, number][] =>
    [...new Set(guesses)]
      .map((guess) => ({ guess, count: index.holderCount(guess) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count)
      .slice(0, isPaired(term) ? undefined : MAX_GUESSES)
      .map(({ guess }, _place, [commonest]) => [
        guess,
        closeness * rarity(Math.max(holders, commonest?.count ?? 0), index.size),
      ]);
  return new Map([
    ...likeliest(completions(index, word, term), CLOSENESS.longer),
    ...(holders > 0 ? likeliest([term], 1) : likeliest(corrections(index, word, term), CLOSENESS.mistyped)),
  ]);
}

/** Stop words count only where there is nothing else. A word that comes twice keeps its first emphasis. */
export function parseQuery(index: TermIndex, phrases: Phrases): Query {
  const query = new Map<string, Wanted>();
  for (const [text, emphasis] of phrases) {
    const all = searchWords(text);
    const isStopWord = stopWordTest(all);
    for (const word of query.size === 0 && all.every(isStopWord) ? all : all.filter((one) => !isStopWord(one))) {
      const term = stem(word);
      if (!query.has(term) && query.size < MAX_WORDS)
        query.set(term, { word, term, emphasis, forms: formsOf(index, word, term) });
    }
  }
  return [...query.values()];
}

const SATURATION = 1.2;
const LENGTH_EFFECT = 0.4;

/** BM25's weight for so many occurrences, in a text that is so many times the usual length. */
export const saturated = (count: number, relativeLength: number): number =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
