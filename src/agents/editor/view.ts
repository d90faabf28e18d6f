import { shortId } from "../../text/hash";
import { maskSecrets } from "../../text/secrets";
import type { Changeset } from "../../wiki/changeset";
import { withoutLinks } from "../../wiki/links";
import { isCritique } from "../../wiki/origin";
import { RELATED } from "../../wiki/page/blocks";
import { citationsIn, withoutCitations } from "../../wiki/page/citations";
import type { OpenPage } from "../../wiki/page/open-page";
import { inheritedBy } from "../../wiki/page/provenance";
import { FULL_PAGE_CHARS, type ViewBlock } from "../engine";

/** A page can pass the full size by one draft, or by the user's hand. The view keeps its start and its end. */
const VIEW_CHARS = 2 * FULL_PAGE_CHARS;

/**
 * Where material for a page goes. While the page is damaged it is left alone,
 * and the material goes to a page beside it. `damaged` is the page that was passed by.
 */
export async function writablePage(
  changes: Changeset,
  pageId: string,
): Promise<{ id: string; page?: OpenPage; damaged?: OpenPage }> {
  const page = await changes.page(pageId);
  return page?.damage
    ? { ...(await writablePage(changes, shortId(pageId, "aside"))), damaged: page }
    : { id: pageId, page };
}

/**
 * A page as an engine may see it. What the user wrote there stays on the device, and so do the blocks
 * that cite only `replaced` exchanges, which are being processed again. A critique is no part of the page.
 */
export async function viewOf(changes: Changeset, pageId: string, replaced: Set<string>): Promise<ViewBlock[]> {
  const { id, page } = await writablePage(changes, pageId);
  if (!page) return [];
  const ownership = await changes.ownership(id);
  const isFromPython = inheritedBy(page, ownership.contributions) !== undefined;
  const view = page.text.blocks.flatMap((block): ViewBlock[] => {
    const owned = ownership.owns(block);
    const sources = citationsIn(block.raw).flatMap((anchor) => ownership.sourceOf(anchor)?.conversationId ?? []);
    const section = page.text.headingOver(block)?.title ?? "";
    const isShown = owned ? !block.anchors.every((anchor) => replaced.has(anchor)) : sources.length > 0 || isFromPython;
    if (!block.isStatement || !isShown || section === RELATED || sources.some(isCritique)) return [];
    const markdown = maskSecrets(withoutCitations(withoutLinks(block.text)));
    return [
      {
        id: block.hash,
        section,
        markdown,
        owned,
        conversationIds: [...new Set(sources)],
        date: ownership.dayOf(block),
      },
    ];
  });
  let size = view.reduce((total, { markdown }) => total + markdown.length, 0);
  while (size > VIEW_CHARS) size -= view.splice(view.length >> 1, 1)[0]?.markdown.length ?? size;
  return view;
}
