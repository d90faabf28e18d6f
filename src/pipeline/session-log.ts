import type { Outcome } from "../agents/editor/editor";
import { checkpointId, type CheckpointRecord } from "../history/checkpoint-record";
import { logStem } from "../history/cursor";
import { fileTime } from "../text/dates";
import { idName } from "../text/file-name";
import { prettyJson } from "../text/json";
import { plural } from "../text/plural";

/** How long the steps of a checkpoint's wave took. */
export type Seconds = Record<"synthesis" | "historian" | "editor", number>;

/** What the names of a conversation's session logs hold, by which a withdrawal finds them. */
export const sessionLogMark = (conversationId: string): string => `Z-${idName(conversationId)}-cp-`;

export function sessionId(time: string, conversationId: string, number: number, exportPath: string): string {
  return `${fileTime(time)}-${idName(conversationId)}-${checkpointId(number)}-${logStem(exportPath)}`;
}

function header(id: string, timestamp: string, exportPath: string, exchanges: number): object {
  return { session_id: id, timestamp, source_transcript: exportPath, exchanges_total: exchanges };
}

/** The log of one checkpoint, in the Python program's shape. */
export function sessionLog(id: string, record: CheckpointRecord, outcomes: Outcome[], seconds: Seconds): string {
  const anchors = new Set(record.details?.anchors);
  const drafts = outcomes.map(({ draft, decision }) => ({
    tentative_title: draft.subject.title,
    exchange_indices: decision.exchange_indices,
    draft_content: draft.proposals
      .filter((proposal) => proposal.anchors.some((anchor) => anchors.has(anchor)))
      .map(({ text }) => text)
      .join("\n\n"),
    suggested_tags: draft.subject.tags,
    related_pages: null,
    crosslink_recommendations: null,
  }));
  const titlesLinked = (position: number): string[] => outcomes[position]?.linked.map(({ title }) => title) ?? [];
  const written = outcomes.filter(({ page }) => page);
  const agent = (name: keyof Seconds, input: string, output: object): object => ({
    [name]: {
      agent_name: name,
      input_summary: input,
      output,
      duration_seconds: seconds[name],
      status: "success",
      error_detail: null,
    },
  });
  return prettyJson({
    ...header(id, record.timestamp, record.conversation.export_path, record.exchanges.length),
    exchanges_processed: new Set(written.flatMap(({ decision }) => decision.exchange_indices)).size,
    agents: {
      ...agent("synthesis", plural(record.exchanges.length, "exchange"), { drafts }),
      ...agent("historian", plural(drafts.length, "topic"), {
        augmented_drafts: drafts.map((draft, position) => ({
          ...draft,
          related_pages: titlesLinked(position),
          crosslink_recommendations: titlesLinked(position),
        })),
        topics_covered_increment: written.map(({ draft }) => ({
          page_title: draft.subject.title,
          gist: draft.gists[record.conversation.id ?? ""] ?? draft.subject.gist,
        })),
      }),
      ...agent("editor", plural(drafts.length, "draft"), {
        results: written.map(({ decision: { file, action }, linked }) => ({
          file_path: file,
          action,
          crosslinks_applied: linked.map(({ title }) => title),
        })),
        decisions: outcomes.map(({ draft, decision: { file, ...decision } }) => ({
          draft_title: draft.subject.title,
          candidate_existing_page: decision.action === "updated" ? file : null,
          ...decision,
        })),
      }),
    },
    wiki_pages_created: record.results.pages_created,
    wiki_pages_updated: record.results.pages_updated,
    cross_links: written.flatMap(({ decision, linked }) =>
      linked.map(({ path, title }) => ({ from_page: decision.file, to_page: path, display_text: title })),
    ),
    status: "completed",
    errors: [],
    duration_seconds: seconds.synthesis + seconds.historian + seconds.editor,
    cost_usd: record.details?.cost_usd,
  });
}

/** The log of a checkpoint that was attempted and failed. */
export function failedSessionLog(
  id: string,
  time: string,
  exportPath: string,
  exchanges: number,
  message: string,
): string {
  return prettyJson({
    ...header(id, time, exportPath, exchanges),
    exchanges_processed: 0,
    agents: {},
    wiki_pages_created: [],
    wiki_pages_updated: [],
    cross_links: [],
    status: "partial_failure",
    errors: [{ agent: "synthesis", error_type: "agent_error", message }],
    duration_seconds: 0,
  });
}
