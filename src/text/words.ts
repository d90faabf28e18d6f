import { stemmer } from "stemmer";
import { ara, deu, eng, fra, hin, ita, jpn, kor, nld, pol, por, rus, spa, swe, tha, tur, ukr, zho } from "stopword";

/** Keeps `C#`, `C++`, `Node.js`, `don't` and `1.5` whole. */
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*(?:['’.][\p{Ll}\p{N}]+)*(?:(?:#|\+\+)(?![\p{L}\p{N}]))?/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** A segmenter's time grows with the square of its input in some engines, so it gets short pieces. */
const PIECE = /[^]{1,1500}(?:[.!?]\s+|[。！？\n]|$)|[^]{1,1500}/gu;
/** Up to one of the usual places where a sentence is sure to end. */
const STRETCH = /(?=[^])[^]*?(?:\n|[.!?] (?=[A-Z])|$)/g;
/** A stretch without this is one sentence, as most are, and needs no segmenter. */
const MAY_BREAK = /[\p{Sentence_Terminal}\u2024](?! *\n?$)|[\r\u0085\u2028\u2029]/u;
/** Where a segmenter cuts and a reader would not: a list's number, an abbreviation, a mark inside code or an address. */
const NO_SENTENCE_END = /(?:^ *\d{1,2}|\b(?:Mrs?|Ms|Dr|St|vs|e\.g|i\.e|approx))\. *$|[!-~]$/;
const MAX_CACHED_STEMS = 100_000;
const LANGUAGE_SAMPLE = 400;

/** Made when first needed, as that loads ICU's rules. */
const segmenters: { word?: Intl.Segmenter; sentence?: Intl.Segmenter } = {};

/** Going by offset makes no iterator, which is one more native object for the garbage collector to pause over. */
function segments(granularity: keyof typeof segmenters, piece: string): string[] {
  // A fixed locale, so that every device cuts a text in the same places.
  const all = (segmenters[granularity] ??= new Intl.Segmenter("en", { granularity })).segment(piece);
  const found: string[] = [];
  for (let next = all.containing(0); next; next = all.containing(next.index + next.segment.length))
    found.push(next.segment);
  return found;
}

const piecesOf = (text: string): string[] => text.match(PIECE) ?? [];

/** Whether the text has a script that puts no spaces between words. */
export const isUnspaced = (text: string): boolean => UNSPACED.test(text);

/** The words of a text as written, in any script. */
export function words(text: string): string[] {
  const runs = text.normalize().match(WORD) ?? [];
  const split = (run: string): string[] => piecesOf(run).flatMap((piece) => segments("word", piece));
  return isUnspaced(text) ? runs.flatMap((run) => (isUnspaced(run) ? split(run) : run)) : runs;
}

/** The sentences of a text, each with the space after it: joined, they are the text. */
export function sentences(text: string): string[] {
  const found: string[] = [];
  let previous = "";
  const split = (stretch: string): string[] => (MAY_BREAK.test(stretch) ? segments("sentence", stretch) : [stretch]);
  const stretches = piecesOf(text).flatMap((piece) => piece.match(STRETCH) ?? []);
  for (const segment of stretches.flatMap(split)) {
    found.push(NO_SENTENCE_END.test(previous.slice(-10)) ? (found.pop() ?? "") + segment : segment);
    previous = segment;
  }
  return found;
}

const stems = new Map<string, string>();

/** What the forms of a word share: no case, accents, English ending or Arabic article. */
export function stem(word: string): string {
  let found = stems.get(word);
  if (found === undefined) {
    const bare = word
      .toLowerCase()
      .normalize("NFKD")
      .replace(/[\u0300-\u036f\u064b-\u0655]|['’]s$|^(?:[وبف]?ال|لل)(?=...)|^(?:[cdjlmnst]|qu)['’]/g, "")
      .normalize();
    // Short words are mostly acronyms, but "day" must meet "days", whose stem is "dai".
    found = /^(?:[a-z]{4,30}|[a-z]{2}y)$/.test(bare) ? stemmer(bare) : bare;
    if (stems.size >= MAX_CACHED_STEMS) stems.clear();
    stems.set(word, found);
  }
  return found;
}

/** What the package's short English list leaves out. */
const MORE_ENGLISH = `above again against always anything aren't below can't cannot couldn't didn't does doesn't doing
  don't down during either else even ever every everything few further hasn't haven't having he's hers however i'd i'll
  i'm i've isn't it's its itself just let's may mine myself neither no nor not nothing off once onto ours own per
  rather shall she shouldn't so something than that's theirs themselves there's they'll they're though thus unless
  until upon us via vs wasn't we'll we're we've what's when whether whose why will within without won't wouldn't yet
  you'd you'll you're you've yours yourself here's whats thats dont doesnt didnt isnt cant im ive`.split(/\s+/);

const ENGLISH = new Set([...eng, ...MORE_ENGLISH]);
const LANGUAGES = [
  ENGLISH,
  ...[fra, deu, spa, por, ita, nld, pol, swe, tur, rus, ukr, ara, hin, zho, jpn, kor, tha].map((list) => new Set(list)),
];
const ANY_LANGUAGE = new Set(LANGUAGES.flatMap((list) => [...list]));

const plain = (word: string): string => word.toLowerCase().replace("’", "'");

/**
 * A test for the stop words of the language that these words are in, and of English, which turns up in all of them.
 * One list for all languages would drop "car", "war" and "son".
 */
export function stopWordTest(sample: string[]): (word: string) => boolean {
  const opening = [...new Set(sample.slice(0, LANGUAGE_SAMPLE).map(plain))];
  const known = opening.filter((word) => ANY_LANGUAGE.has(word));
  const hits = LANGUAGES.map((list) => known.filter((word) => list.has(word)).length);
  const most = Math.max(...hits);
  const language = (most > 2 && LANGUAGES[hits.indexOf(most)]) || ENGLISH;
  return (word) => {
    const key = plain(word);
    return ENGLISH.has(key) || language.has(key);
  };
}

/** The stems of the words that carry meaning, in order. */
export function terms(text: string): string[] {
  const all = words(text);
  const isStopWord = stopWordTest(all);
  return all.filter((word) => !isStopWord(word)).map(stem);
}
