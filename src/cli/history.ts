import { FILE_HEADERS_ONLY, formatPatch } from "diff";
import { messageOf } from "../errors";
import { describe } from "../ledger/working-set";
import { clipped, oneLine } from "../text/phrase";
import { findPage } from "../wiki/find-page";
import type { Authored } from "../wiki/provenance/authorship";
import { pageProvenance } from "../wiki/provenance/page";
import { excerpt, Quotes, type Quote } from "../wiki/provenance/quotes";
import type { Source } from "../wiki/provenance/sources";
import { timelineOf, type Step } from "../wiki/provenance/timeline";
import { diffOf, type Change } from "../wiki/provenance/versions";
import * as wording from "../wiki/provenance/wording";
import type { HistoryFlags } from "./commands/history";
import { printResult, printWarning } from "./output";
import { openWiki } from "./vault";

const EXCERPT = 80;

const indented = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);
const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? ["", title, ...indented(lines)] : []);

function sourceLines(source: Source): string[] {
  const places = [source.path, source.url].filter((place) => place !== null);
  return [wording.dotted(oneLine(source.title), wording.describeSource(source)), ...indented(places)];
}

function stepLines(step: Step): string[] {
  if (step.kind === "edit") return [`You edited the page: ${wording.describeEdit(step)}`];
  const { at, action, confidence, source, recorded } = step;
  const facts = wording.factsOf(step).map(([name, value]) => `${name}: ${value}`);
  return [
    wording.dotted(wording.shortTime(at), action, `${confidence} confidence`, oneLine(source.title)),
    ...indented([...(recorded ? [recorded.rationale] : []), ...facts].map(oneLine)),
  ];
}

function blockLines(block: Authored, quotes: Quote[]): string[] {
  const cited = quotes.map(
    ({ source, anchor, said }) => `${source.origin} ^${anchor}: ${clipped(said?.question ?? "", EXCERPT)}`,
  );
  return [
    `Line ${block.lines[0] + 1}: ${oneLine(excerpt(block.text, EXCERPT))}`,
    ...indented([wording.describeAuthor(block), ...cited].map(oneLine)),
  ];
}

/** By step. A change that the checkpoints of a wave share goes with the last of them. */
async function diffsOf(steps: Step[]): Promise<Map<Step, string>> {
  const owners = new Map<Change | null, Step>(steps.map((step) => [step.change, step]));
  const diffs = new Map<Step, string>();
  for (const [change, step] of owners) {
    if (!change) continue;
    try {
      const patch = await diffOf(change);
      diffs.set(step, patch ? formatPatch(patch, FILE_HEADERS_ONLY) : "");
    } catch (error) {
      printWarning(messageOf(error));
    }
  }
  return diffs;
}

export async function history(name: string, flags: HistoryFlags): Promise<void> {
  const wiki = await openWiki(flags.vault);
  const page = findPage(wiki, name);
  const provenance = await pageProvenance(wiki, page, (await wiki.store.read(page.path)) ?? "");
  const { notices, sources, items } = provenance;
  const { steps } = await timelineOf(wiki, provenance);
  const diffs = await diffsOf(flags.diff ? steps : []);
  const quoter = new Quotes(wiki, provenance.records);
  const blocks = await Promise.all(
    provenance.blocks.map(async (block) => {
      const quotes = await Promise.all(block.anchors.map((anchor) => quoter.of(anchor, block.text)));
      return { block, quotes: quotes.filter((quote) => quote !== null) };
    }),
  );

  const data = {
    path: page.path,
    title: page.title,
    notices,
    conversations: sources,
    timeline: steps.map((step) => ({ ...step, change: undefined, diff: diffs.get(step) })),
    blocks: blocks.map(({ block, quotes }) => ({
      ...block,
      lines: block.lines.map((line) => line + 1),
      checkpoints: block.checkpoints.map(({ id, source }) => ({ id, conversation: source.id })),
      quotes,
    })),
    ledger: items,
  };
  const withDiff = (step: Step): string[] => [...indented(stepLines(step)), ...(diffs.get(step)?.split("\n") ?? [])];
  printResult(flags, data, () =>
    [
      `${oneLine(page.title)} (${page.path})`,
      `${wording.describeOrigins(provenance)}. ${wording.describeBlocks(provenance)}`,
      ...section(
        "Notes",
        notices.map(({ text }) => text),
      ),
      ...section("Sources", sources.flatMap(sourceLines)),
      ...(steps.length > 0 ? ["", "Timeline, oldest first", ...steps.flatMap(withDiff)] : []),
      ...section(
        "Blocks",
        blocks.flatMap(({ block, quotes }) => blockLines(block, quotes)),
      ),
      ...section(
        "Ledger",
        items.map((item) => oneLine(`${item.kind}, ${item.status}: ${describe(item)}`)),
      ),
    ].join("\n"),
  );
}
