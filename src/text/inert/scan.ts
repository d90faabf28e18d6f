/** A pattern, and what to write for a match. Null leaves the place to the rules further down. */
export type Rule<Context> = [
  pattern: string | RegExp,
  write: (match: RegExpExecArray, context: Context) => string | null,
];

/**
 * Makes a function that rewrites a text from left to right. Wherever `starts` matches, the first rule that
 * applies takes its stretch of the text, so that no rule sees the inside of another's match.
 */
export function scanner<Context>(starts: RegExp, rules: Rule<Context>[]): (text: string, context: Context) => string {
  const sticky = rules.map(([pattern, write]) => [new RegExp(pattern, "iy"), write] as const);
  return (text, context) => {
    let result = "";
    let done = 0;
    for (const { index } of text.matchAll(starts)) {
      if (index < done) continue;
      for (const [pattern, write] of sticky) {
        pattern.lastIndex = index;
        const match = pattern.exec(text);
        const written = match && write(match, context);
        if (!match || written === null) continue;
        const kept = text.slice(done, index);
        // What is dropped, or moved to a new line, takes the space before it along.
        result += (/^(\n|$)/.test(written) ? kept.replace(/ $/, "") : kept) + written;
        done = index + match[0].length;
        break;
      }
    }
    return result + text.slice(done);
  };
}
