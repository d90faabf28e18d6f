import { breathe } from "../../breathe";
import type { Catalog } from "../../wiki/catalog";
import type { Entry } from "../../wiki/catalog-entry";
import { isUnedited, sourceNoteId } from "../../wiki/source-note";
import type { Diagnosis, Repair } from "./finding";
import type { Survey } from "./survey";

const MOST_NAMED = 10;

/** Names the twins among these conversations' source notes and pages. Null when there are none. */
export function twinWarning(catalog: Catalog, conversationIds: string[]): string | null {
  const ids = conversationIds.flatMap((id) => [
    sourceNoteId(id),
    ...catalog
      .recordHolders(id)
      .flatMap(({ records }) => records.find((one) => one.conversationId === id)?.pageIds ?? []),
  ]);
  const twins = [...new Set(ids)]
    .map((id) => catalog.withId(id).map(({ path }) => path))
    .filter((paths) => paths.length > 1)
    .map((paths) => paths.join(" and "));
  if (twins.length === 0) return null;
  const more = twins.length > MOST_NAMED ? `; and ${twins.length - MOST_NAMED} more` : "";
  return `A sync has left twins: ${twins.slice(0, MOST_NAMED).join("; ")}${more}. Check the wiki to merge them.`;
}

/** True when `spare` can go without loss, once the records of both are in `kept`. */
async function addsNothing(survey: Survey, spare: Entry, kept: Entry): Promise<boolean> {
  const { store } = survey.wiki;
  const [text, keptText] = [(await store.read(spare.path)) ?? "", await store.read(kept.path)];
  if (text === keptText) return true;
  if (spare.kind !== "source" || kept.kind !== "source" || kept.records.length === 0 || kept.newer) return false;
  const anchors = survey.anchorsOf(kept.path);
  return (
    spare.records.some(({ conversationId }) => isUnedited(text, conversationId)) &&
    [...survey.anchorsOf(spare.path)].every((anchor) => anchors.has(anchor))
  );
}

async function dropTwin({ changes, redirects }: Repair, spare: Entry, kept: Entry): Promise<void> {
  for (const { conversationId } of spare.kind === "source" ? spare.records : []) {
    const record = await changes.wiki.record(conversationId);
    // A record that is opened for a change is written back as the sum of its twins.
    if (record) await changes.record(record);
  }
  redirects.set(spare.path, kept.path);
}

const ADVICE: Record<Entry["kind"], string> = {
  page: "Merge them. Until then, imports add only to that note.",
  source: "Both have text of their own. Imports keep both up to date, so keep both, or move your text to one.",
  skipped: "Move its lines to the other note, then delete it.",
  index: "Delete it, after moving any lines of your own to the other.",
};

/** Notes that share an id, as when two devices imported the same chat before they synced. */
export async function findTwins(survey: Survey): Promise<Diagnosis[]> {
  const { catalog } = survey.wiki;
  const found: Diagnosis[] = [];
  for (const entry of catalog.entries) {
    const [first, ...others] = catalog.withId(entry.id);
    if (entry !== first) continue;
    for (const other of others) {
      const isSpare = await addsNothing(survey, other, first);
      const replaces = !isSpare && others.length === 1 && (await addsNothing(survey, first, other));
      const [stays, goes] = replaces ? [other, first] : [first, other];
      found.push({
        kind: "twins",
        broken: false,
        path: goes.path,
        message: `It has the same id as ${stays.path}.`,
        ...(isSpare || replaces
          ? {
              advice: "It adds nothing to that note, so it can go to the trash.",
              mend: (repair) => dropTwin(repair, goes, stays),
            }
          : { advice: ADVICE[goes.kind], merge_with: goes.kind === "page" ? stays.path : undefined }),
      });
      await breathe();
    }
  }
  return found;
}
