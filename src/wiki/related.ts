import type { Changeset } from "./changeset";
import { nameKey, wikilink } from "./links";
import type { OpenPage } from "./page/open-page";
import { heldOn } from "./page/ownership";

/** Past this, a page gets no more links back: the list would be useless, and Obsidian shows backlinks anyway. */
const MOST_LINKS = 40;

/** True while some conversation holds the link between two pages, whether or not the user has since removed it. */
export async function isLinkHeld(changes: Changeset, oneId: string, otherId: string): Promise<boolean> {
  const holds = async (pageId: string, relatedId: string): Promise<boolean> =>
    heldOn(pageId, await changes.recordsOf(pageId)).some(({ contribution }) =>
      contribution.related.includes(relatedId),
    );
  return (await holds(oneId, otherId)) || holds(otherId, oneId);
}

export function addLink(changes: Changeset, from: OpenPage, toId: string): void {
  const to = changes.nameOf(toId);
  if (!to || from.damage || from.text.blocks.filter(({ kind }) => kind === "link").length >= MOST_LINKS) return;
  from.apply({ op: "link", link: wikilink(changes.wiki.catalog.targetOf(to.path), to.title) });
}

export function linkBothWays(changes: Changeset, one: OpenPage, other: OpenPage): void {
  addLink(changes, one, other.id);
  addLink(changes, other, one.id);
}

/** Takes the plugin's links to a note out of a page: from the related list, and from the blocks that it owns. */
export async function dropLinks(changes: Changeset, page: OpenPage, to: OpenPage): Promise<void> {
  const ownership = await changes.ownership(page.id);
  const blocks = page.text.blocks.filter((block) => block.linkCount > 0 && ownership.owns(block));
  page.apply({ op: "unlink", name: nameKey(to.path), title: to.firstTitle, blocks: blocks.map(({ hash }) => hash) });
}

export function unlinkBothWays(one: OpenPage, other: OpenPage): void {
  if (!one.damage) one.apply({ op: "unlink", name: nameKey(other.path), title: other.firstTitle, blocks: [] });
  if (!other.damage) other.apply({ op: "unlink", name: nameKey(one.path), title: one.firstTitle, blocks: [] });
}
