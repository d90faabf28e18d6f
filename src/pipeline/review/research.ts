import { research, type WebFinding } from "../../agents/claude/researcher";
import type { WebSource } from "../../agents/claude/web-search";
import { proposalsOf, type Proposal } from "../../agents/editor/proposals";
import type { Operation } from "../../agents/engine";
import { shortId } from "../../text/hash";
import { inertLine, plainText } from "../../text/inert";
import { plural } from "../../text/plural";
import { maskSecrets } from "../../text/secrets";
import { reviewSourceId } from "../../wiki/origin";
import { hashOf } from "../../wiki/page/blocks";
import { readExchanges } from "../../wiki/source-note";
import { processedAnchors } from "../../wiki/source-record";
import type { Wiki } from "../../wiki/wiki";
import type { ReviewedPage } from "./page";
import { asChange, type Entry, type Review, type Reviewing } from "./review";

/** Additions stand under a heading of their own, so that nobody takes them for something a chat said. */
const SECTION = "From the web";
const LABELS = { confirm: "Confirmed", dispute: "Disputed", revise: "Revised", add: "Added" };

/** The same words from the same address get the same anchor, so that finding them again cites nothing twice. */
function entryOf(pageId: string, { url, title, age, quotes }: WebSource): Entry {
  const line = (text: string): string => inertLine(maskSecrets(text));
  const user = `${line(age ? `${title} (${age})` : title)}\n\n<${url}>`;
  const assistant = quotes.map((quote) => line(`“${quote}”`)).join("\n\n");
  return { anchor: shortId(pageId, url, ...quotes), url, user, assistant };
}

function operationOf({ verdict, markdown, block }: WebFinding, anchors: string[]): Operation {
  if (verdict === "added" || !block) return { op: "add", id: "", section: SECTION, markdown, anchors };
  if (verdict === "confirmed") return { op: "confirm", target: block.id, anchors };
  return { op: "dispute", target: block.id, kind: verdict === "changed" ? verdict : "web", markdown, anchors };
}

/** False for what the page has already, and for what the user has taken out of it. */
function isNews({ blocks, ownership }: ReviewedPage, { op, target, text, anchors }: Proposal): boolean {
  if (op !== "confirm") return !ownership.wasWritten(hashOf(text));
  return blocks.some(
    (block) => block.id === target && block.owned && anchors.some((one) => !block.anchors.includes(one)),
  );
}

/** Null when the research was withdrawn, and so starts again. */
async function earlierEntries(wiki: Wiki, id: string): Promise<Entry[] | null> {
  const record = await wiki.record(id);
  if (!record || record.never) return null;
  const [note] = wiki.sourceNotes(id);
  const exchanges = readExchanges((note && (await wiki.store.read(note.path))) ?? "");
  return processedAnchors(record).flatMap((anchor) => {
    const exchange = exchanges.get(anchor);
    return exchange ? { anchor, ...exchange } : [];
  });
}

/** The Researcher's findings as confirmations, disputes and additions, each citing the web sources behind it. */
export async function researchPage({ wiki, client, warn }: Reviewing, page: ReviewedPage): Promise<Review> {
  const id = reviewSourceId("web", page.id);
  const answer = await research(client, page, ({ conversationIds }) => conversationIds.includes(id));
  if (answer.shortfall) warn(`The research on "${page.title}" is incomplete. ${answer.shortfall}`);

  const found = new Map(answer.value.flatMap(({ sources }) => sources).map((one) => [one, entryOf(page.id, one)]));
  const operations = answer.value.map((finding) =>
    operationOf(
      finding,
      finding.sources.flatMap((source) => found.get(source)?.anchor ?? []),
    ),
  );
  const proposals = (await proposalsOf(operations, { blocks: page.blocks, passages: [...found.values()] }))
    .filter((proposal) => isNews(page, proposal))
    .map((proposal) => (proposal.op === "add" && !proposal.target ? { ...proposal, section: SECTION } : proposal));
  const citedBy = (some: Proposal[]): Entry[] =>
    [...found.values()].filter(({ anchor }) => some.some(({ anchors }) => anchors.includes(anchor)));

  const subject = `Research on "${page.title}"`;
  if (proposals.length === 0) {
    const why = answer.foundNothing ? "the search found nothing" : "nothing new to confirm, dispute or add";
    return { summary: `${subject}: ${why}. The page is unchanged.`, findings: [], change: null };
  }
  const findings = proposals.map((proposal) => {
    const rival = proposal.op === "dispute" ? page.blocks.find((block) => block.id === proposal.target) : undefined;
    return {
      label: LABELS[proposal.op],
      statement: rival ? plainText(rival.markdown) : null,
      text: plainText(proposal.text),
      urls: citedBy([proposal]).flatMap(({ url }) => url ?? []),
    };
  });
  const entries = citedBy(proposals);
  const count = (op: Proposal["op"]): number => proposals.filter((proposal) => proposal.op === op).length;
  const tally = `${count("confirm")} confirmed, ${count("dispute")} disputed and ${count("add")} added, from ${plural(entries.length, "web source")}`;
  const change = asChange(page, answer, {
    provider: "web",
    title: `Research on ${page.title}`,
    rationale: `The Researcher checked the page's statements: ${tally}.`,
    earlier: await earlierEntries(wiki, id),
    entries,
    proposals,
  });
  return { summary: `${subject}: ${tally}.`, findings, change };
}
