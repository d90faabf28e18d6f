import { shown } from "../../agents/claude/material";
import { shownPage } from "../../agents/claude/page-under-review";
import { reviewCost, reviewRoom } from "../../agents/claude/review-estimate";
import type { Reviewer } from "../../agents/engine";
import { messageOf, RunStopped, UserError } from "../../errors";
import type { RunLog } from "../../history/run-log";
import { countTokens } from "../../model/tokens";
import { dollars } from "../../text/amounts";
import type { Wiki } from "../../wiki/wiki";
import { modelClient, type ModelSettings } from "../engines";
import { newRunId, type RunOptions } from "../queue";
import { RunningLog } from "../running-log";
import { withSession } from "../session";
import { Tally, type ImportControls } from "../tally";
import { sourcesOf } from "./critique";
import { readPage, type ReviewedPage } from "./page";
import type { Review } from "./review";
import { AGENTS, recordReviews } from "./reviewers";

/** What `critique --json` and `research --json` print. */
export interface ReviewResult
  extends Pick<Review, "summary" | "findings">, Pick<RunLog, "run" | "cost_usd" | "warnings"> {
  page: string;
  changed: boolean;
}

/** For pre-flight. */
export function engineProblems(reviewers: Reviewer[], engine: RunOptions["engine"]): string[] {
  if (engine === "claude") return [];
  return reviewers.map(
    (one) => `${AGENTS[one].name} needs Claude, and the engine is offline. Choose Claude as the engine.`,
  );
}

async function checkCap(wiki: Wiki, reviewer: Reviewer, page: ReviewedPage, settings: ModelSettings): Promise<void> {
  const { models, prices, maxCostUsd } = settings;
  const size = {
    page: countTokens(JSON.stringify(shownPage(page, () => ({})))),
    sources: countTokens(JSON.stringify((await sourcesOf(wiki, page)).map(shown))),
  };
  const billing = { model: models.main, prices };
  const roomUsd = reviewRoom(reviewer, size, billing);
  if (roomUsd <= maxCostUsd) return;
  throw new UserError(
    `Raise the spending cap from ${dollars(maxCostUsd)} to at least ${dollars(roomUsd)}. The ${reviewer} should cost about ` +
      `${dollars(reviewCost(reviewer, size, billing))}, but the cap has to allow for its worst case. Nothing was spent.`,
    2,
  );
}

/** Reviews one page afresh, as a run of its own. One that fails is logged with what it cost, and then throws. */
export function reviewPage(
  wiki: Wiki,
  reviewer: Reviewer,
  id: string,
  controls: ImportControls,
): Promise<ReviewResult> {
  const { stage, review } = AGENTS[reviewer];
  const options: RunOptions = { engine: "claude", exportPath: reviewer, reprocess: false, batchApi: false };
  const tally = new Tally(controls, { ...options, exportPath: wiki.catalog.page(id)?.path ?? reviewer }, []);
  return withSession(wiki, tally.controls, async (session) => {
    const { signal, settings } = controls;
    const run = newRunId();
    const page = await readPage(wiki, id, run);
    await checkCap(wiki, reviewer, page, settings);
    const client = modelClient(wiki, settings, { signal, fresh: run, onNotice: (notice) => tally.report(notice) });
    tally.watch(undefined, client, []);
    const running = new RunningLog(wiki, tally, run);
    const log = async (pages_updated: string[], stop?: RunStopped): Promise<RunLog> => {
      const entry = { ...tally.log(run, stop), pages_updated };
      await running.write(entry);
      return entry;
    };

    tally.jobs.begin(stage, 1);
    const reviewing = running.during(() => review({ wiki, client, run, warn: session.warn }, page));
    const result = await reviewing.catch(async (error: unknown) => {
      const stop = stopOf(error);
      await log([], stop);
      throw stop;
    });
    await running.update();
    tally.reviewed[reviewer]++;
    const [checkpoint] = await recordReviews(session, { run, options }, [result], tally.jobs.seconds);
    const { cost_usd, warnings, pages_updated } = await log(checkpoint?.results.pages_updated ?? []);
    const { summary, findings } = result;
    return { page: page.path, changed: pages_updated.length > 0, summary, findings, run, cost_usd, warnings };
  });
}

/** An import's advice to resume does not fit: a review is simply asked for again. */
function stopOf(error: unknown): RunStopped {
  const reason = error instanceof RunStopped ? error.reason : "fault";
  const why = {
    cancelled: "Cancelled.",
    cap: "Stopped before passing the spending cap. Raise it.",
    fault: messageOf(error),
  };
  return new RunStopped(reason, `${why[reason]} The page is unchanged.`);
}
