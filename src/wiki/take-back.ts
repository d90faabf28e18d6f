import { breathe } from "../breathe";
import type { Changeset } from "./changeset";
import { withoutLinks } from "./links";
import { hashOf, type Block } from "./page/blocks";
import { splitCited } from "./page/citations";
import { readDisputeHeader, readSide } from "./page/dispute";
import type { PageEdit } from "./page/edit";
import type { OpenPage } from "./page/open-page";
import type { Ownership } from "./page/ownership";
import { PageText } from "./page/page-text";
import { isLinkHeld, linkBothWays, unlinkBothWays } from "./related";
import type { Checkpoint, Claim } from "./source-record";
import type { Wiki } from "./wiki";

/** The edit that would put a claim's block back as it stands now. */
function restorer(page: OpenPage, block: Block, { anchors, replaced }: Claim): PageEdit {
  const text = withoutLinks(block.text);
  if (replaced) return { op: "replace", hash: hashOf(splitCited(replaced).text), text, anchors };
  const section = page.text.headingOver(block)?.title ?? "";
  const dispute = page.text.disputeOf(block);
  const rival = dispute?.sides.find((side) => side !== block);
  const kind = readDisputeHeader(dispute?.header.raw ?? "")?.kind;
  if (!rival || !kind) return { op: "add", text, anchors, section };
  const [day = null, targetDay = null] = [block, rival].map(({ raw }) => readSide(raw)?.day);
  return { op: "dispute", hash: rival.hash, kind, targetDay, moveTarget: true, text, anchors, day, section };
}

/**
 * The exchanges behind blocks that the user has edited or deleted. Processing a conversation again leaves
 * these as they are: a model would word a deleted block differently, and so bring it back.
 */
export async function curatedAnchors(wiki: Wiki, conversationId: string, restarts: boolean): Promise<Set<string>> {
  const record = await wiki.record(conversationId);
  const curated = new Set<string>();
  if (!restarts && !record?.checkpoints.some(({ retiredBy }) => retiredBy)) return curated;
  for (const pageId of new Set(record?.checkpoints.flatMap(({ pages }) => pages.map((page) => page.pageId)))) {
    const ownership = await wiki.ownership(pageId);
    const path = wiki.catalog.page(pageId)?.path;
    const page = new PageText((path && (await wiki.store.read(path))) ?? "");
    for (const held of ownership.contributions.filter((one) => one.record.conversationId === conversationId)) {
      for (const { hash, anchors } of held.contribution.blocks) {
        const block = page.find(hash);
        if (block ? !ownership.owns(block) : ownership.wasWritten(hash))
          anchors.forEach((anchor) => curated.add(anchor));
      }
    }
  }
  return curated;
}

interface Parting {
  /** The citations that leave the block. */
  anchors: string[];
  /** True when the block stays for others. */
  isShared: boolean;
  /** The statement that comes in its place. After a merge the page may have that too. */
  successor?: ReturnType<typeof splitCited>;
}

const citesBeyond = (block: Block, anchors: string[]): boolean =>
  block.anchors.some((anchor) => !anchors.includes(anchor));

function partWith(page: OpenPage, ownership: Ownership, block: Block, { anchors, isShared, successor }: Parting): void {
  const { hash } = block;
  if (successor && !isShared && !page.text.find(hashOf(successor.text)))
    return page.apply({ op: "replace", hash, ...successor });
  if (successor) page.apply({ op: "add", ...successor, section: "", after: hash });
  if (isShared) return page.apply({ op: "uncite", hash, anchors });
  const rival = page.text.disputeOf(block)?.sides.find((side) => side !== block);
  page.apply({ op: "remove", hash });
  if (rival && ownership.owns(rival)) page.apply({ op: "settle", hash: rival.hash });
}

