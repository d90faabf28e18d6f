import type { Item } from "../../ledger/item";
import type { SourceEntry } from "../catalog-entry";
import { activeCheckpoints, processedAnchors, type SourceRecord } from "../source-record";
import type { Wiki } from "../wiki";
import { itemsOf } from "./items";
import { sourceOf, type Source } from "./sources";

interface FedPage {
  title: string;
  /** Null when the user has deleted the page. */
  path: string | null;
  blocks: number;
}

/** What became of one conversation. */
export interface SourceProvenance {
  record: SourceRecord;
  source: Source;
  /** Exchanges: how many were imported, of how many it had then. */
  imported: number;
  total: number;
  pages: FedPage[];
  items: Item[];
}

/** Null when the note's record cannot be read. */
export async function sourceProvenance(wiki: Wiki, note: SourceEntry): Promise<SourceProvenance | null> {
  const id = note.records[0]?.conversationId;
  const record = id === undefined ? null : await wiki.record(id).catch(() => null);
  if (!record) return null;
  const checkpoints = activeCheckpoints(record);
  const pages = new Map<string, FedPage>();
  for (const { pageId, title, blocks } of checkpoints.flatMap((checkpoint) => checkpoint.pages)) {
    const page = wiki.catalog.page(pageId);
    const count = (pages.get(pageId)?.blocks ?? 0) + blocks.length;
    pages.set(pageId, { title: page?.title ?? title, path: page?.path ?? null, blocks: count });
  }
  const imported = processedAnchors(record).length;
  const total = checkpoints.at(-1)?.of ?? imported;
  return {
    record,
    source: sourceOf(wiki, record),
    imported,
    total,
    pages: [...pages.values()],
    items: itemsOf([record]),
  };
}
