import { anyOf, pattern } from "./pattern";

const MAX_CHARS = 160;

/** Words that began their sentence and now stand inside the summary. */
const MOVED = / (?:The|An?|On|This|Next|To(?:day|night|morrow))\b(?= [a-z]| \w+day|$)/;
const REASON = pattern`,? ${anyOf("because, since(?= (?:i|we|it|they|the) ), cause, as it is, so that")} .*|, (?:which|who) .*`;
const FILLER = pattern`(?:,? ${anyOf("then, actually, after all, anyway, for sure, too, as well, obviously, by the way")})+$`;
/** The option that was turned down, or the figure that no longer holds. */
const ALTERNATIVE =
  /(?:,? (?:instead of|rather than)|,(?: and)? not| and not) (.+?)(?= for |,|$)|^(switch) from (.+?)(?= to )/i;

/** A clause as a short statement that stands alone. */
export function summaryOf(text: string): string {
  const plain = text
    .replace(MOVED, (word) => word.toLowerCase())
    .replace(REASON, "")
    .replace(FILLER, "")
    .replace(/,\s*$/, "")
    .trim();
  const short = plain.length > MAX_CHARS ? `${plain.slice(0, MAX_CHARS).replace(/ \S*$/, "")}…` : plain;
  // "iPad" and "mdBook" keep their spelling.
  return short.replace(/^[a-z](?![a-z]*[A-Z])/, (letter) => letter.toUpperCase());
}

/** "Take the train instead of flying" says "Take the train" and turns down "flying". */
export function splitAlternative(text: string): { kept: string; turnedDown: string } {
  const [, instead, , from] = ALTERNATIVE.exec(text) ?? [];
  return { kept: text.replace(ALTERNATIVE, "$2"), turnedDown: instead ?? from ?? "" };
}
