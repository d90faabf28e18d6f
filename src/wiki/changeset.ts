import type { Exchange } from "../exports/conversation";
import { sideBySide } from "../side-by-side";
import { OpenPage } from "./page/open-page";
import { Ownership } from "./page/ownership";
import { initialProperties } from "./page/provenance";
import { emptyRecord, type ConversationFacts, type SourceRecord } from "./source-record";
import type { Wiki } from "./wiki";

/** The text of a conversation up to where it has now been processed, for its source note. */
interface ChatText {
  exchanges: Exchange[];
  anchors: string[];
  /** Where this changeset's part begins. A note that exists already takes only that part. */
  from: number;
}

/** Changes to pages and records, gathered in memory. `noteWrites` turns them into writes for the journal. */
export class Changeset {
  readonly time = new Date().toISOString();
  /** By path. */
  readonly pages = new Map<string, OpenPage>();
  /** Copies that may be changed, by conversation. */
  readonly records = new Map<string, SourceRecord>();
  readonly chats = new Map<string, ChatText>();
  /** Notes that go to the trash as they are, by path, each with the text that takes its place, if any. */
  readonly discarded = new Map<string, { before: string; pointer: string | null }>();
  /** Pairs of pages, by id, that are to name each other as related. */
  readonly newLinks: [string, string][] = [];
  readonly claimedNames = new Set<string>();
  private readonly created = new Map<string, OpenPage>();
  private readonly feeders = new Map<string, Set<string>>();

  constructor(readonly wiki: Wiki) {}

  /** A conversation's record, to be changed in place. It is started from `facts` if there is none. */
  async record(facts: ConversationFacts): Promise<SourceRecord> {
    const record =
      this.records.get(facts.conversationId) ??
      structuredClone(await this.wiki.record(facts.conversationId)) ??
      emptyRecord(facts);
    this.records.set(facts.conversationId, record);
    return record;
  }

  /** The page with this id, and after it any twins. Empty when the user has deleted it. */
  async twins(id: string): Promise<OpenPage[]> {
    const created = this.created.get(id);
    if (created) return [created];
    const pages = await Promise.all(this.wiki.catalog.withId(id).map(({ path }) => this.pageAt(path)));
    return pages.filter((page) => page !== undefined);
  }

  async page(id: string): Promise<OpenPage | undefined> {
    return (await this.twins(id))[0];
  }

  /** What a link to a page needs, without reading it. */
  nameOf(id: string): { path: string; title: string } | undefined {
    return this.created.get(id) ?? this.wiki.catalog.page(id);
  }

  /** Reads these pages now, which is quicker than one by one as they are needed. */
  async open(ids: string[]): Promise<void> {
    await sideBySide(new Set(ids), (id) => this.twins(id));
  }

  async pageAt(path: string): Promise<OpenPage | undefined> {
    const entry = this.wiki.catalog.at(path);
    if (entry?.kind === "page" && !this.pages.has(path)) {
      const text = await this.wiki.store.read(path);
      if (text !== null) this.pages.set(path, new OpenPage(entry.id, path, entry.title, text));
    }
    return this.pages.get(path);
  }

  /** The pages that link to one of these notes, or that may have come to in this changeset. */
  async pagesThatMayLinkTo(paths: string[]): Promise<OpenPage[]> {
    if (paths.length === 0) return [];
    await sideBySide(this.wiki.catalog.pagesLinkingTo(paths), ({ path }) => this.pageAt(path));
    return [...this.pages.values()];
  }

  createPage(id: string, { title, tags, keywords }: { title: string; tags: string[]; keywords: string[] }): OpenPage {
    const path = this.wiki.catalog.claimPath(this.claimedNames, this.wiki.root, title, tags[0] ?? "wiki");
    const page = new OpenPage(id, path, title, null, initialProperties(id, title, keywords, this.time));
    this.pages.set(path, page);
    this.created.set(id, page);
    return page;
  }

  /** Call when a record gains a contribution to a page: the catalog knows only of those on disk. */
  feed(pageId: string, { conversationId }: SourceRecord): void {
    this.feeders.set(pageId, (this.feeders.get(pageId) ?? new Set<string>()).add(conversationId));
  }

  /** The records of the conversations that fed a page, this changeset included. */
  async recordsOf(pageId: string): Promise<SourceRecord[]> {
    const ids = new Set([...this.wiki.catalog.conversationsOf(pageId), ...(this.feeders.get(pageId) ?? [])]);
    const records = await Promise.all([...ids].map(async (id) => this.records.get(id) ?? this.wiki.record(id)));
    return records.filter((record) => record !== null);
  }

  async ownership(pageId: string): Promise<Ownership> {
    return new Ownership(pageId, await this.recordsOf(pageId));
  }
}
