import { costOf, type Billing } from "../../model/prices";
import { countTokens } from "../../model/tokens";
import type { Reviewer } from "../engine";
import { CRITIC_PROMPT } from "./critic";
import { SOURCE_TOKENS } from "./page-under-review";
import { FINDINGS_PROMPT, SEARCH_PROMPT } from "./researcher";

/** What is assumed of one page's review, in tokens where no unit is named. */
const ASSUMED = { schema: 200, reply: 500, searches: 3, perSearch: 8000, seconds: { critique: 10, research: 40 } };

const INSTRUCTIONS = {
  critique: countTokens(CRITIC_PROMPT) + ASSUMED.schema,
  research: countTokens(SEARCH_PROMPT + FINDINGS_PROMPT) + ASSUMED.schema,
};

/** In tokens. */
export interface PageSize {
  page: number;
  sources: number;
}

export function reviewCost(reviewer: Reviewer, { page, sources }: PageSize, billing: Billing): number {
  const { reply, searches, perSearch } = ASSUMED;
  const input = INSTRUCTIONS[reviewer] + page;
  // The Researcher's second call reads the page again, and the report of the first.
  const usage =
    reviewer === "critique"
      ? { inputTokens: input + Math.min(sources, SOURCE_TOKENS), outputTokens: reply }
      : { inputTokens: input + searches * perSearch + page + 2 * reply, outputTokens: 2 * reply, searches };
  return costOf(usage, billing);
}

/** For pages that are reviewed side by side. */
export const reviewSeconds = (reviewer: Reviewer): number => ASSUMED.seconds[reviewer];
