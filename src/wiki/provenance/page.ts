import { FLAT_PREFIX } from "../../exports/conversation";
import type { Item } from "../../ledger/item";
import type { PageEntry } from "../catalog-entry";
import { readProperties } from "../frontmatter";
import { Ownership } from "../page/ownership";
import type { SourceRecord } from "../source-record";
import type { Wiki } from "../wiki";
import { authorshipOf, type Authored } from "./authorship";
import { checkpointsOf, type Feed, type PageCheckpoint } from "./checkpoints";
import { itemsOfPage } from "./items";
import { noticesOf, type Notice } from "./notices";
import type { Source } from "./sources";

/** Where a page came from. */
export interface PageProvenance {
  text: string;
  notices: Notice[];
  sources: Source[];
  /** Oldest first. */
  checkpoints: PageCheckpoint[];
  blocks: Authored[];
  items: Item[];
  records: SourceRecord[];
  ownership: Ownership;
}

/** In a wave, the checkpoint that made the page comes first. */
const inOrder = (a: PageCheckpoint, b: PageCheckpoint): number =>
  Date.parse(a.at) - Date.parse(b.at) || Number(b.action === "created") - Number(a.action === "created");

/** `text` is the page as the reader has it, which an editor may not have saved yet. */
export async function pageProvenance(wiki: Wiki, page: PageEntry, text: string): Promise<PageProvenance> {
  const ids = [...new Set([...wiki.catalog.conversationsOf(page.id), ...page.conversationIds])];
  // A source note that cannot be read gets a notice.
  const read = await Promise.all(ids.map((id) => wiki.record(id).catch(() => null)));
  const records = read.filter((record) => record !== null);
  const ownership = new Ownership(page.id, records);
  const feeds = ids.map((id, place): Feed => {
    const held = ownership.contributions.filter(({ record }) => record.conversationId === id);
    return { id, record: read[place] ?? null, held };
  });

  const properties = readProperties(text);
  const isPython =
    (properties !== null && properties.insightmesh_id === undefined) ||
    ownership.contributions.some(({ contribution }) => contribution.inherited);
  // The Python program names no transcript in a page's properties.
  const searched = isPython ? [...feeds, { id: FLAT_PREFIX, record: null, held: [] }] : feeds;
  const found = await Promise.all(searched.map((feed) => checkpointsOf(wiki, page, feed, isPython)));
  const checkpoints = found.flatMap((one) => one.checkpoints).sort(inOrder);
  const unreadable = found.flatMap((one) => one.unreadable);

  const hasAllSources = records.length === ids.length;
  return {
    text,
    notices: noticesOf(wiki, { page, properties, isPython, feeds, checkpoints, unreadable }),
    sources: [...new Map(checkpoints.map(({ source }) => [source.id, source])).values()],
    checkpoints,
    blocks: await authorshipOf(wiki, text, { ownership, checkpoints, isPython, hasAllSources }),
    items: itemsOfPage(records, ownership),
    records,
    ownership,
  };
}
