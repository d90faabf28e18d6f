import { heaviest, type Weights } from "../../text/weights";
import { isUnspaced, stem, words } from "../../text/words";
import { withoutAddresses, type Reading } from "./reading";
import { isGeneral } from "./vocabulary";

const MAX_PHRASE_WORDS = 3;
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
  /** How often it led up to another word, as an adjective does to its noun and a verb to its object. */
  leadsOn: number;
  /** Whether it ever led up to none, in the question or where a noun stands. */
  seenWhole: boolean;
}

const BEFORE_NOUN = /^(?:an?|the|my|your|our|some|of|for|about|with|in|from)$/i;
const BEFORE_VERB = /^(?:to|i|you|we|it|can|will|should|not|don't|be|is|are|has|have)$/i;
const NO_NOUN = /(?:[^e]ed|ly|ical|ous|ful|less)$/;
const OPENS_OBJECT = /^(?:an?|the|my|your|our|their|its?|them|some|any)$/i;
const PLURAL = /[^su'’]s$/;

type Mention = Pick<Phrase, "text" | "terms" | "asNoun" | "leadsOn">;

/** Every run of up to three topical words, as written. */
function* runsIn(text: string, isTopical: Reading["isTopical"]): Generator<Mention> {
  let run: { start: number; term: string; after: string }[] = [];
  let after = "";
  let end = 0;
  const all = words(text);
  for (const [position, word] of all.entries()) {
    const start = text.indexOf(word, end);
    if (!JOINTS.has(text.slice(end, start))) run = [];
    end = start + word.length;
    run = isTopical(word) ? [...run.slice(1 - MAX_PHRASE_WORDS), { start, term: stem(word), after }] : [];
    after = word;
    if (run.length === 0) continue;
    const next = all[position + 1] ?? "";
    const isJoined = /[ -]/.test(text.charAt(end)) && text.startsWith(next, end + 1) && !isUnspaced(word);
    const leadsOn = Number(isJoined && (isTopical(next) || isGeneral(stem(next)) || OPENS_OBJECT.test(next)));
    for (const [place, first] of run.entries()) {
      // "door hatchback" is only the end of "five-door hatchback", and "mAh battery" of "5000 mAh battery".
      const isTail = text[first.start - 1] === "-";
      if (place < run.length - 1 && (isTail || /^\d/.test(first.after))) continue;
      const asNoun = BEFORE_NOUN.test(first.after) ? 1 : -Number(isTail || BEFORE_VERB.test(first.after));
      yield { text: text.slice(first.start, end), terms: run.slice(place).map(({ term }) => term), asNoun, leadsOn };
    }
  }
}

/** The words and phrases of some exchanges, by their stems joined with spaces. */
export function phrasesIn(readings: Reading[]): Map<string, Phrase> {
  const phrases = new Map<string, Phrase>();
  for (const { opening, prose, isTopical } of readings) {
    const question = withoutAddresses(opening);
    for (const source of [question, prose.slice(0, MINED_CHARS)]) {
      for (const { text, terms, asNoun, leadsOn } of runsIn(source.normalize(), isTopical)) {
        const key = terms.join(" ");
        const phrase = phrases.get(key) ?? {
          text,
          terms,
          count: 0,
          asked: false,
          asNoun: 0,
          leadsOn: 0,
          seenWhole: false,
        };
        // A word that is ever written small is no name, and "Drinks" is a better title than "Drink".
        const small = phrase.text.toLowerCase();
        if (text === small || (terms.length === 1 && text === `${small}s`)) phrase.text = text;
        phrase.count++;
        phrase.asNoun += asNoun;
        phrase.leadsOn += leadsOn;
        phrase.asked ||= source === question;
        phrase.seenWhole ||= leadsOn === 0 && (source === question || asNoun > 0);
        phrases.set(key, phrase);
      }
    }
  }
  return phrases;
}

/** False for a verb or an adjective, and for the first part of a name. What follows a plural is its verb. */
export function standsAlone({ text, count, asNoun, leadsOn, seenWhole }: Phrase): boolean {
  const mayBeNoun = NO_NOUN.test(text) ? asNoun > 0 : asNoun >= 0;
  return PLURAL.test(text) || (mayBeNoun && (seenWhole || leadsOn * 2 <= count));
}

/** The phrase that best names what the weights describe. */
export function keyPhrase(phrases: Map<string, Phrase>, weights: Weights): Phrase | undefined {
  const [head = ""] = heaviest(weights);
  const scoreOf = ({ text, terms, count, asked, asNoun }: Phrase): number => {
    const weight = terms.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    const commonest = Math.max(...terms.map((term) => phrases.get(term)?.count ?? 1));
    // Words that met once by chance are no phrase.
    const firmness = terms.length === 1 ? 0.4 : (count > 1 ? 1 : 0.35) * (count / commonest) ** 0.4;
    const nounness = NO_NOUN.test(text) || asNoun < 0 ? 0.3 : 1 + asNoun / (count + 1) / 2;
    return weight * firmness * nounness * (asked ? 1.5 : 1) * (terms.includes(head) ? 1.5 : 1);
  };
  const scores = [...phrases].map(([key, phrase]): [string, number] => [key, scoreOf(phrase)]);
  return phrases.get(heaviest(new Map(scores.filter(([, score]) => score > 0)))[0] ?? "");
}
