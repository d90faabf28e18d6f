import { breathe } from "../../breathe";
import type { Decision } from "../../history/checkpoint-record";
import { foldName } from "../../text/file-name";
import { textList } from "../../wiki/catalog-entry";
import type { Changeset } from "../../wiki/changeset";
import { linksIn } from "../../wiki/links";
import type { OpenPage } from "../../wiki/page/open-page";
import type { Held } from "../../wiki/page/ownership";
import { inheritedBy } from "../../wiki/page/provenance";
import { isLinkHeld } from "../../wiki/related";
import type { Checkpoint, SourceRecord } from "../../wiki/source-record";
import type { Subject } from "../engine";
import { applyProposal, type Editing } from "./apply";
import { linkMentions, titlesOf, titlesOfUserNotes, type Titles } from "./mentions";
import type { Proposal } from "./proposals";
import { writablePage } from "./view";

const MOST_ALIASES = 8;
const MOST_TAGS = 5;

export interface DraftedPage extends Pick<Decision, "confidence" | "rationale" | "signals"> {
  pageId: string;
  subject: Subject;
  /** What each conversation says the page is about, so that withdrawing one takes its words out. */
  gists: Record<string, string>;
  /** The exchanges that the draft was made from. */
  anchors: string[];
  related: string[];
  proposals: Proposal[];
}

/** A checkpoint under way, in its conversation's record. */
export interface OpenCheckpoint {
  record: SourceRecord;
  checkpoint: Checkpoint;
  /** Exchanges that must not be cited anew. */
  curated: Set<string>;
}

/** What the Editor did with one draft for one checkpoint. */
export interface Outcome {
  checkpoint: Checkpoint;
  draft: DraftedPage;
  page: OpenPage | undefined;
  decision: Decision;
  linked: OpenPage[];
}

/** Applies drafts to the pages as they are now, and enters what each conversation contributed into its checkpoint. */
export class Editor {
  private readonly sources = new Map<string, OpenCheckpoint & { index: number; day: string | null }>();
  private readonly userNotes: Titles;

  constructor(
    private readonly changes: Changeset,
    checkpoints: OpenCheckpoint[],
    private readonly warn: (message: string) => void,
  ) {
    for (const open of checkpoints) {
      for (const [offset, { anchor, day }] of open.checkpoint.exchanges.entries()) {
        if (!open.curated.has(anchor)) this.sources.set(anchor, { ...open, index: open.checkpoint.from + offset, day });
      }
    }
    this.userNotes = titlesOfUserNotes(changes.wiki.catalog);
  }

  /** Citations of exchanges outside these checkpoints are left out. */
  async edit(drafts: DraftedPage[]): Promise<Outcome[]> {
    const due = drafts.filter(({ anchors }) => anchors.some((anchor) => this.sources.has(anchor)));
    await this.changes.open(due.flatMap(({ pageId, related }) => [pageId, ...related]));
    // Every new page gets its name first, so that the others can link to it.
    const placed = [];
    for (const draft of due) {
      placed.push(await this.place(draft));
      await breathe();
    }
    const outcomes = [];
    for (const { draft, page } of placed) outcomes.push(...(await this.editPage(draft, page)));
    return outcomes;
  }

  private async place(original: DraftedPage): Promise<{ draft: DraftedPage; page: OpenPage | undefined }> {
    const own = (anchors: string[]): string[] => anchors.filter((anchor) => this.sources.has(anchor));
    const proposals = original.proposals.map((proposal) => ({ ...proposal, anchors: own(proposal.anchors) }));
    const draft = {
      ...original,
      anchors: own(original.anchors),
      proposals: proposals.filter(({ anchors }) => anchors.length > 0),
    };
    const { id, page, damaged } = await writablePage(this.changes, draft.pageId);
    if (damaged) {
      this.warn(`${damaged.path} was left alone because ${damaged.damage}. Its new material is on a page beside it.`);
      draft.rationale = `"${damaged.title}" could not be changed because ${damaged.damage}.`;
      draft.related = [damaged.id, ...draft.related];
      draft.proposals = draft.proposals.map((proposal) =>
        proposal.op === "confirm" ? { ...proposal, op: "add" } : proposal,
      );
    }
    const hasNews = draft.proposals.some(({ op }) => op !== "confirm");
    return { draft, page: page ?? (hasNews ? this.changes.createPage(id, draft.subject) : undefined) };
  }

