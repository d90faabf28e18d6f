// The content blocks of a turn in which the model searches the web.
import type Anthropic from "@anthropic-ai/sdk";
import { createHash } from "node:crypto";

/** Stands in for the API's encryption: a result that comes back changed no longer matches it. */
export const sealOf = (url: string) => createHash("sha256").update(url).digest("base64");

export const webPage = (url: string, title: string): Anthropic.WebSearchResultBlock => ({
  type: "web_search_result",
  url,
  title,
  page_age: "November 3, 2026",
  encrypted_content: sealOf(url),
});

/** The call and its result. A failure is a result too, inside a 200. */
export function searched(
  query: string,
  found: Anthropic.WebSearchResultBlock[] | Anthropic.WebSearchToolResultErrorCode,
) {
  const [id, caller] = [`srvtoolu_${sealOf(query).replace(/\W/g, "").slice(0, 12)}`, { type: "direct" }];
  const content = Array.isArray(found) ? found : { type: "web_search_tool_result_error", error_code: found };
  return [
    { type: "server_tool_use", id, caller, name: "web_search", input: { query } },
    { type: "web_search_tool_result", tool_use_id: id, caller, content },
  ];
}

export function sentence(text: string, ...cited: Anthropic.WebSearchResultBlock[]) {
  const citations = cited.map(({ url, title }) => ({
    type: "web_search_result_location",
    url,
    title,
    cited_text: text.slice(0, 150),
    encrypted_index: sealOf(url),
  }));
  return { type: "text", text, citations };
}
