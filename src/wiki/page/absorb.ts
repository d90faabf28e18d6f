import { withoutLinks } from "../links";
import { parseBlocks, RELATED, type Block } from "./blocks";
import { readDisputeHeader, SIDE_GAP } from "./dispute";
import type { PageText } from "./page-text";

const withLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** True when the first footnote says all that the second does, wherever their links lead. */
export const covers = (one: Block, other: Block): boolean => withoutLinks(one.raw).startsWith(withoutLinks(other.raw));

/** True for a block that means something only right behind the one before it. */
function isAttached({ kind, gap, raw }: Block): boolean {
  if (kind === "dispute") return readDisputeHeader(raw)?.holds === "answer";
  return kind === "side" || (kind === "text" && (!/\n\s*\n/.test(gap) || /^[\s^]/.test(raw)));
}

/**
 * Takes another page's blocks into a page, as they were typed, each at the end of the section that has its heading.
 * A statement that both have stands once, with the citations of both. `owned` names those of the incoming
 * blocks that are the plugin's, whose links may differ from their counterparts'.
 */
export function absorb(page: PageText, body: string, owned: string[]): void {
  const own = new Set(page.blocks.map(({ hash }) => hash));
  const counterpart = (block: Block): Block | undefined =>
    page.blocks.find(
      ({ hash, text, kind }) =>
        own.has(hash) &&
        kind !== "link" &&
        (text === block.text || (hash === block.hash && block.isStatement && owned.includes(hash))),
    );

  const { blocks } = parseBlocks(withLf(body));
  let heading: Block | undefined;
  let previous: Block | undefined;
  let pastFootnotes = false;
  const endOfSection = (): Block | undefined =>
    pastFootnotes ? page.blocks.at(-1) : (page.section(heading).at(-1) ?? heading);
  const insert = (block: Block): Block =>
    previous && previous !== heading && isAttached(block)
      ? page.insert(previous, block.kind, block.raw, block.kind === "side" ? SIDE_GAP : block.gap)
      : page.insert(endOfSection(), block.kind, block.raw);

  const place = (block: Block, position: number): Block | undefined => {
    const same = counterpart(block);
    switch (block.kind) {
      case "heading":
        pastFootnotes = false;
        if (block.title === RELATED) return (heading = page.heading(RELATED) ?? page.startSection(block.raw));
        return (heading = same ?? (heading && /^###/.test(block.raw) ? insert(block) : page.startSection(block.raw)));
      case "link":
        page.apply({ op: "link", link: block.raw.slice("- ".length) });
        return page.blocks.findLast(({ kind }) => kind === "link");
      case "footnote": {
        pastFootnotes = true;
        const existing = page.footnote(block.label);
        if (!existing || !covers(existing, block))
          page.apply({ op: "footnote", anchor: block.label, text: block.note });
        return page.footnote(block.label);
      }
      case "dispute": {
        const end = blocks.findIndex(({ kind }, later) => later > position && kind !== "side");
        const sides = blocks.slice(position + 1, end < 0 ? undefined : end).map(counterpart);
        const shared = sides.find((side) => side?.kind === "side");
        return (shared && page.disputeOf(shared)?.header) ?? insert(block);
      }
      default: {
        // A statement that only the other page disputes moves into that callout.
        if (!same || (block.kind === "side" && same.kind === "text")) {
          const added = insert(block);
          if (!same) return added;
          page.remove(same);
        }
        const anchors = [...new Set([...same.anchors, ...block.anchors])];
        const missing = anchors.length > (counterpart(block)?.anchors.length ?? 0);
        if (missing) page.apply({ op: "cite", hash: block.hash, anchors });
        return counterpart(block);
      }
    }
  };
  for (const [position, block] of blocks.entries()) previous = place(block, position);
}
