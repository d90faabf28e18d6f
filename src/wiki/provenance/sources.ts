import type { CheckpointRecord } from "../../history/checkpoint-record";
import { dayOf } from "../../text/dates";
import { fileNameOf } from "../../text/paths";
import { originOf } from "../origin";
import type { SourceRecord } from "../source-record";
import type { Wiki } from "../wiki";

/** A conversation, or whatever else fed a page. */
export interface Source {
  id: string;
  title: string;
  /** `model`: an answer or a critique that was asked for in this vault. */
  kind: "chat" | "web" | "model";
  /** "ChatGPT", "Web search" */
  origin: string;
  day: string | null;
  /** Its source note. */
  path: string | null;
  /** The original chat. */
  url: string | null;
}

const KINDS: Record<string, Source["kind"]> = { web: "web", critic: "model", ask: "model" };

/** Anyone can edit a note, so only an address on the web is ever offered as a link. */
export const webUrl = (url: string | null | undefined): string | null =>
  url && /^https?:\/\//i.test(url) ? url : null;

export function sourceOf(wiki: Wiki, record: SourceRecord): Source {
  const { conversationId: id, title, provider, created, url } = record;
  return {
    id,
    title: title || "Untitled",
    kind: KINDS[provider ?? ""] ?? "chat",
    origin: originOf(record).name,
    day: dayOf(created),
    path: wiki.sourceNotes(id)[0]?.path ?? null,
    url: webUrl(url),
  };
}

/** The little that a checkpoint record tells of a conversation without a source note. */
export function recordedSource(id: string, { conversation }: CheckpointRecord): Source {
  const file = fileNameOf(conversation.export_path);
  return {
    id,
    title: conversation.id ? `Conversation ${id.slice(0, 8)} in ${file}` : file,
    kind: KINDS[conversation.provider ?? ""] ?? "chat",
    origin: originOf(conversation).name,
    day: null,
    path: null,
    url: null,
  };
}
