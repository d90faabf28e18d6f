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
