import type Anthropic from "@anthropic-ai/sdk";
import * as z from "zod";
import { UserError } from "../../errors";
import type { Call, ModelClient } from "../../model/client";
import { Rejected } from "../../model/connection";

export const SEARCHES_PER_ROUND = 5;
/** A turn that is still paused after this many requests is used as it stands. */
const MOST_ROUNDS = 3;

/** Called directly, a search returns its results in the reply, where code can check the citations against them. */
const SEARCH_TOOL: Anthropic.WebSearchTool20260318 = {
  type: "web_search_20260318",
  name: "web_search",
  max_uses: SEARCHES_PER_ROUND,
  allowed_callers: ["direct"],
};

const webAddress = z.url({ protocol: /^https?$/ });

/** A web page that the search returned and the model then cited. */
export interface WebSource {
  url: string;
  title: string;
  /** As the search gives it: a date, or "3 days ago". */
  age: string | null;
  /** The cited words, as the API took them from the page. */
  quotes: string[];
}

export interface SearchReport {
  /** The model's text, piece by piece, with what each piece cites. */
  pieces: { text: string; sources: WebSource[] }[];
  /** There were searches, and none returned a page. */
  foundNothing: boolean;
  /** Set when a search failed or the turn never ended, so that the report is only a part. */
  shortfall: string | null;
  costUsd: number;
}

/** Lets the model search the web and report in free text, which alone carries citations. */
export async function searchWeb(client: ModelClient, call: Omit<Call, "tools">): Promise<SearchReport> {
  const turn: Anthropic.ContentBlock[] = [];
  let costUsd = 0;
  let stopReason: string | null = "pause_turn";
  for (let round = 0; round < MOST_ROUNDS && stopReason === "pause_turn"; round++) {
    const messages = round === 0 ? call.messages : [...call.messages, { role: "assistant" as const, content: turn }];
    const reply = await client.converse({ ...call, messages, tools: [SEARCH_TOOL] }).catch(explainRefusal);
    turn.push(...reply.content);
    costUsd += reply.costUsd;
    ({ stopReason } = reply);
  }

  const outcomes = turn.flatMap((block) => (block.type === "web_search_tool_result" ? [block.content].flat() : []));
  const results = outcomes.filter((outcome) => "url" in outcome);
  const [error] = outcomes.flatMap((outcome) =>
    "error_code" in outcome && outcome.error_code !== "max_uses_exceeded" ? outcome.error_code : [],
  );
  const failure = error && `A web search failed (${error.replaceAll("_", " ")}).`;
  const shortfall = failure ?? (stopReason === "end_turn" ? null : "The search was stopped before it had finished.");
  const pieces = citedPieces(turn, results);
  if (shortfall && pieces.every(({ sources }) => sources.length === 0))
    throw new UserError(`${shortfall} Try again later.`);
  const foundNothing = results.length === 0 && turn.some(({ type }) => type === "web_search_tool_result");
  return { pieces, foundNothing, shortfall, costUsd };
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof Rejected && /web.?search/i.test(error.message))) throw error;
  throw new UserError(
    "Web search is switched off for this organisation. An administrator can switch it on in the Claude Console.",
  );
}

/** A citation of an address that no search returned is dropped. */
function citedPieces(
  turn: Anthropic.ContentBlock[],
  results: Anthropic.WebSearchResultBlock[],
): SearchReport["pieces"] {
  const returned = new Map<string, WebSource>(
    results
      .filter(({ url }) => webAddress.safeParse(url).success)
      .map(({ url, title, page_age }) => [url, { url, title, age: page_age, quotes: [] }]),
  );
  return turn
    .filter((block) => block.type === "text")
    .map(({ text, citations }) => {
      const sources = new Set<WebSource>();
      for (const citation of citations ?? []) {
        const source = citation.type === "web_search_result_location" && returned.get(citation.url);
        if (!source) continue;
        if (!source.quotes.includes(citation.cited_text)) source.quotes.push(citation.cited_text);
        sources.add(source);
      }
      return { text, sources: [...sources] };
    });
}
