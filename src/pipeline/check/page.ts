import { proseOf } from "../../text/prose";
import type { PageEntry } from "../../wiki/catalog-entry";
import { lineBreaksIn, splitNote } from "../../wiki/frontmatter";
import { nameKey } from "../../wiki/links";
import type { Block } from "../../wiki/page/blocks";
import { marker } from "../../wiki/page/citations";
import { readDisputeHeader } from "../../wiki/page/dispute";
import type { PageEdit } from "../../wiki/page/edit";
import { OpenPage } from "../../wiki/page/open-page";
import type { Ownership } from "../../wiki/page/ownership";
import { footnoteFor } from "../../wiki/source-note";
import { byEditing, type Diagnosis } from "./finding";
import type { Successors } from "./successors";
import { noteLinksIn, type Link, type Survey } from "./survey";

const MARKER = /\[\^([\w-]+)\]/g;
const FOOTNOTE = /^[ >]*\[\^([\w-]+)\]:/gm;
const FENCE = /^[ \t]*(```|~~~)/gm;
const DISPUTE = /^> \[!\w+\] .*/gm;
/** The store knows only notes, so the user's link to any other file is taken on trust. */
const ATTACHMENT = /\.(?!md$)\d?[a-z][a-z\d]{0,9}$/i;

type Fault = Pick<Diagnosis, "kind" | "broken" | "message" | "advice"> & { edit?: PageEdit | false };

const labelsIn = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, label = ""]) => label);

/** False is certain. It spares parsing nearly every page. */
export function mayHaveFaults(text: string): boolean {
  const defined = new Set(labelsIn(text, FOOTNOTE));
  return (
    labelsIn(text, MARKER).some((label) => !defined.has(label)) ||
    labelsIn(text, FENCE).length % 2 === 1 ||
    (text.match(DISPUTE) ?? []).some(readDisputeHeader)
  );
}

/** Goes through one page block by block. It offers to change only what the plugin wrote. */
export class PageCheck {
  private constructor(
    private readonly survey: Survey,
    private readonly successors: Successors,
    private readonly page: OpenPage,
    private readonly ownership: Ownership,
  ) {}

  static async run(survey: Survey, successors: Successors, entry: PageEntry, text: string): Promise<Diagnosis[]> {
    const { id, path, title } = entry;
    // A record that cannot be read is a finding of its own. Without it, every block is the user's.
    const ownership = await survey.wiki.ownership(id).catch(() => survey.wiki.ownership(""));
    return new PageCheck(survey, successors, new OpenPage(id, path, title, text), ownership).diagnose(text);
  }

  private async diagnose(text: string): Promise<Diagnosis[]> {
    const { path, damage, text: page } = this.page;
    if (page.endsOpen) {
      const message = "It ends in a code fence or comment that is never closed, which hides the rest.";
      return [
        {
          kind: "unreadable",
          broken: true,
          path,
          message,
          advice: "Close it. Until then, imports leave the page alone.",
        },
      ];
    }
    const { head, body } = splitNote(text);
    const prose = proseOf(body);
    const defined = new Set(labelsIn(prose, FOOTNOTE));
    const found: Diagnosis[] = [];
    let [offset, line] = [0, 1 + lineBreaksIn(head)];
    for (const block of page.blocks) {
      offset += block.gap.length;
      line += lineBreaksIn(block.gap);
      const visible = prose.slice(offset, (offset += block.raw.length));
      const faults = block.kind === "dispute" ? this.dispute(block) : [];
      for (const label of labelsIn(visible, MARKER)) {
        if (!defined.has(label)) faults.push(await this.missingFootnote(label));
        defined.add(label);
      }
      for (const link of noteLinksIn(visible)) {
        if (this.survey.isAlive(link, path)) continue;
        const isOurs = this.isOurs(block, link);
        if (isOurs || !ATTACHMENT.test(link.target)) faults.push(await this.deadLink(block, link, isOurs));
      }
      for (const { edit, ...fault } of faults)
        found.push({ ...fault, path, line, mend: edit && !damage ? byEditing(path, edit) : undefined });
      line += lineBreaksIn(block.raw);
    }
    return found;
  }

  /** A related line without a label, or a footnote's second link, is one that the user typed. */
  private isOurs(block: Block, { anchor }: Link): boolean {
    if (block.kind === "footnote") return anchor !== null && block.raw.startsWith(marker(anchor));
    return block.kind === "link" ? block.isGeneratedLink() : block.isStatement && this.ownership.owns(block);
  }

  private async deadLink(block: Block, link: Link, isOurs: boolean): Promise<Fault> {
    const { target, anchor } = link;
    const isCitation = block.kind === "footnote" && isOurs;
    const gone = this.survey.resolve(target, this.page.path) ? `has no block ^${anchor}` : "does not exist";
    const fault = {
      kind: isCitation ? "dead-citation" : "dead-link",
      broken: true,
      message: `${isCitation ? `The footnote [^${anchor}] cites` : "A link leads to"} "${target || this.page.title}", which ${gone}.`,
    } as const;
    const blocks = [block.hash];
    const successor = await this.successors.of(link);
    if (successor) {
      const to = this.survey.wiki.catalog.targetOf(successor);
      return { ...fault, advice: `Point it at "${to}".`, edit: isOurs && { op: "relink", from: target, to, blocks } };
    }
    if (anchor)
      return {
        ...fault,
        advice: "Restore that note from the trash or from Obsidian's file recovery, or reprocess the conversation.",
      };
    const edit = isOurs && ({ op: "unlink", name: nameKey(target), blocks } as const);
    return { ...fault, advice: "Remove the link, or bring the note back.", edit };
  }

  private async missingFootnote(anchor: string): Promise<Fault> {
    const { wiki } = this.survey;
    const fault = {
      kind: "dead-citation",
      broken: true,
      message: `The citation [^${anchor}] has no footnote.`,
    } as const;
    const source = wiki.catalog.at(this.survey.sourceWith(anchor) ?? "");
    const [summary] = source?.kind === "source" ? source.records : [];
    const record = summary && (await wiki.record(summary.conversationId).catch(() => null));
    const exchange = record?.checkpoints.flatMap(({ exchanges }) => exchanges).find((one) => one.anchor === anchor);
    if (!source || !record || !exchange) return { ...fault, advice: "Write the footnote, or remove the citation." };
    const text = footnoteFor(record, wiki.catalog.targetOf(source.path), exchange);
    return { ...fault, advice: `Put back the footnote to "${record.title}".`, edit: { op: "footnote", anchor, text } };
  }

  private dispute(header: Block): Fault[] {
    const [first, second] = this.page.text.disputeOf(header)?.sides ?? [];
    if (!first) return [];
    const { kind, holds } = readDisputeHeader(header.raw) ?? {};
    if (second || holds === "answer") {
      const [one, two] = kind === "web" ? ["The web", "The web and the page"] : ["A chat", "Two chats"];
      const rival = holds === "answer" ? `${one} and your text` : two;
      const message = kind === "changed" ? `${rival} differ, because something changed.` : `${rival} disagree.`;
      return [{ kind: "contradiction", broken: false, message, advice: "Delete the statement that no longer holds." }];
    }
    const edit = this.ownership.owns(first) && ({ op: "settle", hash: first.hash } as const);
    const message = "A contradiction is settled, but its callout is still there.";
    return [{ kind: "settled", broken: false, message, advice: "Take the statement out of the callout.", edit }];
  }
}
