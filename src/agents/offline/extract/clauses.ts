import { anyOf, pattern } from "./pattern";

export interface Clause {
  /** Contractions spelled out, and openers such as "OK, so" taken off. */
  text: string;
  /** Only what is asserted can bind the speaker. */
  mood: "asserted" | "hedged" | "asked" | "supposed";
  /** Its sentence, as written. */
  sentence: string;
}

/** Nobody states a decision in more; a longer run is data. */
const MAX_SENTENCE_CHARS = 600;
/** Nobody types more in one message; the rest is pasted. */
const MAX_SENTENCES = 500;
export const LIST_MARK = /^(?:[-*+•]|\d{1,2}[.)]) (?:\[ \] )?/;

/** Each cue then needs only one spelling. */
const SPELLINGS: [RegExp, string][] = [
  [/’/g, "'"],
  [/\bcan'?t\b|\bcan not\b/gi, "cannot"],
  [/\bwon'?t\b/gi, "will not"],
  [/\b(do|does|did|is|are|was|were|has|have|had|must|should|would|could)n'?t\b/gi, "$1 not"],
  [/\bi'?m\b/gi, "I am"],
  [/\bi'?ve\b/gi, "I have"],
  [/(^|\b(?:ok|so|and|then|think|guess|maybe|but|yeah),? |, )ill\b/gi, "$1I will"],
  [/'ll\b/gi, " will"],
  [/'re\b/gi, " are"],
  [/'ve\b/gi, " have"],
  [/\b(i|we)'d\b/gi, "$1 would"],
  [/\b(\w+)'s (?=(?:gone|been|got)\b)/gi, "$1 has "],
  [/\b(it|that|he|she|there|what|budget|deadline|goal|plan)'s\b|\b(that)s\b/gi, "$1$2 is"],
  [/^((?:today|tonight|tomorrow|on \w+day|(?:this|next) \w+)),? ((?:i|we) .+?)[.!]*$/gi, "$2 $1"],
  [/(^|\b(?:ok|so),? )me and (my \w+|\w+) (?=are|have|want)/gi, "$1$2 and I "],
  [/\blets\b/gi, "let's"],
  [/\bwanna\b/gi, "want to"],
  [/\bgonna\b/gi, "going to"],
  [/\bgotta\b/gi, "got to"],
  [
    /\b(i|we|am|are|will|have|let's|would|should)(?: (?:also|then|still|really|just|definitely|actually|now|finally|already|both|all|absolutely|officially|currently|honestly|go ahead and))+\b/gi,
    "$1",
  ],
];

const OPENERS = pattern`^(?:${anyOf(`ok(?:ay)?, alright, all right, right(?! now), so, yeah, yes, yep, sure, fine, good,
  great, cool, perfect, thanks, thank you, well, oh, ah, hmm+, ugh, and, but, then, also, plus, actually, wait, anyway,
  now, please, sorry, right then, tbh, long term, honestly, hi, hey, hello, btw, by the way, update(?=[:,]), good news, fair enough, in that case, in the end,
  sounds good, you are right, on second thoughts?, on reflection, change of plans?, one more thing, for now, first(?=,| i | we ), next(?=,| i | we ), decided(?=,| we| i ), sold(?=,), no(?=,), no no,
  nah, just(?= \\w+ed), still(?= need| have| got), yesterday`)}(?:[,:!]? |[,:!]?$))+`;

const SUBJECT = anyOf("i, we, it, that, he, she, they, let's, my, our, there");
const QUESTION_OPENER = `(?:${anyOf("what, how, why, which, where, when, who")}(?: \\w+)? (?:is|are|do|does|did|should|would|can|about)
  |${anyOf("should, shall, could, would, can, cannot, do, does, did, is, are, am, will")} (?:not (?=i|we|you))?
  ${anyOf("i, we, you, it, that, this, there, they, he, she")}|any (?:ideas|tips|advice|thoughts))\\b`;
const DASH = " [—–-]{1,2} |—";
const BOUNDARY = pattern`; |${DASH}|, (?=(?:and|but|so|then|though|because|people|not sure|going with|(?:have|need) to) |${SUBJECT} |${QUESTION_OPENER})
  | (?=(?:and|but|so) (?:(?:i|we|it|there|let's) |${QUESTION_OPENER}))`;

const ASKED = pattern`^${QUESTION_OPENER}`;
const HEDGED = pattern`\b${anyOf(`maybe, perhaps, possibly, probably, might, (?:i|we|it) (?:may|could), not sure, unsure,
  i (?:think|guess|suppose|reckon|feel like), thinking (?:of|about), considering, leaning, tempted, wonder(?:s|ing)?,
  toying, torn, undecided, not (?:yet )?decided, cannot decide, on the fence, part of me, hopefully, likely, idk,
  do not know, would (?:be|mean|cost|work), at some point, some ?day, one day, either, whether`)}\b|^think\b`;
const SUPPOSED = pattern`(?:^|[^n] )(?:if|unless|suppose|supposing|assuming|hypothetically|in theory|in case|depending)\b
  |^when (?:i|we)\b|\blet's say\b|\b(?:kidding|joking|jk)\b`;
/** A sentence that takes the edge off the one before it. */
const SECOND_THOUGHT = pattern`^(?:(?:actually|well|hmm+|but|though),? )*(?:or\b|(?:maybe|probably|i think|i guess)\W*$
  |(?:i am )?not sure(?: yet| though)?\W*$|let me think|just kidding|wait\W+(?:actually|no)\b|no,? wait|.{1,40} might be better)`;

/** The clauses of a message's lines, in order. */
export function clausesOf(lines: string[]): Clause[] {
  const sentences = lines
    .flatMap(splitSentences)
    .slice(0, MAX_SENTENCES)
    .filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS)
    .map((sentence) => SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), sentence));
  return sentences.flatMap((sentence, i) => splitClauses(sentence, SECOND_THOUGHT.test(sentences[i + 1] ?? "")));
}

/** The shared segmenter does not end a sentence before a small letter, which is how people type in a chat. */
export function splitSentences(line: string): string[] {
  return line
    .replace(LIST_MARK, "")
    .replace(
      /(\b(?:e\.g|i\.e|vs|dr|mrs?|ms|st|approx)\. )|([.!?]) /gi,
      (_, kept?: string, end?: string) => kept ?? `${end}\n`,
    )
    .split("\n");
}

function splitClauses(sentence: string, isDoubted: boolean): Clause[] {
  const written = sentence.split(BOUNDARY);
  const parts = written.map((part) => part.replace(OPENERS, ""));
  // "I'll take the train, is that wise?" decides and then asks. "So I'll take the train, then?" only asks.
  const firstAsked = parts.findIndex((part) => ASKED.test(part));
  const askedFrom = firstAsked >= 0 ? firstAsked : /\?[!?]*$/.test(sentence) ? 0 : Infinity;
  let carried: Clause["mood"] = isDoubted ? "hedged" : "asserted";
  return parts.map((part, i) => {
    // A doubt or a condition holds for the rest of its sentence, up to a "but" or a "so".
    if (/^(?:but|so) /i.test(written[i] ?? "") && !isDoubted) carried = "asserted";
    if (SUPPOSED.test(part) || /^if\b/i.test(parts[i + 1] ?? "")) carried = "supposed";
    else if (HEDGED.test(part) || /^(?:i am )?not sure(?: yet)?$/i.test(bare(parts[i + 1] ?? ""))) carried = "hedged";
    return { text: bare(part), mood: i >= askedFrom ? "asked" : carried, sentence };
  });
}

const bare = (part: string): string =>
  part.replace(/(?:,? (?:lol|haha|though|tho|tbh|btw|please|thanks))?[\s.!?,:]*$/i, "");
