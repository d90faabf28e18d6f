import { breathe } from "../../breathe";
import { stemOf } from "../../text/paths";
import { proseOf } from "../../text/prose";
import { linksIn, nameKey, wikilink } from "../../wiki/links";
import type { OpenPage } from "../../wiki/page/open-page";
import type { Repair } from "./finding";
import { noteLinksIn, type Survey } from "./survey";

/**
 * Sends notes to the trash and points the links in wiki pages at their stand-ins. Where a link is left that must not
 * be changed, as in the user's own notes or on the page `asTyped`, a line that points on takes the note's place.
 */
export async function redirect(survey: Survey, { changes, redirects }: Repair, asTyped?: OpenPage): Promise<void> {
  const { catalog, store } = changes.wiki;
  /** The note that is going, if this link would lead nowhere without it. */
  const lostBy = (target: string, path: string): string | undefined => {
    const note = target && survey.resolve(target, path);
    const standIn = note && redirects.get(note);
    return standIn && (target.includes("/") || nameKey(standIn) !== nameKey(note)) ? note : undefined;
  };
  const linkTo = (path: string): string => {
    const entry = catalog.at(path);
    return wikilink(catalog.targetOf(path), entry?.kind === "page" ? entry.title : stemOf(path));
  };

  const repoint = (page: OpenPage): void => {
    for (const block of [...page.text.blocks]) {
      const { raw, hash } = block;
      for (const { target } of linksIn(raw)) {
        const standIn = redirects.get(lostBy(target, page.path) ?? "");
        if (!standIn) continue;
        // A related line has the page's title as its label, and the stand-in may have a line already.
        if (block.isGeneratedLink() && nameKey(target) !== nameKey(standIn)) {
          page.apply({ op: "link", link: linkTo(standIn) });
          page.apply({ op: "unlink", name: nameKey(target), blocks: [] });
        } else page.apply({ op: "relink", from: target, to: catalog.targetOf(standIn), blocks: [hash] });
      }
    }
  };

  const stillLinked = new Set<string | undefined>();
  const linkers = [...redirects.keys()].flatMap((path) => survey.linkersOf(path));
  for (const path of new Set([...linkers, ...changes.pages.keys()])) {
    if (redirects.has(path)) continue;
    const page = await changes.pageAt(path);
    if (page && !page.damage && page !== asTyped) repoint(page);
    const links = page ? noteLinksIn(proseOf(page.text.toString())) : survey.linksOf(path);
    for (const { target } of links) stillLinked.add(lostBy(target, path));
    await breathe();
  }

  for (const [path, standIn] of redirects) {
    const before = await store.read(path);
    const pointer = stillLinked.has(path) ? `This note was merged into ${linkTo(standIn)}.\n` : null;
    if (before !== null) changes.discarded.set(path, { before, pointer });
  }
}
