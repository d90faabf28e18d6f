import * as z from "zod";
import { terms } from "../text/words";

/** What a decision is about, in stems: "Use SQLite instead of Postgres for storage". */
export const stanceSchema = z.object({
  /** What is done, unless the verb merely chooses: "book" differs from "pay", but "use" is "pick". */
  action: z.string(),
  /** SQLite. */
  chosen: z.array(z.string()),
  /** Postgres. */
  refused: z.array(z.string()),
  /** Storage. */
  purpose: z.array(z.string()),
  /** The words say that this takes the place of something. */
  isChange: z.boolean(),
});
export type Stance = z.infer<typeof stanceSchema>;

const CHOOSING =
  /^(?:(?:go|going|stick|sticking|stay) (?:with|for|back to)|(?:switch|switching|move|moving|change|migrate|revert)(?: back| over)?(?: to)?|settled? on|opt for|us(?:e|ing)|choose|chose|pick|adopt|take|get|keep)\b/i;
const SUBJECT = /^(?:(?:i|we)(?:'ll| will|'re| are|'m| am)?|let's|decided (?:to|on))\s+/i;
const REFUSING = /^(?:do not|don't|not|no longer|never|no|stop|drop|avoid|skip)\s+/i;
const ALTERNATIVE =
  /(?:\b(?:instead of|rather than|in place of)|, not) (.+?)(?= for | as |$)|^(?:switch|mov|chang|migrat)\w* from (.+?)(?= to )/i;
const PURPOSE = /^for ([^,]+),| (?:for|as) (.+)/i;
const PLACE = / (?:to|on|in|with|at) (.+)/i;
const CHANGE = /^(?:switch|move to|change|migrate|revert|go back)|\b(?:instead|after all)\b/i;
const REASON = /(?: because | since | so that |; | \[superseded: ).*/i;
/** An undertaking has room for many decisions: React and Postgres can both be "for the app". */
export const UNDERTAKINGS = new Set(
  terms("app application project site website service system product now trip holiday wedding party thesis house work"),
);

export function stanceOf(summary: string): Stance {
  const whole = summary.replace(REASON, "").replace(SUBJECT, "");
  const [, instead, from] = ALTERNATIVE.exec(whole) ?? [];
  const stated = whole.replace(ALTERNATIVE, from ? "switch" : "").replace(/\b(?:instead|after all)\b/i, "");
  const verbal = stated.replace(REFUSING, "");
  const object = verbal.replace(CHOOSING, "");
  const [phrase = "", ...captured] = PURPOSE.exec(object) ?? PLACE.exec(object) ?? [];
  const choice = terms(object.replace(phrase, " "));
  const action = object === verbal && phrase && choice.length > 1 ? (choice.shift() ?? "") : "";
  const isRefusal = verbal !== stated;
  return {
    action,
    chosen: isRefusal ? [] : choice,
    refused: isRefusal ? choice : terms(instead ?? from ?? ""),
    purpose: terms(captured.join(" ")),
    isChange: CHANGE.test(whole),
  };
}

/** Whether there is something in `part`, and all of it is in `whole`. */
export const within = (part: string[], whole: string[]): boolean =>
  part.length > 0 && part.every((term) => whole.includes(term));

export const overlaps = (a: string[], b: string[]): boolean => a.some((term) => b.includes(term));

export const agrees = (a: Stance, b: Stance): boolean => within(a.chosen, b.chosen) || within(b.chosen, a.chosen);

/**
 * Whether a later decision takes the place of an earlier one: it turns down what that chose, or chooses something
 * else for the same purpose. Unless both are known to be about the same undertaking, the words must be more exact.
 */
export function replaces(later: Stance, earlier: Stance, isSameUndertaking: boolean): boolean {
  const isSamePurpose = within(later.purpose, earlier.purpose) && within(earlier.purpose, later.purpose);
  const isOpposite =
    within(later.refused, earlier.chosen) ||
    within(earlier.chosen, later.refused) ||
    within(earlier.refused, later.chosen);
  if (isOpposite) {
    const isBareRefusal = later.chosen.length === 0 || earlier.chosen.length === 0;
    const unstated = [later, earlier].filter(({ purpose }) => purpose.length === 0).length;
    return isSamePurpose || (unstated > 0 && isSameUndertaking) || (unstated === 2 && isBareRefusal);
  }
  if (!isSamePurpose || later.action !== earlier.action || agrees(later, earlier)) return false;
  if (later.chosen.length === 0 || earlier.chosen.length === 0) return false;
  if (!later.isChange && UNDERTAKINGS.has(later.purpose.at(-1) ?? "")) return false;
  return isSameUndertaking || later.isChange || later.purpose.length > 1;
}
