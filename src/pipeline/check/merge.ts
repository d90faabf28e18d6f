import * as z from "zod";
import { UserError } from "../../errors";
import { foldName } from "../../text/file-name";
import { textList } from "../../wiki/catalog-entry";
import { Changeset } from "../../wiki/changeset";
import { hasComments, splitNote, type Properties } from "../../wiki/frontmatter";
import { reviewSourceId } from "../../wiki/origin";
import { covers } from "../../wiki/page/absorb";
import type { Block } from "../../wiki/page/blocks";
import type { OpenPage } from "../../wiki/page/open-page";
import type { Ownership } from "../../wiki/page/ownership";
import { inheritedBy, initialProperties } from "../../wiki/page/provenance";
import { dropLinks } from "../../wiki/related";
import type { Claim, Contribution, SourceRecord } from "../../wiki/source-record";
import { retire } from "../../wiki/take-back";
import type { Wiki } from "../../wiki/wiki";
import { commitChanges } from "../amend";
import { writeIndex } from "../journal";
import { withSession, type Controls } from "../session";
import { redirect } from "./redirect";
import { Survey } from "./survey";

/** What `--json` prints. */
interface Merger {
  kept: string;
  merged: string;
  /** True when a line that points to the kept page stands in the other's place, because the user links to it. */
  pointer: boolean;
  /** Those whose links were pointed at the kept page. */
  pages_changed: string[];
}

const OWN_KEYS = initialProperties("", "", [], "");
const provenanceSchema = z.looseObject({ conversations: textList }).catch({ conversations: [] });

const union = <T>(...lists: T[][]): T[] => [...new Set(lists.flat())];

/** Makes two pages one, without a model, in a commit of its own. */
export function mergePages(wiki: Wiki, keptPath: string, otherPath: string, controls: Controls): Promise<Merger> {
  return withSession(wiki, controls, async (session) => {
    // This reads the whole vault. The two pages are read after it, so that an edit made meanwhile goes with them.
    const survey = await Survey.of(wiki);
    const changes = new Changeset(wiki);
    const [kept, other] = [await open(changes, keptPath), await open(changes, otherPath)];
    refuseConflicts(wiki, kept, other);
    changes.pages.delete(other.path);

    const [keptOwnership, ownership] = [await wiki.ownership(kept.id), await wiki.ownership(other.id)];
    const keptTexts = new Set(kept.text.blocks.map(({ text }) => text));
    const owned = other.text.blocks.filter((block) => ownership.owns(block)).map(({ hash }) => hash);
    kept.apply({ op: "absorb", body: splitNote(other.before ?? "").body, owned });
    const alias = kept.id === other.id ? other.properties?.title : other.title;
    const aliases = textList.parse(alias).filter((name) => foldName(name) !== foldName(kept.title));
    if (kept.id !== other.id) {
      await moveContributions(changes, kept, other, aliases, inheritedBy(kept, keptOwnership.contributions));
      const contributions = await contributionsTo(changes, kept);
      shareHeadings(contributions);
      const claims = contributions.flatMap(({ blocks }) => blocks);
      shareLinks(claims, kept, ({ text }) => (keptTexts.has(text) ? keptOwnership : ownership));
      await dropCritique(changes, kept, other);
    }
    const gists = [kept.properties?.gist, ...ownership.contributions.map(({ contribution }) => contribution.gist)];
    const leftOut = takeProperties(kept, other, aliases);
    if (other.properties?.gist && !gists.includes(other.properties.gist)) leftOut.push('its "gist" property');
    // Links between the two pages have nowhere to lead now.
    for (const page of [kept, other]) await dropLinks(changes, kept, page);
    const redirects = new Map([[other.path, kept.path]]);
    await redirect(survey, { changes, redirects, historyFiles: [] }, kept);

    await commitChanges(session, `merge page:${other.id} into:${kept.id}`, changes);
    await writeIndex(session);
    if (leftOut.length > 0) session.warn(`Left in the trashed copy of ${other.path}: ${leftOut.join(", ")}.`);
    return {
      kept: kept.path,
      merged: other.path,
      pointer: Boolean(changes.discarded.get(other.path)?.pointer),
      pages_changed: [...changes.pages.values()].flatMap((page) =>
        page !== kept && page.edits.length > 0 ? page.path : [],
      ),
    };
  });
}

