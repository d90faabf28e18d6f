import { noteName } from "../../text/file-name";
import { shortId } from "../../text/hash";
import { linkLabel, plainText } from "../../text/inert";
import { blockSpans, isHeading, type Span } from "../../text/markdown";
import { linksIn, nameKey, withoutLinks } from "../links";
import { CITATION_LEAD, splitCited } from "./citations";
import { BEFORE_SIDE, readDisputeHeader, readSide } from "./dispute";
import { withoutLayout } from "./layout";

export const RELATED = "Related";

/**
 * - `text`: a paragraph, list, table, code fence or callout
 * - `dispute`: the first line of a dispute's callout, and `side`: one statement in it
 * - `link`: one line of the related list
 */
export type BlockKind = "text" | "heading" | "dispute" | "side" | "link" | "footnote";

/** Leaves out layout, and link targets, which Obsidian rewrites on a rename. Stored in vaults, so the recipe is fixed. */
export const hashOf = (text: string): string => shortId(withoutLayout(withoutLinks(text)));

/** A stretch of a page, exactly as it is on disk, with what stands between it and the block before. */
export class Block {
  /** The statement alone, with LF line ends and without its citations. */
  readonly text: string;
  readonly anchors: string[];
  private knownHash: string | undefined;

  constructor(
    readonly kind: BlockKind,
    readonly raw: string,
    public gap: string,
  ) {
    const lines = raw.replaceAll("\r\n", "\n");
    ({ text: this.text, anchors: this.anchors } = splitCited(kind === "side" ? (readSide(lines)?.text ?? "") : lines));
  }

  get hash(): string {
    return (this.knownHash ??= hashOf(this.text));
  }

  get isStatement(): boolean {
    return this.kind === "text" || this.kind === "side";
  }

  get linkCount(): number {
    return linksIn(this.text).length;
  }

  /** What a footnote is cited by. */
  get label(): string {
    return this.raw.slice("[^".length, this.raw.indexOf("]"));
  }

  /** What a footnote says. */
  get note(): string {
    return this.raw.slice(this.raw.indexOf("]:") + "]:".length).trimStart();
  }

  /**
   * True for a related line as code writes it: labelled with the name of its page, or with `title`, which a page
   * keeps when it is renamed. A line with no label or another one is the user's.
   */
  isGeneratedLink(title?: string): boolean {
    const [, target = "", label] = /^- \[\[([^|]*)\|(.*)\]\]$/.exec(this.raw) ?? [];
    if (this.kind !== "link" || label === undefined) return false;
    return label === linkLabel(title ?? "") || nameKey(target).startsWith(nameKey(noteName(plainText(label))));
  }

  /** A heading's words. */
  get title(): string {
    return this.text.replace(/^\s*#+\s*|\n[-=\s]+$/g, "").trim();
  }
}

/** Two lists with a blank line between them are one list to a parser, and two blocks here. */
export const BETWEEN_LISTS = /\r?\n(?:[ \t]*\r?\n)+(?=(?:[-*+]|\d+[.)]) )/g;
const BETWEEN_ITEMS = /\r?\n(?:[ \t]*\r?\n)*(?=[-*+] )/g;
const FOOTNOTE = /^\[\^(?=[^\]\s]+\]:)/;
const FOOTNOTE_STARTS = new RegExp(FOOTNOTE, "gm");
const LINK_ITEM = /^- \[\[[^\]\n]+\]\]$/;

/** The span's parts, cut wherever the pattern matches. */
function cut(body: string, span: Span, between: RegExp): Span[] {
  const parts = [{ ...span }];
  for (const { 0: gap, index } of body.slice(span.start, span.end).matchAll(between)) {
    (parts.at(-1) ?? span).end = span.start + index;
    parts.push({ ...span, start: span.start + index + gap.length });
  }
  return parts;
}

/** A footnote ends the paragraph above it. The parser lets only a heading do so, and is shown one in its place. */
function spansOf(body: string): Span[] {
  const isFootnote = (span: Span): boolean => isHeading(span) && FOOTNOTE.test(body.slice(span.start, span.end));
  return blockSpans(body.replace(FOOTNOTE_STARTS, "# ")).map((span) =>
    isFootnote(span) ? { ...span, type: "FootnoteDefinition" } : span,
  );
}

/** True for the line that cites a table or code, and for the indented lines that go on with a footnote. */
function continues({ kind, anchors }: Block, raw: string): boolean {
  if (kind === "footnote") return /^[ \t]/.test(raw);
  return kind === "text" && anchors.length === 0 && raw.startsWith(`${CITATION_LEAD}[^`);
}

/** A page's body as blocks. Their gaps and raw texts, then `tail`, give back every byte. */
export function parseBlocks(body: string): { blocks: Block[]; tail: string } {
  const blocks: Block[] = [];
  let offset = 0;
  let inRelated = false;
  const rawOf = ({ start, end }: Span): string => body.slice(start, end);
  const push = (kind: BlockKind, span: Span): void => {
    blocks.push(new Block(kind, rawOf(span), body.slice(offset, span.start)));
    offset = span.end;
  };

  for (const span of spansOf(body)) {
    const previous = blocks.at(-1);
    if (previous && continues(previous, rawOf(span))) {
      blocks[blocks.length - 1] = new Block(previous.kind, previous.raw + body.slice(offset, span.end), previous.gap);
      offset = span.end;
    } else if (isHeading(span)) {
      // A top heading names the page; it starts no section.
      push(span.type.endsWith("1") ? "text" : "heading", span);
      inRelated = blocks.at(-1)?.title === RELATED;
    } else if (span.type === "FootnoteDefinition") {
      push("footnote", span);
    } else if (span.type.endsWith("List")) {
      for (const part of cut(body, span, inRelated ? BETWEEN_ITEMS : BETWEEN_LISTS)) {
        push(inRelated && LINK_ITEM.test(rawOf(part)) ? "link" : "text", part);
      }
    } else if (span.type === "Blockquote") {
      const [header = span, ...sides] = cut(body, span, BEFORE_SIDE);
      if (!readDisputeHeader(rawOf(header))) push("text", span);
      else [header, ...sides].forEach((part) => push(part === header ? "dispute" : "side", part));
    } else {
      push("text", span);
    }
  }
  return { blocks, tail: body.slice(offset) };
}
