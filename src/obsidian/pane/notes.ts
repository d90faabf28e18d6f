// The pane for notes other than pages.
import type { Item } from "../../ledger/item";
import { describeReviews } from "../../pipeline/describe";
import { dollars } from "../../text/amounts";
import { fileNameOf, stemOf } from "../../text/paths";
import { plural } from "../../text/plural";
import type { Notice } from "../../wiki/provenance/notices";
import type { PastRun } from "../../wiki/provenance/runs";
import type { SourceProvenance } from "../../wiki/provenance/source-note";
import { dotted, shortTime } from "../../wiki/provenance/wording";
import type { SourceRecord } from "../../wiki/source-record";
import type { Wiki } from "../../wiki/wiki";
import { drawItem } from "../ledger/item";
import { disclosure, drawNotices, drawSource, noteLink, paged, row, section, type Surface } from "../views/parts";
import { badge, muted } from "../widgets";

/** A run that is still going on is logged as interrupted, too. */
const UNFINISHED: Partial<Record<PastRun["status"], string>> = {
  partial_failure: "Partly failed",
  interrupted: "Unfinished",
  failed: "Failed",
};

export function drawLedgerSection(
  surface: Surface,
  parent: HTMLElement,
  wiki: Wiki,
  { items, records }: { items: Item[]; records: SourceRecord[] },
): void {
  if (items.length === 0) return;
  const titles = new Map(records.map(({ conversationId, title }) => [conversationId, title]));
  section(surface, parent, { title: "Ledger", count: items.length }, (body) =>
    paged(body, items, (list, item) => drawItem(surface, list, item, { wiki, titles })),
  );
}

export function drawSourceNote(surface: Surface, el: HTMLElement, wiki: Wiki, note: SourceProvenance): void {
  const { source, imported, total, pages, items, record } = note;
  const head = drawSource(surface.context, el.createDiv("insightmesh-head"), { ...source, path: null });
  muted(head, `${imported} of ${plural(total, "exchange")} imported`);
  section(surface, el, { title: "Pages it fed", count: pages.length }, (body) => {
    if (pages.length === 0) muted(body, "No page comes from it.");
    paged(body, pages, (list, { title, path, blocks }) => {
      const line = row(list, path ? "file-text" : "trash-2");
      noteLink(surface.context, line, title, path);
      muted(line, path ? plural(blocks, "block") : "The page has been deleted.");
    });
  });
  drawLedgerSection(surface, el, wiki, { items, records: [record] });
}

function drawRun(surface: Surface, parent: HTMLElement, { catalog }: Wiki, run: PastRun): void {
  const el = row(parent, run.undone ? "undo-2" : "import", "insightmesh-step");
  const heading = el.createDiv("insightmesh-heading");
  heading.createSpan({ text: shortTime(run.started) });
  const unfinished = UNFINISHED[run.status];
  if (unfinished) badge(heading, unfinished, "warning");
  if (run.undone) badge(heading, "Undone or replaced");
  const cost = run.engine === "offline" ? "offline" : dollars(run.cost_usd);
  const imported = run.conversations_processed > 0 && plural(run.conversations_processed, "conversation");
  muted(el, dotted(fileNameOf(run.source), imported, ...describeReviews(run), cost));
  if (run.message) el.createDiv({ text: run.message });

  const foldOut = <T>(title: string, all: T[], drawOne: (line: HTMLElement, one: T) => unknown): void => {
    if (all.length === 0) return;
    const fold = { key: `${run.started} ${title}`, cls: "insightmesh-fold" };
    const drawAll = (body: HTMLElement): void => paged(body, all, (list, one) => drawOne(list.createDiv(), one));
    disclosure(surface, el, fold, drawAll).appendText(`${all.length.toLocaleString("en")} ${title}`);
  };
  const drawLink = (line: HTMLElement, path: string): void =>
    noteLink(surface.context, line, stemOf(path), catalog.at(path) ? path : (catalog.resolve(stemOf(path)) ?? null));
  foldOut("created", run.pages_created, drawLink);
  foldOut("updated", run.pages_updated, drawLink);
  foldOut("failed", run.failures, (line, { title, message }) => line.setText(`${title}: ${message}`));
}

export function drawOtherNote(
  surface: Surface,
  el: HTMLElement,
  wiki: Wiki,
  { runs, notices }: { runs: PastRun[]; notices: Notice[] },
): void {
  drawNotices(el, notices);
  muted(el.createDiv("insightmesh-head"), "Open a wiki page or a source note to see where it came from.");
  section(surface, el, { title: "Recent runs", count: runs.length }, (body) => {
    if (runs.length === 0) muted(body, "No import is logged on this device.");
    for (const run of runs) drawRun(surface, body, wiki, run);
  });
}