export function describeMerger({ kept, merged, pointer }: Merger): string {
  const place = pointer ? " You link to it, so a line that points to the kept page stands in its place." : "";
  return `Merged ${merged} into ${kept}, and sent it to the trash.${place}`;
}

async function open(changes: Changeset, path: string): Promise<OpenPage> {
  const page = await changes.pageAt(path);
  if (!page) throw new UserError(`${path} has been moved or deleted. Check the wiki again.`);
  page.refuseIfDamaged();
  return page;
}

function refuseConflicts({ catalog }: Wiki, kept: OpenPage, other: OpenPage): void {
  if (kept === other) throw new UserError(`Both names mean ${kept.path}. Name two different pages.`);
  const twin = catalog.withId(other.id).find(({ path }) => path !== other.path);
  if (twin && kept.id !== other.id)
    throw new UserError(`${other.path} has a twin, ${twin.path}. Merge those two first.`);
  for (const footnote of other.text.blocks.filter(({ kind }) => kind === "footnote")) {
    const { label } = footnote;
    const rival = kept.text.footnote(label);
    if (rival && !covers(rival, footnote) && !covers(footnote, rival))
      throw new UserError(`The pages have different footnotes named [^${label}]. Rename one and try again.`);
  }
}

/** Ownership moves with the blocks, so that undo and withdraw find them on the kept page. */
async function moveContributions(
  changes: Changeset,
  kept: OpenPage,
  other: OpenPage,
  aliases: string[],
  inherited: Properties | undefined,
): Promise<void> {
  const { wiki } = changes;
  const linking = wiki.catalog.pagesLinkingTo([other.path]).map(({ id }) => id);
  for (const pageId of [other.id, ...linking]) {
    for (const known of await wiki.recordsOf(pageId)) {
      const concerns = ({ pageId: id, related }: Contribution): boolean =>
        id === other.id || related.includes(other.id);
      if (!known.checkpoints.some(({ pages }) => pages.some(concerns))) continue;
      const record = await changes.record(known);
      extendLineages(record, kept.id, other.id);
      for (const checkpoint of record.checkpoints) {
        const moving = checkpoint.pages.find((page) => page.pageId === other.id);
        if (moving) {
          const staying = checkpoint.pages.find((page) => page.pageId === kept.id);
          const place = { pageId: kept.id, title: kept.title, mergedFrom: moving.mergedFrom ?? other.id };
          const moved: Contribution = { ...moving, ...place, action: "updated", inherited };
          const joined = staying ? fused(staying, moved) : moved;
          joined.aliases = union(joined.aliases, aliases);
          checkpoint.pages = [...checkpoint.pages.filter((page) => page !== moving && page !== staying), joined];
          changes.feed(kept.id, record);
        }
        for (const page of checkpoint.pages)
          page.related = union(page.related.map((id) => (id === other.id ? kept.id : id))).filter(
            (id) => id !== page.pageId,
          );
      }
    }
  }
}

/** A conversation may have made a statement on both pages and revised it on one. The other's must outlast that. */
function extendLineages({ checkpoints }: SourceRecord, keptId: string, otherId: string): void {
  const claimsOn = (id: string): Claim[] =>
    checkpoints.flatMap(({ pages }) => pages.flatMap(({ pageId, blocks }) => (pageId === id ? blocks : [])));
  const [staying, moving] = [claimsOn(keptId), claimsOn(otherId)];
  if (staying.length === 0 || moving.length === 0) return;
  for (const claim of staying) claim.lineage = `k${claim.lineage ?? ""}`;
  for (const claim of moving) claim.lineage = `m${claim.lineage ?? ""}`;
}