/** Lets go of these blocks, last first. A block goes when its last claim does, and what it revised comes back. */
function release(page: OpenPage, ownership: Ownership, claims: Claim[]): void {
  const released = new Set<Claim>();
  for (const claim of claims.toReversed()) {
    released.add(claim);
    const block = page.text.find(claim.hash);
    if (!block || !ownership.owns(block)) continue;
    claim.restore = restorer(page, block, claim);
    const successor = claim.replaced ? splitCited(claim.replaced) : undefined;
    const due = ownership.citationsOf(claim.hash, released);
    const anchors = claim.anchors.filter((anchor) => !due.includes(anchor));
    // Another claim holds the block even if the user has taken its citation off.
    const isShared = citesBeyond(block, anchors) || (due.length > 0 && ownership.wasWritten(claim.hash));
    partWith(page, ownership, block, { anchors, isShared, successor });
  }
}

/** Puts released blocks back, in their order. One that revised another takes only the citations that it took then. */
function restore(page: OpenPage, ownership: Ownership, edits: Map<Claim, PageEdit>): void {
  const waiting = new Set(edits.keys());
  for (const [claim, edit] of edits) {
    waiting.delete(claim);
    if (edit.op !== "replace") {
      page.apply(edit);
      continue;
    }
    const block = page.text.find(edit.hash);
    if (!block) continue;
    const due = ownership.citationsOf(edit.hash, waiting);
    const anchors = splitCited(claim.replaced ?? "").anchors.filter((anchor) => !due.includes(anchor));
    const successor = { text: edit.text, anchors: edit.anchors };
    partWith(page, ownership, block, { anchors, isShared: citesBeyond(block, anchors), successor });
  }
}

/**
 * Takes checkpoints' blocks and links out of the pages, and marks them as retired by `run`.
 * What the user has edited since, what another conversation also supports, and what cites a `spared` exchange, stays.
 */
export async function retire(
  changes: Changeset,
  checkpoints: Checkpoint[],
  run: string,
  spared = new Set<string>(),
): Promise<void> {
  for (const checkpoint of checkpoints.toReversed()) {
    for (const contribution of checkpoint.pages) {
      const ownership = await changes.ownership(contribution.pageId);
      const claims = contribution.blocks.filter(
        ({ restore, anchors }) => !restore && !anchors.some((anchor) => spared.has(anchor)),
      );
      for (const page of await changes.twins(contribution.pageId)) {
        page.refuseIfDamaged();
        release(page, ownership, claims);
      }
      await breathe();
    }
    checkpoint.retiredBy = run;
  }
  for (const { pageId, headings, related } of checkpoints.flatMap(({ pages }) => pages)) {
    for (const page of await changes.twins(pageId)) {
      for (const heading of headings.flatMap((hash) => page.text.find(hash) ?? [])) {
        if (page.text.section(heading).length === 0) page.apply({ op: "remove", hash: heading.hash });
      }
      for (const otherId of related) {
        if (await isLinkHeld(changes, pageId, otherId)) continue;
        for (const other of await changes.twins(otherId)) unlinkBothWays(page, other);
      }
    }
  }
}

/** The reverse of `retire`. A page that went to the trash with its last block is made again. */
export async function reinstate(changes: Changeset, checkpoints: Checkpoint[]): Promise<void> {
  for (const checkpoint of checkpoints) {
    for (const { pageId, title, tags, blocks } of checkpoint.pages) {
      const edits = new Map(blocks.flatMap((claim) => (claim.restore ? [[claim, claim.restore] as const] : [])));
      const isMadeAgain = edits.size > 0 && (await changes.wiki.ownership(pageId)).contributions.length === 0;
      const page =
        (await changes.page(pageId)) ??
        (isMadeAgain ? changes.createPage(pageId, { title, tags, keywords: [] }) : undefined);
      for (const claim of blocks) delete claim.restore;
      if (page && !page.damage) restore(page, await changes.ownership(pageId), edits);
    }
    delete checkpoint.retiredBy;
  }
  for (const { pageId, related } of checkpoints.flatMap(({ pages }) => pages)) {
    for (const otherId of related) {
      const [page, other] = [await changes.page(pageId), await changes.page(otherId)];
      if (page && other) linkBothWays(changes, page, other);
    }
  }
}
