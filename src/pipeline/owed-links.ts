// A large import links back from the same pages in wave after wave. So there a link waits until its page changes for
// another reason or the run ends, and the page is rewritten once.
import * as z from "zod";
import { addTo } from "../add-to";
import { breathe } from "../breathe";
import { parseJson } from "../text/json";
import { plural } from "../text/plural";
import { Changeset } from "../wiki/changeset";
import { noteWrites } from "../wiki/note-writes";
import { addLink, isLinkHeld } from "../wiki/related";
import type { Wiki } from "../wiki/wiki";
import type { Files } from "./commits";
import { transact } from "./journal";
import type { Session } from "./session";

const PAGES_PER_COMMIT = 128;

/** By page, the pages that its related list is yet to name, in order. All are ids. */
export type OwedLinks = Map<string, string[]>;

const storedSchema = z.array(z.tuple([z.string(), z.array(z.string())]));
const pathIn = (wiki: Wiki): string => `${wiki.logsFolder}/owed-links.json`;

export async function readOwedLinks(wiki: Wiki): Promise<OwedLinks> {
  return new Map(parseJson(storedSchema, await wiki.store.read(pathIn(wiki))));
}

/**
 * Takes on the changeset's new links, and gives these pages all that they are owed.
 * What is left must be stored in the same transaction, by the file that this gives.
 */
export async function payLinks({ wiki, owedLinks }: Session, changes: Changeset, pageIds: string[]): Promise<Files> {
  const wasEmpty = owedLinks.size === 0;
  for (const [oneId, otherId] of changes.newLinks) {
    addTo(owedLinks, oneId, otherId);
    addTo(owedLinks, otherId, oneId);
  }
  for (const id of pageIds) {
    const page = await changes.page(id);
    // Meanwhile another device may have undone the import, or the user deleted either page.
    for (const otherId of owedLinks.get(id) ?? [])
      if (page && (await isLinkHeld(changes, id, otherId))) addLink(changes, page, otherId);
    owedLinks.delete(id);
    await breathe();
  }
  if (owedLinks.size > 0) return [[pathIn(wiki), JSON.stringify([...owedLinks])]];
  return wasEmpty ? [] : [[pathIn(wiki), null]];
}

/** False when it is cancelled, which leaves the rest to the next session. */
export async function payAllLinks(session: Session, signal?: AbortSignal): Promise<boolean> {
  if (session.owedLinks.size > 0) await session.wiki.refresh();
  while (session.owedLinks.size > 0 && !signal?.aborted) {
    const pageIds = [...session.owedLinks.keys()].slice(0, PAGES_PER_COMMIT);
    const changes = new Changeset(session.wiki);
    await changes.open(pageIds);
    const logs = await payLinks(session, changes, pageIds);
    const notes = await noteWrites(changes);
    const message = `[InsightMesh links] ${plural(notes.length, "page")} linked back`;
    await transact(session, { notes, commit: { message, time: changes.time, files: [] }, logs });
    await session.wiki.refresh();
  }
  return session.owedLinks.size === 0;
}
