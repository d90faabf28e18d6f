import type { SyntaxNode } from "@lezer/common";
import { parser, type BlockContext, type BlockParser, type Line } from "@lezer/markdown";
import { takeLines, withLimits, withoutInline } from "../markdown";
import { blockNeedsHtml, codeInHtml } from "./code";
import { inertTex } from "./math";

const CONTAINERS = new Set(["Document", "Blockquote", "BulletList", "OrderedList", "ListItem"]);

/** Blocks only. HTML and link definitions are left as paragraphs, since they are to become text. */
const blockParser = parser.configure([withoutInline, withLimits]).configure({
  defineNodes: ["HtmlCode", "Formula"].map((name) => ({ name, block: true })),
  remove: ["HTMLBlock", "LinkReference"],
});

/** What stands on a line before an offset. */
export const leadIn = (text: string, at: number): string => text.slice(at && text.lastIndexOf("\n", at - 1) + 1, at);

/** What starts the next line of a block that has this lead-in. */
export const continuation = (lead: string): string => lead.replace(/[^>\t]/g, " ").replace(/>$/, "> ");

/** The display formula whose opening mark stands alone on its line at the offset: its TeX and its count of lines. */
export function formulaAt(text: string, at: number): { tex: string[]; lines: number } | null {
  const pattern = /(?:\\\[ *\n((?:[^\\]|\\[^[\]]){1,8000})\\\]|\$\$ *\n((?:[^$\\]|\\[^]){1,8000})\$\$) *(?=\n|$)/y;
  pattern.lastIndex = at;
  const match = pattern.exec(text);
  if (!match) return null;
  const prefix = continuation(leadIn(text, at));
  const lines = (match[1] ?? match[2] ?? "").split("\n");
  if (!lines.every((line) => line.startsWith(prefix))) return null;
  const tex = inertTex(lines.map((line) => line.slice(prefix.length)).join("\n"));
  return tex && { tex, lines: lines.length + 1 };
}

/** The code in a line that holds one of our own HTML blocks. */
export function codeInPre(line: string): string | null {
  const html = /^<pre>(.*)<\/pre>$/.exec(line)?.[1];
  const code = html && codeInHtml(html);
  return code && blockNeedsHtml(code) ? code : null;
}

/** A block of as many lines as `count` finds at the start of a line. */
function linesBlock(name: string, count: (context: BlockContext, line: Line) => number): BlockParser {
  return {
    name,
    before: "FencedCode",
    endLeaf: (context, line) => count(context, line) > 0,
    parse: (context, line) => takeLines(context, line, name, count(context, line)),
  };
}

/** The blocks of a text that hold no other block, in order. */
export function leavesOf(text: string): SyntaxNode[] {
  const parseBlock = [
    linesBlock("HtmlCode", (_context, line) => Number(codeInPre(line.text.slice(line.pos)) !== null)),
    linesBlock("Formula", (context, line) => formulaAt(text, context.lineStart + line.pos)?.lines ?? 0),
  ];
  const leaves: SyntaxNode[] = [];
  blockParser
    .configure({ parseBlock })
    .parse(text)
    .iterate({
      enter({ name, node }) {
        if (CONTAINERS.has(name)) return true;
        if (!name.endsWith("Mark")) leaves.push(node);
        return false;
      },
    });
  return leaves;
}

/** Where the text of a paragraph or heading lies, without its marks and outer space. */
export function proseRange(text: string, leaf: SyntaxNode): { from: number; to: number } {
  const marks = leaf.getChildren("HeaderMark");
  const from = leaf.name.startsWith("ATX") ? (marks.shift()?.to ?? leaf.from) : leaf.from;
  const closing = marks[0]?.from ?? leaf.to;
  const prose = text.slice(from, leaf.name.startsWith("Setext") ? text.lastIndexOf("\n", closing) : closing).trimEnd();
  return { from: from + prose.length - prose.trimStart().length, to: from + prose.length };
}

/** The code in a fenced or indented block. */
export function codeOf(text: string, leaf: SyntaxNode): string {
  const pieces = leaf.getChildren("CodeText");
  const code = pieces.map(({ from, to }) => text.slice(from, to)).join("");
  // The parser leaves a fence's own indentation on its lines.
  const filled = pieces.find(({ from }) => text[from] !== "\n");
  const indent = leadIn(text, leaf.from).length - (filled ? leadIn(text, filled.from).length : 0);
  return leaf.name === "FencedCode" ? outdent(code, indent) : code;
}

export const outdent = (text: string, spaces: number): string =>
  spaces > 0 ? text.replace(new RegExp(`^ {1,${spaces}}`, "gm"), "") : text;
