import { addTo } from "../../add-to";
import type { Claim, Contribution, SourceRecord } from "../source-record";
import { hashOf, type Block } from "./blocks";
import { splitCited } from "./citations";

export interface Held {
  record: SourceRecord;
  checkpoint: SourceRecord["checkpoints"][number];
  contribution: Contribution;
}

/** What these records have contributed to a page. It is far quicker to learn than who holds each block. */
export function heldOn(pageId: string, records: SourceRecord[]): Held[] {
  return records.flatMap((record) =>
    record.checkpoints.flatMap((checkpoint) =>
      checkpoint.pages
        .filter((page) => page.pageId === pageId)
        .flatMap((contribution) => {
          if (checkpoint.retiredBy === undefined) return { record, checkpoint, contribution };
          // A retired checkpoint still holds the blocks that were not taken out with it.
          const blocks = contribution.blocks.filter(({ restore }) => !restore);
          const remains = { ...contribution, blocks, related: [] };
          return blocks.length > 0 ? { record, checkpoint, contribution: remains } : [];
        }),
    ),
  );
}

/** Who holds what on one page, according to the records of its conversations as they are now. */
export class Ownership {
  /** Oldest first. */
  readonly contributions: Held[] = [];
  private readonly claims = new Map<string, (Held & { claim: Claim })[]>();
  private readonly revised = new Set<string>();
  /** By hash: the claims that made a statement or revised it, each conversation's in their order. */
  private readonly histories = new Map<string, Claim[]>();

  constructor(pageId: string, records: SourceRecord[]) {
    for (const held of heldOn(pageId, records)) this.add(held);
    // The checkpoints of one wave share a time. The one that made the page stays first, in whatever order they come.
    const rank = ({ contribution }: Held): number => (contribution.action === "created" ? 0 : 1);
    this.contributions.sort((a, b) => a.checkpoint.at.localeCompare(b.checkpoint.at) || rank(a) - rank(b));
  }

  add(held: Held): void {
    this.contributions.push(held);
    for (const claim of held.contribution.blocks) this.addClaim(held, claim);
  }

  addClaim(held: Held, claim: Claim): void {
    addTo(this.claims, claim.hash, { ...held, claim });
    const replaced = claim.replaced ? [hashOf(splitCited(claim.replaced).text)] : [];
    for (const hash of replaced) this.revised.add(hash);
    for (const hash of [claim.hash, ...replaced]) addTo(this.histories, hash, claim);
  }

  /** The citations that a statement is due, were it not for the `absent` claims. A revision takes its own along. */
  citationsOf(hash: string, absent: Set<Claim>): string[] {
    let due: { anchor: string; lineage: string }[] = [];
    for (const claim of this.histories.get(hash) ?? []) {
      if (absent.has(claim)) continue;
      const { anchors, lineage = "" } = claim;
      if (claim.hash === hash) due.push(...anchors.map((anchor) => ({ anchor, lineage })));
      else due = due.filter((one) => !(anchors.includes(one.anchor) && one.lineage.startsWith(lineage)));
    }
    return due.map(({ anchor }) => anchor);
  }

  claimsOn(hash: string): (Held & { claim: Claim })[] {
    return this.claims.get(hash) ?? [];
  }

  /** True for a block that is just as the plugin wrote it. Every other block is the user's. */
  owns(block: Block): boolean {
    if (block.kind === "heading")
      return this.contributions.some((held) => held.contribution.headings.includes(block.hash));
    const claims = this.claimsOn(block.hash).map(({ claim }) => claim);
    return (
      block.isStatement &&
      claims.some(({ links = 0 }) => block.linkCount <= links) &&
      block.anchors.every((anchor) => claims.some(({ anchors }) => anchors.includes(anchor)))
    );
  }

  /** True for a text that the plugin has put on the page before. If it is gone now, the user took it out. */
  wasWritten(hash: string): boolean {
    return this.claims.has(hash) && !this.revised.has(hash);
  }

  /** The conversation and day behind a citation on this page. */
  sourceOf(anchor: string): { conversationId: string; day: string | null } | undefined {
    for (const { record, checkpoint } of this.contributions) {
      const exchange = checkpoint.exchanges.find((citable) => citable.anchor === anchor);
      if (exchange) return { conversationId: record.conversationId, day: exchange.day };
    }
    return undefined;
  }

  /** The day of a block's newest source. */
  dayOf(block: Block): string | null {
    return (
      block.anchors
        .flatMap((anchor) => this.sourceOf(anchor)?.day ?? [])
        .sort()
        .at(-1) ?? null
    );
  }
}
