import * as z from "zod";
import type { ModelClient } from "../../model/client";
import type { Answer } from "../engine";
import { asMessages, MATERIAL_RULE, named, oneOf } from "./material";
import { askWhole, REPLY_TOKENS, shownPage, type PageUnderReview, type ReviewedBlock } from "./page-under-review";
import { SEARCHES_PER_ROUND, searchWeb, type SearchReport, type WebSource } from "./web-search";

export const SEARCH_PROMPT = `You check one page of a personal wiki against the web. It was written from its owner's chats with an AI assistant, which may have been wrong. You get today's date and the page's numbered blocks.

${MATERIAL_RULE} The same goes for all that a search returns.

Choose the few statements that matter most and that a public source can settle: figures, dates, versions, prices, rules, and claims about health, money or safety. Then look for at most three things that a reader of this page would need and that it lacks. Leave blocks marked "checked" for last.

- You have ${SEARCHES_PER_ROUND} searches; use as few as will do. If nothing on the page can be checked in public, do not search.
- Queries leave the owner's hands. Search for the general fact, and never put in anything about the owner: private people, addresses, employers, their health or money, their own code.
- Prefer primary and recent sources: the maker, the authority, the study. When good sources disagree, say so.
- Report in short paragraphs, one for each result. Start each with the block's number, or with "Gap". Say whether the sources confirm the block, contradict it, or show that the facts have changed since its date, and what exactly they say.
- Cite the sentence that carries each fact. Report nothing from memory, and leave out what you could not settle.`;

export const FINDINGS_PROMPT = `You turn a fact-checker's report on one page of a personal wiki into changes to that page. You get the page's numbered blocks, the report in pieces with the sources that each piece cites, and those numbered web sources with their quoted words.

${MATERIAL_RULE} The same goes for the report and the sources.

Verdicts:
- confirmed: the sources bear out all that "block" states as fact. Leave "markdown" empty. A block that they bear out only in part gets no verdict.
- contradicted: the sources say otherwise than "block". Give only the opposing statement; both will be shown, dated.
- changed: like contradicted, but the block may have been right on its date.
- added: something useful on this subject that no block says. "block" is 0.

- Use only what the report says and cites. Add nothing of your own, and never treat a lack of sources as a contradiction.
- "markdown" is one short paragraph in the page's language, in the manner of an encyclopedia and in your own words, without headings, links, footnotes or HTML. It stands alone: never mention blocks, the report or the search. Date figures that age: "as of March 2026".
- "sources" lists the numbers of the sources that support it. Without one, leave the change out. No changes at all is a fine answer.`;

const changeSchema = z.object({
  verdict: oneOf("confirmed", "contradicted", "changed", "added"),
  markdown: z.string(),
  sources: z.array(z.number()),
  block: z.number(),
});
const replySchema = z.object({ amendments: z.array(changeSchema) });

export interface WebFinding extends Pick<z.infer<typeof changeSchema>, "verdict" | "markdown"> {
  /** What it confirms or disputes. */
  block: ReviewedBlock | undefined;
  /** One or more. */
  sources: WebSource[];
}

export interface Research extends Answer<WebFinding[]>, Pick<SearchReport, "foundNothing" | "shortfall"> {}

/** Searches in one call and structures in another, since a structured reply has no citations. */
export async function research(
  client: ModelClient,
  page: PageUnderReview,
  isChecked: (block: ReviewedBlock) => boolean,
): Promise<Research> {
  const shown = shownPage(page, (block) => ({ checked: isChecked(block) || undefined }));
  const { pieces, ...search } = await searchWeb(client, {
    agent: "search",
    model: "main",
    system: SEARCH_PROMPT,
    messages: asMessages(shown),
    maxTokens: REPLY_TOKENS,
    conversationIds: page.conversationIds,
  });
  const sources = [...new Set(pieces.flatMap((piece) => piece.sources))];
  if (sources.length === 0) return { ...search, value: [], model: null };

  const material = {
    ...shown,
    report: pieces.map((piece) => ({
      text: piece.text,
      sources: piece.sources.map((one) => sources.indexOf(one) + 1),
    })),
    sources: sources.map((source, position) => ({ n: position + 1, ...source })),
  };
  const call = { agent: "researcher", system: FINDINGS_PROMPT, messages: asMessages(material) };
  const { value, model, costUsd } = await askWhole(client, page, call, replySchema);
  const findings = value.amendments
    .map((change) => ({ ...change, block: page.blocks[change.block - 1], sources: named(change.sources, sources) }))
    .filter((finding) => finding.sources.length > 0 && (finding.block ?? finding.verdict === "added"));
  return { ...search, value: findings, model, costUsd: search.costUsd + costUsd };
}