  private async editPage(draft: DraftedPage, page: OpenPage | undefined): Promise<Outcome[]> {
    const holders = new Map<Checkpoint, Held>();
    const linked: OpenPage[] = [];
    if (page) {
      const related = (await Promise.all(draft.related.map((id) => this.changes.page(id)))).flatMap((other) =>
        other && other !== page ? other : [],
      );
      const editing = await this.editing(draft, page, related, holders);
      for (const proposal of draft.proposals) {
        applyProposal(editing, proposal);
        await breathe();
      }
      const [first] = holders.values();
      for (const other of related) {
        await breathe();
        if (!first || (await isLinkHeld(this.changes, page.id, other.id))) continue;
        this.changes.newLinks.push([page.id, other.id]);
        first.contribution.related.push(other.id);
        linked.push(other);
      }
    }

    return [...new Set(draft.anchors.map((anchor) => this.sourceOf(anchor).checkpoint))].map((checkpoint) => {
      const contribution = holders.get(checkpoint)?.contribution;
      const anchors = contribution?.blocks.flatMap((claim) => claim.anchors) ?? draft.anchors;
      const sources = [...new Set(anchors)].flatMap((anchor) => this.sources.get(anchor) ?? []);
      const decision: Decision = {
        file: page?.path ?? `${this.changes.wiki.root}/${draft.subject.title}.md`,
        action: contribution?.action ?? "skipped",
        confidence: draft.confidence,
        rationale: rationaleFor(draft, page, contribution),
        exchange_indices: sources
          .filter((source) => source.checkpoint === checkpoint)
          .map(({ index }) => index)
          .sort((a, b) => a - b),
        signals: draft.signals,
      };
      return {
        checkpoint,
        draft,
        page: contribution && page,
        decision,
        linked: contribution?.related.length ? linked : [],
      };
    });
  }

  private async editing(
    draft: DraftedPage,
    page: OpenPage,
    related: OpenPage[],
    holders: Map<Checkpoint, Held>,
  ): Promise<Editing> {
    const { wiki } = this.changes;
    const ownership = await this.changes.ownership(page.id);
    const inherited = inheritedBy(page, [...ownership.contributions, ...(await wiki.ownership(page.id)).contributions]);
    const linked = new Set(
      page.text.blocks
        .flatMap(({ isStatement, raw }) => (isStatement ? linksIn(raw) : []))
        .flatMap(({ target }) => wiki.catalog.resolve(target) ?? []),
    );
    const titles = [titlesOf(related), this.userNotes];
    return {
      page,
      ownership,
      sourceOf: (anchor) => ({
        conversationId: this.sourceOf(anchor).record.conversationId,
        day: this.sourceOf(anchor).day,
      }),
      withLinks: (text) => linkMentions(text, wiki.catalog, titles, linked),
      holderOf: (anchor) => {
        const { record, checkpoint } = this.sourceOf(anchor);
        const known = holders.get(checkpoint);
        if (known) return known;
        const contribution: Held["contribution"] = {
          pageId: page.id,
          title: page.title,
          gist: draft.gists[record.conversationId] ?? draft.subject.gist,
          ...namesFor(page, draft.subject, ownership.contributions),
          action: page.before === null && holders.size === 0 ? "created" : "updated",
          confidence: draft.confidence,
          blocks: [],
          headings: [],
          related: [],
          inherited,
        };
        const held = { record, checkpoint, contribution };
        checkpoint.pages.push(contribution);
        this.changes.feed(page.id, record);
        ownership.add(held);
        holders.set(checkpoint, held);
        return held;
      },
    };
  }

  private sourceOf(anchor: string): OpenCheckpoint & { index: number; day: string | null } {
    const source = this.sources.get(anchor);
    if (!source) throw new Error(`No exchange has the anchor ${anchor}.`);
    return source;
  }
}

function rationaleFor(
  draft: DraftedPage,
  page: OpenPage | undefined,
  contribution: Held["contribution"] | undefined,
): string {
  if (!contribution) return "These exchanges added nothing that the page lacked.";
  const joinsNewPage = contribution.action === "updated" && page?.before === null;
  return joinsNewPage ? "An earlier part of the same import started this page on the same subject." : draft.rationale;
}

/** The tags and aliases that a contribution stands behind: those that others gave too, and new ones while there is room. */
function namesFor(page: OpenPage, subject: Subject, earlier: Held[]): Pick<Subject, "tags" | "aliases"> {
  const choose = (key: "tags" | "aliases", wanted: string[], most: number): string[] => {
    const given = new Set(earlier.flatMap(({ contribution }) => contribution[key]));
    const present =
      earlier.length === 0 && page.properties?.insightmesh_id ? [] : textList.parse(page.properties?.[key]);
    const taken = new Set([...present, ...given, ...(key === "aliases" ? [page.title] : [])].map(foldName));
    const fresh = wanted.filter((name) => !taken.has(foldName(name))).slice(0, Math.max(0, most - given.size));
    return [...wanted.filter((name) => given.has(name)), ...fresh];
  };
  return { tags: choose("tags", subject.tags, MOST_TAGS), aliases: choose("aliases", subject.aliases, MOST_ALIASES) };
}