/** What the records hold on a page, to be changed in place. Retired checkpoints count too. */
async function contributionsTo(changes: Changeset, page: OpenPage): Promise<Contribution[]> {
  for (const known of await changes.wiki.recordsOf(page.id)) await changes.record(known);
  return [...changes.records.values()]
    .flatMap(({ checkpoints }) => checkpoints.flatMap(({ pages }) => pages))
    .filter(({ pageId }) => pageId === page.id);
}

/** A block may now stand under the other page's heading, which has to go with whichever block leaves last. */
function shareHeadings(contributions: Contribution[]): void {
  const shared = union(...contributions.map(({ headings }) => headings));
  for (const contribution of contributions) contribution.headings = [...shared];
}

/**
 * Code may have given a statement links on one page only. Every claim takes the count of the copy that stays,
 * so that no link of the plugin's passes for the user's, nor one of the user's for the plugin's.
 */
function shareLinks(claims: Claim[], kept: OpenPage, homeOf: (block: Block) => Ownership): void {
  const mostIn = (some: Claim[]): number => Math.max(0, ...some.map(({ links = 0 }) => links));
  for (const hash of new Set(claims.flatMap(({ hash, links }) => (links ? hash : [])))) {
    const [block, sharing] = [kept.text.find(hash), claims.filter((claim) => claim.hash === hash)];
    const atHome = block && homeOf(block).claimsOn(hash);
    const links = mostIn(atHome?.map(({ claim }) => claim) ?? sharing);
    for (const claim of sharing) claim.links = links || undefined;
  }
}

/** The other page's critique is of a page that is gone, and no later critique would replace it. */
async function dropCritique(changes: Changeset, kept: OpenPage, other: OpenPage): Promise<void> {
  const checkpoints = changes.records.get(reviewSourceId("critic", other.id))?.checkpoints ?? [];
  await retire(changes, checkpoints, "merge");
  for (const { anchor } of checkpoints.splice(0).flatMap(({ exchanges }) => exchanges))
    kept.apply({ op: "footnote", anchor, text: null });
}

/** A checkpoint has one contribution for each page. */
const fused = (one: Contribution, other: Contribution): Contribution => ({
  ...one,
  blocks: [...one.blocks, ...other.blocks],
  headings: union(one.headings, other.headings),
  aliases: union(one.aliases, other.aliases),
  tags: union(one.tags, other.tags),
  related: union(one.related, other.related),
});

/** Joins lists and copies the user's keys. Gives what has no place, because the kept page has a value of its own. */
function takeProperties(kept: OpenPage, other: OpenPage, aliases: string[]): string[] {
  const [own, theirs] = [kept.properties ?? {}, other.properties ?? {}];
  const set: Properties = {};
  const join = (key: string, more: string[] = []): void => {
    const joined = union(textList.parse(own[key]), more, textList.parse(theirs[key]));
    if (joined.length > textList.parse(own[key]).length) set[key] = joined;
  };
  join("aliases", aliases);
  join("tags");
  join("keywords");
  const [provenance, { conversations }] = [
    provenanceSchema.parse(own.provenance),
    provenanceSchema.parse(theirs.provenance),
  ];
  if (conversations.length > 0)
    set.provenance = { ...provenance, conversations: union(provenance.conversations, conversations).sort() };

  const leftOut = hasComments(other.before ?? "") ? ["the comments in its properties"] : [];
  for (const [key, value] of Object.entries(theirs)) {
    if (key in OWN_KEYS || JSON.stringify(value) === JSON.stringify(own[key])) continue;
    if (!(key in own)) set[key] = value;
    else if (Array.isArray(value) && Array.isArray(own[key])) set[key] = union<unknown>(own[key], value);
    else leftOut.push(`its "${key}" property`);
  }
  kept.apply({ op: "properties", set, unset: [] });
  // The stamp that follows the moved contributions builds on these.
  Object.assign(own, set);
  return leftOut;
}
