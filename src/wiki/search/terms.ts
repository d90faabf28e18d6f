import { stem, words } from "../../text/words";

const MAX_KNOWN_TOKENS = 100_000;
/** A longer one is a hash or encoded data. */
const MAX_WORD_LENGTH = 40;
/** Chinese, Japanese, Korean and Thai letters, and whatever stands between them. */
const SCRIPT_RUN = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+)/u;

/** Where a word ends in these scripts depends on its neighbours, so a note and a query share only pairs of letters. */
function letterPairs(run: string): string[] {
  const letters = [...run];
  return letters.length === 1 ? letters : letters.slice(1).map((letter, before) => `${letters[before]}${letter}`);
}

export const isPaired = (word: string): boolean => SCRIPT_RUN.test(word);

/** The words of a text as the search takes them. `Node.js` and `max_size` count whole and in parts. */
export function searchWords(text: string): string[] {
  return text
    .normalize("NFKC")
    .split(SCRIPT_RUN)
    .flatMap((part, position) => (position % 2 === 1 ? letterPairs(part) : words(part)))
    .filter((word) => word.length <= MAX_WORD_LENGTH)
    .flatMap((word) => (/\p{L}[._]\p{L}/u.test(word) ? [word, ...word.split(/[._]+/).filter(Boolean)] : word));
}

const knownTokens = new Map<string, string[]>();

/** Most of what stands between two spaces has been seen before, which makes indexing several times faster. */
function termsOfToken(token: string): string[] {
  let found = knownTokens.get(token);
  if (!found) {
    found = searchWords(token).map(stem);
    if (knownTokens.size >= MAX_KNOWN_TOKENS) knownTokens.clear();
    if (token.length <= MAX_WORD_LENGTH) knownTokens.set(token, found);
  }
  return found;
}

/** How often each stem occurs in a text. */
export function countTerms(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const token of text.split(/\s+/))
    for (const term of termsOfToken(token)) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}
