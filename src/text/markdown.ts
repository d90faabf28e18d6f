import { GFM, parser, type MarkdownConfig } from "@lezer/markdown";

/** The two block forms of Obsidian's Markdown that GFM lacks and that decide where blocks end. */
const obsidianBlocks: MarkdownConfig = {
  defineNodes: [
    { name: "FootnoteDefinition", block: true },
    { name: "MathBlock", block: true },
  ],
  parseBlock: [
    {
      name: "FootnoteDefinition",
      before: "LinkReference",
      parse(context, line) {
        if (!/^\[\^[^\]\s]+\]:/.test(line.text)) return false;
        context.addElement(context.elt("FootnoteDefinition", context.lineStart, context.lineStart + line.text.length));
        context.nextLine();
        return true;
      },
    },
    {
      name: "MathBlock",
      before: "FencedCode",
      parse(context, line) {
        if (line.text.trimEnd() !== "$$") return false;
        const start = context.lineStart;
        let end = start + line.text.length;
        for (let closed = false; context.nextLine() && !closed;) {
          end = context.lineStart + line.text.length;
          closed = line.text.trimEnd().endsWith("$$");
        }
        context.addElement(context.elt("MathBlock", start, end));
        return true;
      },
    },
  ],
};

/** The parser's inline rules take quadratic time on stray marks, so a paragraph past this length is one opaque node. */
const MAX_INLINE_LENGTH = 20_000;

const boundedInline: MarkdownConfig = {
  defineNodes: ["LongText"],
  parseInline: [
    {
      name: "LongText",
      before: "Escape",
      parse: (context, _next, at) =>
        context.text.length > MAX_INLINE_LENGTH ? context.addElement(context.elt("LongText", at, context.end)) : -1,
    },
  ],
};

export const markdownParser = parser.configure([GFM, obsidianBlocks, boundedInline]);

/** Makes a parser find blocks alone, which is several times faster. */
export const withoutInline: MarkdownConfig = {
  remove: "Escape Entity InlineCode HTMLTag Emphasis HardBreak Link Image LinkEnd Strikethrough Autolink".split(" "),
};

const blockParser = markdownParser.configure(withoutInline);

/** The parser knows only LF. Putting the CR's place after the line break would shift offsets, so it becomes a space. */
const withoutReturns = (text: string): string => text.replaceAll("\r", " ");

export interface Span {
  /** The parser's node name: Paragraph, BulletList, FencedCode, Table, ATXHeading2, FootnoteDefinition, … */
  type: string;
  start: number;
  end: number;
}

/** The top-level blocks of a text, by offset. Each starts at the start of its line and has no trailing space. */
export function blockSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (let node = blockParser.parse(withoutReturns(text)).topNode.firstChild; node; node = node.nextSibling) {
    const start = node.from === 0 ? 0 : text.lastIndexOf("\n", node.from - 1) + 1;
    spans.push({ type: node.name, start, end: start + text.slice(start, node.to).trimEnd().length });
  }
  return spans;
}

export const isHeading = (span: Pick<Span, "type">): boolean => span.type.includes("Heading");
