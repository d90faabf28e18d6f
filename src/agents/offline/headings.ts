import { within } from "../../ledger/stance";
import { countTokens } from "../../model/tokens";
import { isUnspaced, sentences, terms, words } from "../../text/words";
import { DANGLING } from "./cues";
import { keyPhrase, phrasesIn, standsAlone, type Phrase } from "./phrases";
import { asOpening, bareLine, typedSentences, type Reading } from "./reading";

/** About 75 Latin letters, or 30 Chinese characters. */
const MAX_HEADING_TOKENS = 30;
/** A heading without a topical word needs this many others to say something. */
const MIN_GENERAL_WORDS = 4;
const UNMARKED_QUESTION = /^(?:how|what|why|which|where) .*[^.!?:]$/i;

/** From a way of asking to a way of heading. Each is tried in turn on what the last one left. */
const REWORDINGS: [RegExp, string][] = [
  [/^(?:(?:and|but|so|now|also|then|please|by the way|i mean|last thing|one more thing)[,:]? )+/i, ""],
  [/^[^,]*, (?:and |but |so |now )?(?=(?:how|what|why) )/i, ""],
  [/^(?:(?:can|could|would) you (?:please )?|do you know )(.*?)\??$/i, "$1"],
  [
    /^(?:tell me(?: more)?(?: about)?|(?:show|give) me|explain|describe|elaborate on|recommend|suggest) (.*?)[.?]?$/i,
    "$1",
  ],
  [/^compare (.*?)[.?]?$/i, "$1 compared"],
  [/^(how(?: \w+){0,2}?|what|where|when) (?:do|can|should) (?:i|we|you) (?!need|have|be)(.*)\?$/i, "$1 to $2"],
  [/^(?:what(?: is| are|['’]s)|(?:what|how) about|(?:is|are) there) (.*)\?$/i, "$1"],
  [/(?: (?:for|to) me|,? (?:please|then|exactly))(?=\??$)/i, ""],
  // A lone word keeps "the", which may be all that makes it a noun: "the rich".
  [/^(?:some of )?(?:the(?= \S+ |\s\S+s$)|its|an?|(?:some|any)(?: other)?) /i, ""],
];

/** The question of an exchange as a heading, when it makes sense by itself. */
export function askedHeading({ opening, isTopical }: Reading): string | undefined {
  return typedSentences(opening)
    .map((sentence) => bareLine(sentence).replace(UNMARKED_QUESTION, "$&?"))
    .flatMap((sentence) => {
      const heading = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), sentence);
      return /[?？؟]$/.test(sentence) || (!/[.!]$/.test(heading) && heading !== sentence) ? asOpening(heading) : [];
    })
    .find(
      (heading) =>
        countTokens(heading) <= MAX_HEADING_TOKENS &&
        !/^\S+ \?$/.test(heading) &&
        !DANGLING.test(heading) &&
        !/[<[]/.test(heading) &&
        (words(heading).some(isTopical) || (words(heading).length >= MIN_GENERAL_WORDS && !/\bit\b/i.test(heading))),
    );
}

/** One word must be a noun, and no passing detail: a name, or a word of the question or the answer's first sentence. */
function saysEnough(phrase: Phrase, { prose }: Reading): boolean {
  if (phrase.text.includes(" ") || isUnspaced(phrase.text)) return true;
  const isName = /\p{Lu}/u.test(phrase.text);
  return standsAlone(phrase) && (isName || phrase.asked || within(phrase.terms, terms(sentences(prose)[0] ?? "")));
}

/** A heading from what an answer dwells on beyond the page's title. "" when it dwells on nothing. */
export function phraseHeading(reading: Reading, title: string): string {
  const named = new Set(terms(title));
  const stressed = [...reading.weights]
    .filter(([term, weight]) => weight > 1 && !named.has(term))
    .map(([term, weight]): [string, number] => [term, reading.asked.has(term) ? 2 * weight : weight]);
  const phrase = keyPhrase(phrasesIn([reading]), new Map(stressed));
  return phrase && saysEnough(phrase, reading) ? asOpening(phrase.text) : "";
}
