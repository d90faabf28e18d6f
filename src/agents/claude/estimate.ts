import { costOf, type Models, type Prices } from "../../model/prices";
import { UNCACHED_CALLS } from "../../model/prompt-cache";
import { countTokens } from "../../model/tokens";
import { reviewersOf, WAVE_WIDTH, type ReviewSwitches } from "../engine";
import { DRAFT_PROMPT } from "./draft";
import { EXTRACT_PROMPT } from "./extract";
import { JUDGE_PROMPT } from "./judge";
import { PLAN_PROMPT } from "./plan";
import { reviewCost, reviewSeconds } from "./review-estimate";

export interface SliceSize {
  tokens: number;
  exchanges: number;
}

export interface EstimateOptions extends ReviewSwitches {
  models: Models;
  prices?: Prices;
  batchApi: boolean;
}

export interface Estimate {
  costUsd: number;
  seconds: number;
}

/** What is assumed of chats and of a model's replies, in tokens where no unit is named. */
const ASSUMED = {
  exchangesPerPage: 10,
  schema: 230,
  /** A passage's number, date and JSON. */
  passageFrame: 28,
  subject: 120,
  thinking: 20,
  ledgerPerExchange: 12,
  verdict: 12,
  /** A draft is this share of its request, */
  draftShare: 0.105,
  /** but a short chat keeps more of itself: this share, up to a short page. */
  shortChatShare: 0.6,
  shortPage: 400,
  firstTokenSeconds: 1,
  tokensPerSecond: 60,
  /** An account on the first tier may have 400,000 output tokens a minute. */
  accountTokensPerSecond: 400_000 / 60,
  batchSeconds: 3600,
};

interface CallSize {
  instructions: number;
  input: number;
  output: number;
}

const instructionsOf = (prompt: string): number => countTokens(prompt) + ASSUMED.schema;
const INSTRUCTIONS = {
  plan: instructionsOf(PLAN_PROMPT),
  extract: instructionsOf(EXTRACT_PROMPT),
  judge: instructionsOf(JUDGE_PROMPT),
  draft: instructionsOf(DRAFT_PROMPT),
};

const pagesOf = ({ exchanges }: SliceSize): number => Math.max(1, Math.round(exchanges / ASSUMED.exchangesPerPage));
const materialOf = ({ tokens, exchanges }: SliceSize): number => tokens + exchanges * ASSUMED.passageFrame;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** The calls of a wave, as three rounds that follow each other. */
function roundsOf(wave: SliceSize[]): Record<"planning" | "judging" | "drafting", CallSize[]> {
  const { plan, extract, judge, draft } = INSTRUCTIONS;
  const { thinking, subject } = ASSUMED;
  const planning = wave.flatMap((slice) => [
    { instructions: plan, input: materialOf(slice), output: thinking + pagesOf(slice) * subject },
    { instructions: extract, input: materialOf(slice), output: thinking + slice.exchanges * ASSUMED.ledgerPerExchange },
  ]);
  const drafting = wave.flatMap((slice) => {
    const pages = pagesOf(slice);
    const input = materialOf(slice) / pages + subject / 2;
    const shortPage = Math.min(ASSUMED.shortPage, input * ASSUMED.shortChatShare);
    const output = Math.max((draft + input) * ASSUMED.draftShare, shortPage);
    return Array<CallSize>(pages).fill({ instructions: draft, input, output });
  });
  // About every other topic has a doubtful neighbour.
  const pairs = Math.floor(Math.min(drafting.length, WAVE_WIDTH) / 2);
  const judging =
    pairs > 1 ? [{ instructions: judge, input: pairs * 2 * subject, output: pairs * ASSUMED.verdict }] : [];
  return { planning, judging, drafting };
}

/** Each wave takes the next slice of the first conversations that have one. */
function wavesOf(sizes: SliceSize[][]): SliceSize[][] {
  const waves: SliceSize[][] = [];
  let first = 0;
  for (const slices of sizes) {
    while (waves[first]?.length === WAVE_WIDTH) first++;
    slices.forEach((slice, position) => (waves[first + position] ??= []).push(slice));
  }
  return waves;
}

/** Calls run side by side, so a round lasts as long as its longest reply, or as the rate limit demands. */
function secondsOf(round: CallSize[]): number {
  if (round.length === 0) return 0;
  const outputs = round.map((call) => call.output);
  const longest = outputs.reduce((most, output) => Math.max(most, output));
  const streaming = Math.max(longest / ASSUMED.tokensPerSecond, sum(outputs) / ASSUMED.accountTokensPerSecond);
  return ASSUMED.firstTokenSeconds + streaming;
}

/** The price and time of an import. `sizes` has each conversation's slices. */
export function estimateCost(sizes: SliceSize[][], options: EstimateOptions): Estimate {
  const { models, prices, batchApi } = options;
  const waves = wavesOf(sizes).map(roundsOf);
  const price = (model: string, call: CallSize, { batch = false, cached = false } = {}): number => {
    const cacheReadTokens = cached ? call.instructions : 0;
    const inputTokens = call.input + call.instructions - cacheReadTokens;
    return costOf({ inputTokens, cacheReadTokens, outputTokens: call.output }, { model, prices, batch });
  };
  const small = waves.flatMap((wave) => [...wave.planning, ...wave.judging]).map((call) => price(models.small, call));
  const drafts = waves
    .flatMap((wave) => wave.drafting)
    .map((call, position) =>
      price(models.main, call, { batch: batchApi, cached: !batchApi && position > UNCACHED_CALLS }),
    );
  const liveRounds = waves.flatMap(({ planning, judging, drafting }) => [planning, judging, batchApi ? [] : drafting]);
  const batchSeconds = batchApi && drafts.length > 0 ? ASSUMED.batchSeconds : 0;
  // Each draft counts as a page to review. Drafts that go to one page make it cheaper than this.
  const pages = waves.flatMap((wave) => wave.drafting).map(({ input, output }) => ({ page: output, sources: input }));
  const reviewers = reviewersOf(options);
  const reviews = reviewers.flatMap((one) =>
    pages.map((page) => reviewCost(one, page, { model: models.main, prices })),
  );
  const reviewing = sum(reviewers.map(reviewSeconds)) * Math.ceil(pages.length / WAVE_WIDTH);
  return {
    costUsd: sum(small) + sum(drafts) + sum(reviews),
    seconds: Math.ceil(sum(liveRounds.map(secondsOf)) + batchSeconds + reviewing),
  };
}
