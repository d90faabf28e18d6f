import type { SourceRecord } from "./source-record";

interface Origin {
  /** What footnotes and the pane call it. */
  name: string;
  /** What the source note calls the side that opens an exchange. */
  asker: string;
}

/** By `provider`. The last three are the plugin's own sources, which go through the same pipeline as chats. */
const ORIGINS: Record<string, Origin> = {
  openai: { name: "ChatGPT", asker: "You" },
  anthropic: { name: "Claude", asker: "You" },
  ask: { name: "Asked in this vault", asker: "You" },
  critic: { name: "Critic", asker: "Reviewed" },
  web: { name: "Web search", asker: "Found" },
};

export function originOf({ provider }: Pick<SourceRecord, "provider">): Origin {
  if (provider === null) return { name: "Transcript", asker: "You" };
  return ORIGINS[provider] ?? { name: provider, asker: "You" };
}

export type ReviewProvider = "critic" | "web";

/** A page's critiques are one conversation, and its web sources another. */
export const reviewSourceId = (provider: ReviewProvider, pageId: string): string => `_${provider}-${pageId}`;

export const isCritique = (conversationId: string): boolean => conversationId.startsWith(reviewSourceId("critic", ""));

/** How a critique's callout begins, inside its quote. */
export const CRITIQUE_TITLE = "[!question]- Critique:";

export const isReview = (conversationId: string): boolean =>
  isCritique(conversationId) || conversationId.startsWith(reviewSourceId("web", ""));
