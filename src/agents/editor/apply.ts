import { addTo } from "../../add-to";
import { withoutLinks } from "../../wiki/links";
import { hashOf, type Block } from "../../wiki/page/blocks";
import { cited } from "../../wiki/page/citations";
import type { OpenPage } from "../../wiki/page/open-page";
import type { Held, Ownership } from "../../wiki/page/ownership";
import type { Proposal } from "./proposals";

export interface Editing {
  page: OpenPage;
  ownership: Ownership;
  /** The conversation and day behind one of the proposals' citations. */
  sourceOf(anchor: string): { conversationId: string; day: string | null };
  /** The contribution that a citation's checkpoint makes to this page, started on first use. */
  holderOf(anchor: string): Held;
  withLinks(text: string): string;
}

/**
 * The second half of the Editor: makes one proposal on the page as it is now, and records who holds the block.
 * A block of the user's is never changed, and one that they deleted is never put back.
 */
export function applyProposal(editing: Editing, proposal: Proposal): void {
  const { page, ownership } = editing;
  const { op, anchors, section } = proposal;
  const hash = op === "confirm" ? (proposal.target ?? "") : hashOf(proposal.text);
  const twin = page.text.find(hash);
  if (twin) {
    // A block that cites only these exchanges was written from them, though its source note has been lost since.
    const isOrphan =
      twin.anchors.length > 0 &&
      ownership.claimsOn(hash).length === 0 &&
      twin.anchors.every((anchor) => anchors.includes(anchor));
    if (!twin.isStatement || !(ownership.owns(twin) || isOrphan)) return;
    page.apply({ op: "cite", hash, anchors });
    return claim(editing, hash, anchors);
  }
  if (op === "confirm" || (ownership.wasWritten(hash) && !proposal.isAskedFor)) return;

  const text = editing.withLinks(proposal.text);
  const target = proposal.target === undefined ? undefined : page.text.find(proposal.target);
  const isNewSection = section !== "" && !page.text.heading(section);
  if (op === "revise" && target && isOwnCorrection(editing, target, anchors)) {
    const all = [...new Set([...target.anchors, ...anchors])];
    page.apply({ op: "replace", hash: target.hash, text, anchors: all });
    return claim(editing, hash, all, {
      holder: anchors[0],
      replaced: cited(withoutLinks(target.text), target.anchors),
    });
  }
  if (op !== "add" && target) {
    const day =
      anchors
        .flatMap((anchor) => editing.sourceOf(anchor).day ?? [])
        .sort()
        .at(-1) ?? null;
    const rival = { hash: target.hash, targetDay: ownership.dayOf(target), moveTarget: ownership.owns(target) };
    page.apply({ op: "dispute", ...rival, kind: proposal.kind ?? "changed", text, anchors, day, section });
  } else {
    page.apply({ op: "add", text, anchors, section, after: target?.hash });
  }
  claim(editing, hash, anchors, { isNewSection });
}

/** A conversation may rewrite a block only if nobody else stands behind it. */
function isOwnCorrection(editing: Editing, target: Block, anchors: string[]): boolean {
  const holders = editing.ownership.claimsOn(target.hash).map(({ record }) => record.conversationId);
  const speakers = anchors.map((anchor) => editing.sourceOf(anchor).conversationId);
  return editing.ownership.owns(target) && new Set([...holders, ...speakers]).size === 1;
}

function claim(
  editing: Editing,
  hash: string,
  anchors: string[],
  { holder, replaced, isNewSection }: { holder?: string; replaced?: string; isNewSection?: boolean } = {},
): void {
  const { page, ownership } = editing;
  const block = page.text.find(hash);
  if (!block) return;
  const heading = page.text.headingOver(block);
  const holdsHeading = heading && (isNewSection || ownership.owns(heading));
  const shares = new Map<Held, string[]>();
  for (const anchor of anchors) {
    const held = editing.holderOf(holder ?? anchor);
    addTo(shares, held, anchor);
  }
  for (const [held, own] of shares) {
    const { blocks, headings } = held.contribution;
    const entry = { hash, anchors: own, links: block.linkCount || undefined, replaced };
    blocks.push(entry);
    ownership.addClaim(held, entry);
    if (holdsHeading && !headings.includes(heading.hash)) headings.push(heading.hash);
  }
}
