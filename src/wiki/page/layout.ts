const CODE_START = /```|~~~|<pre|\$\$/;
const TABLE_ROW = /^[ >]*\|/;
const BULLET = /^([ >]*)[*+] /;
const CODE_OR_UNDERSCORES = /`[^`]*`|\b_{1,3}|_{1,3}\b/g;

const unpadded = (row: string): string => row.replace(/([ -])\1+/g, "$1").replace(/ ?\| ?/g, "|");

function plainLine(line: string): string {
  return (TABLE_ROW.test(line) ? unpadded(line) : line)
    .trimEnd()
    .replace(BULLET, "$1- ")
    .replace(CODE_OR_UNDERSCORES, (found) => (found.startsWith("`") ? found : "*".repeat(found.length)));
}

/**
 * Evens out what a formatter or Obsidian's table editor changes by itself: the padding of tables, the signs for
 * bullets and emphasis, and spaces at the end of a line. In code every character counts.
 */
export function withoutLayout(text: string): string {
  const end = CODE_START.exec(text)?.index ?? text.length;
  return text.slice(0, end).split("\n").map(plainLine).join("\n") + text.slice(end);
}
