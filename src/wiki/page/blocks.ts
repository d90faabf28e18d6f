import { shortId } from "../../text/hash";
import { blockSpans, isHeading, type Span } from "../../text/markdown";
import { linksIn, withoutLinks } from "../links";
import { CITATION_LEAD, splitCited } from "./citations";
import { BEFORE_SIDE, readDisputeHeader, readSide } from "./dispute";

export const RELATED = "Related";

/**
 * - `text`: a paragraph, list, table, code fence or callout
 * - `dispute`: the first line of a dispute's callout, and `side`: one statement in it
 * - `link`: one line of the related list
 */
export type BlockKind = "text" | "heading" | "dispute" | "side" | "link" | "footnote";

/** Leaves out link targets, which Obsidian rewrites on a rename. Stored in vaults, so the recipe is fixed. */
export const hashOf = (text: string): string => shortId(withoutLinks(text));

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

  /** A heading's words. */
  get title(): string {
    return this.text.replace(/^\s*#+\s*|\n[-=\s]+$/g, "").trim();
  }
}

/** Two lists with a blank line between them are one list to a parser, and two blocks here. */
export const BETWEEN_LISTS = /\r?\n(?:[ \t]*\r?\n)+(?=(?:[-*+]|\d+[.)]) )/g;
const BETWEEN_ITEMS = /\r?\n(?:[ \t]*\r?\n)*(?=[-*+] )/g;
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

/** A page's body as blocks. Their gaps and raw texts, then `tail`, give back every byte. */
export function parseBlocks(body: string): { blocks: Block[]; tail: string } {
  const blocks: Block[] = [];
  let offset = 0;
  let inRelated = false;
  const push = (kind: BlockKind, { start, end }: Span): void => {
    blocks.push(new Block(kind, body.slice(start, end), body.slice(offset, start)));
    offset = end;
  };

  for (const span of blockSpans(body)) {
    const rawOf = ({ start, end }: Span): string => body.slice(start, end);
    const previous = blocks.at(-1);
    if (isHeading(span)) {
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
    } else if (
      previous?.kind === "text" &&
      !previous.anchors.length &&
      splitCited(rawOf(span)).text === CITATION_LEAD
    ) {
      blocks[blocks.length - 1] = new Block("text", previous.raw + body.slice(offset, span.end), previous.gap);
      offset = span.end;
    } else {
      push("text", span);
    }
  }
  return { blocks, tail: body.slice(offset) };
}
