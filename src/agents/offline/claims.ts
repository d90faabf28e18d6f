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
/** Of the claims that have a term, only this many of the latest are compared. It keeps the work linear. */
const MAX_POSTINGS = 24;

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

/** Two claims say the same, cannot both hold, or have the same frame around different things. */
type Outcome = "same" | "opposed" | "variant";

function compareClaims(a: Claim, b: Claim): Outcome | null {
  if (a.text.trim() === b.text.trim()) return "same";
  if (a.terms.size < MIN_TERMS) return null;
  let shared = 0;
  for (const term of a.terms) if (b.terms.has(term)) shared++;
  const overlap = shared / (a.terms.size + b.terms.size - shared);
  if (overlap < FIGURE_OVERLAP) return null;

  const extras = [missingFrom(b.terms, a.terms), missingFrom(a.terms, b.terms)];
  const otherFigures = [missingFrom(b.figures, a.figures), missingFrom(a.figures, b.figures)];
  // Rye at 220 °C and wheat at 245 °C are statements about two things.
  if (!extras.some((terms) => terms.every(isGeneral))) return "variant";
  if (otherFigures.every((figures) => figures.length > 0)) return a.negated === b.negated ? "opposed" : null;
  const isReworded = overlap < SAME_OVERLAP || extras.every((terms) => terms.length > 0);
  if (isReworded || otherFigures.flat().length > 0) return null;
  if (a.negated !== b.negated) return "opposed";
  return extras.flat().every(isGeneral) ? "same" : null;
}

/** How a new claim stands to a known one, and where that one is. */
export interface Link<Home> {
  claim: Claim;
  known: Claim;
  home: Home;
  outcome: Outcome;
}

const keysOf = ({ terms, text }: Claim): string[] => (terms.size < MIN_TERMS ? [text.trim()] : [...terms]);

/** Finds the claims that repeat or oppose another, without comparing them all. */
export class ClaimIndex<Home> {
  private readonly homes = new Map<Claim, Home>();
  private readonly postings = new Map<string, Claim[]>();

  add(claims: Claim[], home: Home): void {
    for (const claim of claims) {
      this.homes.set(claim, home);
      for (const key of keysOf(claim)) {
        this.postings.set(key, [...this.having(key).slice(1 - MAX_POSTINGS), claim]);
      }
    }
  }

  remove(claims: Claim[]): void {
    for (const claim of claims) this.homes.delete(claim);
  }

  linksOf(claims: Claim[]): Link<Home>[] {
    return claims.flatMap((claim) => {
      // A claim that shares enough of the terms has one of these, the rarest.
      const keys = keysOf(claim).map((key) => this.having(key));
      const rarest = keys.sort((a, b) => a.length - b.length).slice(0, keys.length * (1 - FIGURE_OVERLAP) + 1);
      return [...new Set(rarest.flat())].flatMap((known) => {
        const [home, outcome] = [this.homes.get(known), compareClaims(claim, known)];
        return home && outcome ? { claim, known, home, outcome } : [];
      });
    });
  }

  private having(key: string): Claim[] {
    return this.postings.get(key) ?? [];
  }
}

/**
 * The claims of a block that go against another block, given the links between the two.
 * "2 eggs" and "3 eggs" do only in what is otherwise one recipe.
 */
export function contradictions(claims: Claim[], links: Link<unknown>[]): Claim[] {
  const paired = new Set(links.filter(({ outcome }) => outcome !== "variant").map(({ claim }) => claim));
  // 6 minutes for a runny yolk and 11 for a firm one: another sentence shows that these are two cases.
  if (links.some(({ claim }) => !paired.has(claim))) return [];
  const isParallel = paired.size > claims.length * SAME_OVERLAP;
  return links
    .filter(({ outcome }) => outcome === "opposed")
    .map(({ claim }) => claim)
    .filter(({ text, terms }) => !ITEM.test(text) || terms.size >= MIN_ITEM_TERMS || isParallel);
}
