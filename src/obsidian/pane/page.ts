import type { PageProvenance } from "../../wiki/provenance/page";
import { Quotes } from "../../wiki/provenance/quotes";
import { timelineOf } from "../../wiki/provenance/timeline";
import { describeBlocks, describeOrigins } from "../../wiki/provenance/wording";
import type { Wiki } from "../../wiki/wiki";
import { drawBlockAtCursor } from "./block";
import type { Cursor } from "./cursor";
import { drawComparison } from "./diff";
import { drawLedgerSection } from "./notes";
import { drawNotices, drawSource, orNotice, paged, section, type Surface } from "../views/parts";
import { muted } from "../widgets";
import { drawTimeline } from "./timeline";

interface Subject {
  wiki: Wiki;
  title: string;
  page: PageProvenance;
  cursor: Cursor;
}

/** The promise is for the quotes and the timeline, which have files to read. */
export function drawPage(surface: Surface, el: HTMLElement, { wiki, title, page, cursor }: Subject): Promise<unknown> {
  const { context } = surface;
  const { blocks, records, sources } = page;
  const head = el.createDiv("insightmesh-head");
  head.createDiv({ cls: "insightmesh-title", text: title });
  muted(head, describeOrigins(page));
  muted(head, describeBlocks(page));
  drawNotices(el, page.notices);

  let quoting: Promise<unknown> | undefined;
  section(surface, el, { title: "This block" }, (body) => {
    quoting = drawBlockAtCursor(context, body, { blocks, quotes: new Quotes(wiki, records), cursor });
  });
  section(surface, el, { title: "Sources", count: sources.length }, (body) =>
    paged(body, sources, (list, source) => drawSource(context, list, source)),
  );

  const history = el.createDiv();
  drawLedgerSection(surface, el, wiki, page);
  const tracing = timelineOf(wiki, page).then(({ steps, versions }) => {
    section(surface, history, { title: "Timeline", count: steps.length }, (body) => drawTimeline(surface, body, steps));
    if (versions.length < 2) return;
    section(surface, history, { title: "Compare versions", open: false }, (body) =>
      drawComparison(surface, body, versions),
    );
  });
  return Promise.all([quoting, orNotice(history, tracing)]);
}
