import { sentences, stem, words } from "../../text/words";
import { NEGATION } from "./cues";
import { isGeneral } from "./vocabulary";

/** A number or a range of numbers, with the word before it when that is a name, as in "iPhone 14". */
const FIGURE = /(\s\p{L}?\p{Lu}\p{L}+ |[A-Za-z])?(\d+(?:[.,:/]\d+)*(?:(?:[–-]| to )\d+(?:[.,]\d+)*)?)/gu;
/** A sentence that opens with its condition: another figure there is another case, not a contradiction. */
const CONDITION = /^\W*(?:for|with|if|at|when|after|against|on)\b[^,\d]*(\d+)/i;
const NEGATIONS = new RegExp(NEGATION, "giu");
/** Fewer than the stop words: "before" and "after", or "more" and "less", make different claims. */
const WEIGHTLESS = new Set(
  `a an the is are be was do does did ca wo can will should must you your it its this that to of at in on for with and
  so about around now`.split(/\s+/),
);
const MIN_TERMS = 2;
const ITEM = /^\s*(?:[-*+|]|\d+[.)]) /;
/** An item or a row with fewer terms than this means little outside its list. */
const MIN_ITEM_TERMS = 5;
const SAME_OVERLAP = 0.75;
const FIGURE_OVERLAP = 0.55;

/** A sentence, list item or table row, reduced to what it asserts. */
export interface Claim {
  text: string;
  terms: Set<string>;
  figures: Set<string>;
  negated: boolean;
}

function claimOf(text: string): Claim {
  const figures = new Set<string>();
  const wording = text
    .replace(/^\s*\d+[.)] /, "")
    .replace(FIGURE, (whole, name: string | undefined, figure: string) => {
      if (!name) figures.add(figure.replace(/[–-]| to /, "-").replace(/,(?=\d{3})/g, ""));
      return name ? whole : " ";
    });
  const terms = words(wording.replace(NEGATIONS, " ")).filter((word) => !WEIGHTLESS.has(word.toLowerCase()));
  const condition = CONDITION.exec(text)?.[1];
  if (condition) terms.push(condition);
  return { text, terms: new Set(terms.map(stem)), figures, negated: NEGATION.test(text) };
}

export const claimsIn = (markdown: string): Claim[] => sentences(markdown).map(claimOf);

const missingFrom = (set: Set<string>, wanted: Set<string>): string[] => [...wanted].filter((item) => !set.has(item));

/** Whether two claims say the same, cannot both hold, or neither. */
function compareClaims(a: Claim, b: Claim): "same" | "opposed" | null {
  if (a.terms.size < MIN_TERMS) return a.terms.size === b.terms.size && a.text.trim() === b.text.trim() ? "same" : null;
  // Nearly all pairs are unrelated, and end here after a few words.
  let shared = a.terms.size;
  for (const term of a.terms) if (!b.terms.has(term) && --shared < a.terms.size * FIGURE_OVERLAP) return null;
  const overlap = shared / (a.terms.size + b.terms.size - shared);
  if (overlap < FIGURE_OVERLAP) return null;

  const extras = [missingFrom(b.terms, a.terms), missingFrom(a.terms, b.terms)];
  const otherFigures = [missingFrom(b.figures, a.figures), missingFrom(a.figures, b.figures)];
  if (otherFigures.every((figures) => figures.length > 0)) {
    // Rye at 220 °C and wheat at 245 °C are statements about two things.
    const isOneThing = extras.some((terms) => terms.every(isGeneral));
    return isOneThing && a.negated === b.negated ? "opposed" : null;
  }
  const isReworded = overlap < SAME_OVERLAP || extras.every((terms) => terms.length > 0);
  if (isReworded || otherFigures.flat().length > 0) return null;
  if (a.negated !== b.negated) return "opposed";
  return extras.flat().every(isGeneral) ? "same" : null;
}

export const matches = (claim: Claim, others: Claim[], outcome: "same" | "opposed"): boolean =>
  others.some((other) => compareClaims(claim, other) === outcome);

/** The claims of one block that go against another. "2 eggs" and "3 eggs" do only in what is otherwise one recipe. */
export function contradictions(claims: Claim[], others: Claim[]): Claim[] {
  const opposed = claims.filter((claim) => matches(claim, others, "opposed"));
  const isParallel = (): boolean =>
    opposed.length + claims.filter((claim) => matches(claim, others, "same")).length > claims.length * SAME_OVERLAP;
  return opposed.filter(({ text, terms }) => !ITEM.test(text) || terms.size >= MIN_ITEM_TERMS || isParallel());
}
