import type * as z from "zod";
import { UserError } from "../../errors";
import type { Call, ModelClient } from "../../model/client";
import type { Answer, ViewBlock } from "../engine";

/** The most tokens of sources that the Critic reads beside a page. */
export const SOURCE_TOKENS = 60_000;
/** Several times what a review takes, thinking included. */
export const REPLY_TOKENS = 8000;

export interface ReviewedBlock extends ViewBlock {
  /** What it cites. */
  anchors: string[];
}

/** A page as the Critic and the Researcher get it. */
export interface PageUnderReview {
  title: string;
  /** The day on which the run began, so that a resumed run asks the same. */
  today: string;
  blocks: ReviewedBlock[];
  /** Whose text it holds. */
  conversationIds: string[];
}

/** The page for a model, its blocks numbered from 1. `extra` is what one agent needs to know of each. */
export function shownPage({ title, today, blocks }: PageUnderReview, extra: (block: ReviewedBlock) => object): object {
  const shownBlock = (block: ReviewedBlock, position: number): object => ({
    n: position + 1,
    section: block.section,
    date: block.date ?? undefined,
    ...extra(block),
    markdown: block.markdown,
  });
  return { today, title, blocks: blocks.map(shownBlock) };
}

/** A page is judged as a whole, so a reply that is cut off cannot be asked for in parts. */
export async function askWhole<T>(
  client: ModelClient,
  { conversationIds }: PageUnderReview,
  call: Pick<Call, "agent" | "system" | "messages">,
  schema: z.ZodType<T>,
): Promise<Answer<T>> {
  const { value, ...bill } = await client.ask(
    { ...call, model: "main", maxTokens: REPLY_TOKENS, conversationIds },
    schema,
  );
  if (value === null) throw new UserError("Claude's reply was cut off. Try again, or try another model.");
  return { value, ...bill };
}
