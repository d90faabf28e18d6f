import type { SyntaxNode } from "@lezer/common";
import { blockNeedsHtml, htmlCode, inertInfo, lengthenOuterFences, markAround } from "./code";
import { inertInline, type InlineOptions } from "./inline";
import { codeOf, continuation, formulaAt, leadIn, leavesOf, proseRange } from "./leaves";
import { displayMath } from "./math";

interface Splice {
  from: number;
  to: number;
  text: string;
}

/** A new block of code. The prefix starts each line after the first. */
export function codeBlock(code: string, prefix = "", info = "", mark = "```"): string {
  if (blockNeedsHtml(code)) return `<pre>${htmlCode(code)}</pre>`;
  const fence = markAround(code, mark);
  return [fence + info, ...code.split("\n"), fence].join(`\n${prefix}`);
}

/** Tools that read line by line find a fence only after quote marks and one plain list mark. Others get a fresh line. */
function fenceLead(lead: string): string {
  const isPlain = /^[\s>]*(?:[-*+] |\d+\. )?$/.test(lead);
  return isPlain ? (lead.endsWith(">") ? " " : "") : `&nbsp;\n${continuation(lead)}`;
}

function fencedCode(text: string, leaf: SyntaxNode): Splice[] {
  const code = codeOf(text, leaf);
  const { from, to } = leaf;
  if (blockNeedsHtml(code)) return [{ from, to, text: codeBlock(code) }];
  const [opening = leaf, closing] = leaf.getChildren("CodeMark");
  const info = leaf.getChild("CodeInfo");
  const lead = leadIn(text, from);
  const fence = markAround(code, text.slice(from, opening.to));
  const language = info ? inertInfo(text.slice(info.from, info.to)) : "";
  return [
    { from, to: (info ?? opening).to, text: fenceLead(lead) + fence + language },
    closing ? { from: closing.from, to, text: fence } : { from: to, to, text: `\n${continuation(lead)}${fence}` },
  ];
}

function indentedCode(text: string, leaf: SyntaxNode): Splice {
  const indented = leadIn(text, leaf.from);
  const lead = leaf.parent?.type.isTop ? "" : indented.replace(/(?: {1,4}|\t)$/, "");
  const block = codeBlock(codeOf(text, leaf), continuation(lead));
  return { from: leaf.from - indented.length + lead.length, to: leaf.to, text: block };
}

function formula(text: string, { from, to }: SyntaxNode): Splice {
  const lead = leadIn(text, from);
  const isGlued = lead === "" && from > 1 && text[from - 2] !== "\n";
  return { from, to, text: (isGlued ? "\n" : "") + displayMath(formulaAt(text, from)?.tex ?? [], continuation(lead)) };
}

const isTableRule = (line: string): boolean => /^[\s>|:-]+$/.test(line) && line.includes("-");

function prose(text: string, leaf: SyntaxNode, options: InlineOptions): Splice {
  const { from, to } = proseRange(text, leaf);
  const source = text.slice(from, to);
  const lead = leadIn(text, from);
  const callout = (/> ?$/.test(lead) && /^\[![\w-]+\][+-]?(?=\s)/.exec(source)?.[0]) || "";
  const prefix = leaf.name === "Paragraph" ? continuation(lead) : undefined;
  const inTable = source.includes("|") && text.slice(from, leaf.to).split("\n").some(isTableRule);
  const inert = inertInline(source.slice(callout.length), { ...options, prefix, inTable });
  return { from, to, text: callout + (callout ? inert : inert.trimStart()) };
}

function splicesFor(text: string, leaf: SyntaxNode, options: InlineOptions): Splice[] {
  const { name, from, to } = leaf;
  if (name === "FencedCode") return fencedCode(text, leaf);
  if (name === "CodeBlock") return [indentedCode(text, leaf)];
  if (name === "Formula") return [formula(text, leaf)];
  if (name === "TooDeep") return [{ from, to, text: text.slice(from, to).replace(/\D/, "\\$&") }];
  // At the top of a note, three dashes would open frontmatter.
  if (name === "HorizontalRule") return from === 0 ? [{ from, to, text: "***" }] : [];
  return name === "HtmlCode" ? [] : [prose(text, leaf, options)];
}

/** One round of rewriting. A text that it leaves unchanged is inert. */
export function inertBlocks(markdown: string, options: InlineOptions): string {
  const text = lengthenOuterFences(markdown);
  let result = "";
  let done = 0;
  for (const splice of leavesOf(text).flatMap((leaf) => splicesFor(text, leaf, options))) {
    result += text.slice(done, splice.from) + splice.text;
    done = splice.to;
  }
  return (result + text.slice(done)).trim();
}
