import type { SyntaxNode } from "@lezer/common";
import { decodeHTMLStrict } from "entities/decode";
import { HTML_CODE_PATTERN } from "./code";
import { CODE_SPAN_PATTERN, ENTITY_PATTERN, ESCAPE_PATTERN, spanCode } from "./inline";
import { codeInPre, codeOf, formulaAt, leavesOf, proseRange } from "./leaves";
import { scanner, type Rule } from "./scan";
import { LINK_PATTERN, URL_PATTERN } from "./urls";

/** Each inline form, with what a reader sees of it. */
const FORMS: Rule<void>[] = [
  [CODE_SPAN_PATTERN, ([, , inner = ""]) => spanCode(inner)],
  [HTML_CODE_PATTERN, ([, , code = ""]) => decodeHTMLStrict(code)],
  [ESCAPE_PATTERN, ([, character = ""]) => character],
  [ENTITY_PATTERN, ([entity = ""]) => decodeHTMLStrict(entity)],
  [/\$([^\s$](?:[^$\n]{0,4000}[^\s$\\])?)\$(?!\d)/, ([, tex = ""]) => tex],
  [/\[\^[\w-]+\]/, () => ""],
  [/\[\[(?:[^[\]|\n]*\|)?([^[\]\n]+)\]\]/, ([, label = ""]) => label],
  [LINK_PATTERN, ([, label = ""]) => readInline(label)],
  [`<(${URL_PATTERN})>|${URL_PATTERN}`, ([bare = "", wrapped]) => wrapped ?? bare],
  [/(\*{1,3}|~~)(?![\s*])(.{0,500}?[^\s\\*])\1/, ([, , inner = ""]) => readInline(inner)],
  [/\b(_{1,3})(?![\s_])(.{0,500}?[^\s\\_])\1\b/, ([, , inner = ""]) => readInline(inner)],
  [/`+|\n[ \t>]*/, ([run = ""]) => (run.startsWith("\n") ? "\n" : run)],
];

const readInline = scanner(/[`<\\&$[*~_\n]|https?:|www\./gi, FORMS);

function readLeaf(text: string, leaf: SyntaxNode): string {
  if (leaf.name === "FencedCode" || leaf.name === "CodeBlock") return codeOf(text, leaf);
  if (leaf.name === "HtmlCode") return codeInPre(text.slice(leaf.from, leaf.to)) ?? "";
  if (leaf.name === "Formula") return formulaAt(text, leaf.from)?.tex.join("\n") ?? "";
  if (leaf.name === "HorizontalRule") return "";
  const { from, to } = proseRange(text, leaf);
  return readInline(text.slice(from, to));
}

/** What a reader sees of some Markdown, a block a line: no marks or citations, and escapes and entities resolved. */
export function plainText(markdown: string): string {
  const text = markdown.replaceAll("\r\n", "\n");
  const blocks = leavesOf(text).map((leaf) => readLeaf(text, leaf));
  return blocks.filter(Boolean).join("\n");
}
