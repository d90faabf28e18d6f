import type { DraftedPage } from "../../agents/editor/editor";
import type { Proposal } from "../../agents/editor/proposals";
import type { Answer } from "../../agents/engine";
import type { Exchange } from "../../exports/conversation";
import { cursorName } from "../../history/cursor";
import type { ModelClient } from "../../model/client";
import { reviewSourceId, type ReviewProvider } from "../../wiki/origin";
import type { Wiki } from "../../wiki/wiki";
import type { Finished } from "../record-wave";
import type { ReviewedPage } from "./page";

export interface Reviewing {
  wiki: Wiki;
  client: ModelClient;
  run: string;
  warn: (message: string) => void;
}

/** What a review has to say of one page. */
export interface Review {
  summary: string;
  findings: { label: string; statement: string | null; text: string; urls: string[] }[];
  /** What to record. Null when the page stays as it is. */
  change: { source: Finished; draft: DraftedPage } | null;
}

/** An exchange of a review's source note. */
export interface Entry extends Pick<Exchange, "user" | "assistant"> {
  anchor: string;
  url?: string;
}

interface Contribution {
  provider: ReviewProvider;
  title: string;
  rationale: string;
  /** What its source note has so far. Null when this review replaces the earlier ones. */
  earlier: Entry[] | null;
  entries: Entry[];
  proposals: Proposal[];
}

/** A review in the form of a chat and a draft, so that it is recorded, cited and undone like any other. */
export function asChange(
  page: ReviewedPage,
  { model, costUsd }: Answer<unknown>,
  { provider, title, rationale, earlier, entries, proposals }: Contribution,
): Review["change"] {
  const id = reviewSourceId(provider, page.id);
  const time = new Date().toISOString();
  const models = model ? [model] : [];
  const all = [...(earlier ?? []), ...entries];
  const messages = { time, userMessageIds: [], assistantMessageIds: [] };
  const exchanges = all.map(({ user, assistant }) => ({ user, assistant, ...messages }));
  const facts = { id, title, provider, url: null, created: time, updated: time, models, project: null };
  const range = { from: earlier?.length ?? 0, until: all.length, restarts: earlier === null };
  return {
    source: {
      entry: { cursorName: cursorName(provider, id), adopted: 0, lastCheckpoint: 0 },
      chat: { ...facts, exchanges, anchors: all.map(({ anchor }) => anchor) },
      slice: { conversationId: id, ...range, deltas: [], costUsd, models },
      urls: entries.map(({ url }) => url),
    },
    draft: {
      pageId: page.id,
      // A review leaves it to the chats to say what the page is about.
      subject: { title: page.title, gist: "", aliases: [], tags: [], keywords: [] },
      gists: {},
      anchors: entries.map(({ anchor }) => anchor),
      related: [],
      proposals,
      confidence: "medium",
      rationale,
      signals: {},
    },
  };
}
