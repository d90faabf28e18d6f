import { lineBreakOf } from "./frontmatter";
import { hashOf } from "./page/blocks";

const HASH_LENGTH = 4;
/** Ends a generated list, and holds a hash of each of its lines. */
const SIGNATURE = /^%%insightmesh-lines ([0-9a-z]*)%%\s*$/m;

const lineHash = (line: string): string => hashOf(line.trimEnd()).slice(0, HASH_LENGTH);

/**
 * Replaces the lines that were generated last time with new ones, in the place of the first, or else at the end.
 * A line that the user wrote or changed is kept: above the new lines when it stood above, and otherwise below.
 */
export function replaceGenerated(text: string, lines: string[]): string {
  const generated = new Set(SIGNATURE.exec(text)?.[1]?.match(new RegExp(`.{${HASH_LENGTH}}`, "g")));
  const above: string[] = [];
  const below: string[] = [];
  let passed = false;
  let dropping = false;
  for (const line of text.split(/^/m)) {
    // A blank line goes with the line before it.
    if (line.trim()) dropping = SIGNATURE.test(line) || generated.has(lineHash(line));
    passed ||= dropping;
    if (!dropping) (passed ? below : above).push(line);
  }
  const top = above.join("");
  if (lines.length === 0) return top + below.join("");
  const lineBreak = lineBreakOf(text);
  const gap = top.trim() && !/\n\r?\n$/.test(top) ? lineBreak.repeat(top.endsWith("\n") ? 1 : 2) : "";
  const signature = `%%insightmesh-lines ${lines.filter(Boolean).map(lineHash).join("")}%%`;
  return top + gap + [...lines, "", signature, "", ""].join(lineBreak) + below.join("");
}
