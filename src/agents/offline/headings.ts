import { countTokens } from "../../model/tokens";
import { sentences, terms, words } from "../../text/words";
import { DANGLING } from "./cues";
import { nameFrom } from "./naming";
import { keyPhrases, phrasesIn } from "./phrases";
import { capitalised, plainText, withoutPreamble, type Reading } from "./reading";

/** About 70 Latin letters, or 28 Chinese characters. */
const MAX_HEADING_TOKENS = 28;

/** From a way of asking to a way of heading. Each is tried in turn on what the last one left. */
const REWORDINGS: [RegExp, string][] = [
  [/^(?:(?:and|but|so|now|also|then|please|by the way|last thing|one more thing)[,:]? )+/i, ""],
  [/^(?:(?:can|could|would) you (?:please )?|do you know )/i, ""],
  [
    /^(?:tell me(?: more)?(?: about)?|(?:show|give) me|explain|describe|elaborate on|recommend|suggest) (.*?)[.?]?$/i,
    "$1",
  ],
  [/^compare (.*?)[.?]?$/i, "$1 compared"],
  [/^(how(?: \w+){0,2}?|what|where|when) (?:do|can|should) (?:i|we|you) (?!need|have|be)(.*)\?$/i, "$1 to $2"],
  [/^(?:what(?: is| are|['’]s)|(?:what|how) about|(?:is|are) there) (.*)\?$/i, "$1"],
  [/^(?:the|an?|some|any) | (?:for|to) me(?=\??$)|,? please(?=\??$)/gi, ""],
];

/** The question of an exchange as a heading, when it makes sense by itself. */
export function askedHeading({ opening, isTopical }: Reading): string | undefined {
  return sentences(opening)
    .map((sentence) => plainText(withoutPreamble(sentence)))
    .flatMap((sentence) => {
      const heading = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), sentence);
      return /[?？؟]$/.test(sentence) || (!/[.!]$/.test(heading) && heading !== sentence) ? capitalised(heading) : [];
    })
    .find(
      (heading) =>
        countTokens(heading) <= MAX_HEADING_TOKENS &&
        !/^\S+ \?$/.test(heading) &&
        !DANGLING.test(heading) &&
        !/[<[]/.test(heading) &&
        words(heading).some(isTopical),
    );
}

/** A heading from what an answer dwells on beyond the page's title. "" when it dwells on nothing. */
export function phraseHeading(reading: Reading, title: string): string {
  const named = new Set(terms(title));
  const stressed = new Map([...reading.weights].filter(([term, weight]) => weight > 1 && !named.has(term)));
  return nameFrom(keyPhrases(phrasesIn([reading]), stressed), reading.prose);
}
