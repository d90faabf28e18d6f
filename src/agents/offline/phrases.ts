import { heaviest, type Weights } from "../../text/weights";
import { stem, words } from "../../text/words";
import type { Reading } from "./reading";

const MAX_PHRASE_WORDS = 3;
const MAX_KEY_PHRASES = 2;
/** A phrase that scores less than this share of the best one is a detail, and no part of the name. */
const MIN_SHARE = 0.3;
/** An answer names its subject early. */
const MINED_CHARS = 1500;
/** What may stand between the words of a phrase. */
const JOINTS = new Set(["", " ", "-", "/"]);

export interface Phrase {
  text: string;
  terms: string[];
  count: number;
  /** Whether the person used it, and not only the answer. */
  asked: boolean;
  /** How often it stood where a noun does, less how often where a verb does. */
  asNoun: number;
}

const BEFORE_NOUN = /^(?:an?|the|my|your|our|some|of|for|about|with|in)$/i;
const BEFORE_VERB = /^(?:to|i|you|we|it|can|will|should|not|don't|be|is|are|has|have)$/i;

type Mention = Pick<Phrase, "text" | "terms" | "asNoun">;

/** Every run of up to three topical words, as written. */
function* runsIn(text: string, isTopical: Reading["isTopical"]): Generator<Mention> {
  let run: { start: number; term: string; after: string }[] = [];
  let after = "";
  let end = 0;
  for (const word of words(text)) {
    const start = text.indexOf(word, end);
    if (!JOINTS.has(text.slice(end, start))) run = [];
    end = start + word.length;
    run = isTopical(word) ? [...run.slice(1 - MAX_PHRASE_WORDS), { start, term: stem(word), after }] : [];
    after = word;
    for (const [place, first] of run.entries()) {
      const asNoun = BEFORE_NOUN.test(first.after) ? 1 : -Number(BEFORE_VERB.test(first.after));
      yield { text: text.slice(first.start, end), terms: run.slice(place).map(({ term }) => term), asNoun };
    }
  }
}

/** The words and phrases of some exchanges, by their stems joined with spaces. */
export function phrasesIn(readings: Reading[]): Map<string, Phrase> {
  const phrases = new Map<string, Phrase>();
  for (const { opening, prose, isTopical } of readings) {
    for (const source of [opening, prose.slice(0, MINED_CHARS)]) {
      for (const { text, terms, asNoun } of runsIn(source.normalize(), isTopical)) {
        const key = terms.join(" ");
        const phrase = phrases.get(key) ?? { text, terms, count: 0, asked: false, asNoun: 0 };
        // A word that is ever written small is no name.
        if (text !== phrase.text && text === phrase.text.toLowerCase()) phrase.text = text;
        phrase.count++;
        phrase.asNoun += asNoun;
        phrase.asked ||= source === opening;
        phrases.set(key, phrase);
      }
    }
  }
  return phrases;
}

/** The one or two phrases that best name what the weights describe, best first. No two share a word. */
export function keyPhrases(phrases: Map<string, Phrase>, weights: Weights): Phrase[] {
  const [head = ""] = heaviest(weights);
  const scoreOf = ({ text, terms, count, asked, asNoun }: Phrase): number => {
    const weight = terms.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    const commonest = Math.max(...terms.map((term) => phrases.get(term)?.count ?? 1));
    // Words that met once by chance are no phrase.
    const firmness = terms.length === 1 ? 0.6 : (count > 1 ? 1 : 0.35) * (count / commonest) ** 0.4;
    const nounness = /[^e]ed$|ly$/.test(text) || asNoun < 0 ? 0.3 : 1 + asNoun / (count + 1) / 2;
    return weight * firmness * nounness * (asked ? 1.3 : 1) * (terms.includes(head) ? 1.5 : 1);
  };
  const ranked = [...phrases.values()]
    .map((phrase) => ({ phrase, score: scoreOf(phrase) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const least = (ranked[0]?.score ?? 0) * MIN_SHARE;
  const chosen: Phrase[] = [];
  for (const { phrase, score } of ranked) {
    if (chosen.length === MAX_KEY_PHRASES || score < least) break;
    if (!chosen.some(({ terms }) => terms.some((term) => phrase.terms.includes(term)))) chosen.push(phrase);
  }
  // Two that were also used as one, as in "Google interview", are better that way.
  const keys = chosen.map(({ terms }) => terms.join(" "));
  const joined = phrases.get(keys.join(" ")) ?? phrases.get(keys.reverse().join(" "));
  return joined ? [joined] : chosen;
}
