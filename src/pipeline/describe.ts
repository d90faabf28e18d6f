// The words for a run, shared by the plugin and the bin.
import type { RunLog } from "../history/run-log";
import { dollars, duration } from "../text/amounts";
import { plural } from "../text/plural";
import type { Stage } from "./jobs";
import type { ImportProgress } from "./tally";
import type { Reversal } from "./undo";

const STAGES: Record<Stage, string> = {
  copying: "Copying conversations",
  planning: "Finding topics",
  resolving: "Matching pages",
  drafting: "Drafting pages",
  writing: "Writing pages",
};

/** The stage, then counts, spend and time left. */
export function describeProgress({
  stage,
  conversationsDone,
  conversations,
  spentUsd,
  secondsLeft,
}: ImportProgress): string[] {
  return [
    STAGES[stage],
    `${conversationsDone.toLocaleString("en")} of ${plural(conversations, "conversation")}`,
    ...(spentUsd > 0 ? [`${dollars(spentUsd)} spent`] : []),
    ...(secondsLeft === null ? [] : [`about ${duration(secondsLeft)} left`]),
  ];
}

export function describeRun({ exchanges_processed, pages_created, pages_updated, cost_usd, engine }: RunLog): string {
  const pages = `${plural(pages_created.length, "page")} created, ${pages_updated.length} updated`;
  return `${plural(exchanges_processed, "exchange")} processed: ${pages}${engine === "offline" ? "" : `, ${dollars(cost_usd)} spent`}.`;
}

export function describeReversal({
  conversations,
  blocks_removed,
  pages_changed,
  pages_trashed,
  source_notes_trashed,
}: Reversal): string {
  const from =
    conversations.length === 1 && conversations[0]?.title
      ? `"${conversations[0].title}"`
      : plural(conversations.length, "conversation");
  const trashed = `${plural(pages_trashed.length, "page")} and ${plural(source_notes_trashed.length, "source note")} to the trash`;
  return `${plural(blocks_removed, "block")} from ${from}: ${plural(pages_changed.length, "page")} changed, ${trashed}.`;
}
