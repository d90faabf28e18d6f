import { reviewersOf, WAVE_WIDTH } from "../../agents/engine";
import type { ModelClient } from "../../model/client";
import { plural } from "../../text/plural";
import { isReview, reviewSourceId } from "../../wiki/origin";
import type { Wiki } from "../../wiki/wiki";
import { packed } from "../../packed";
import type { Queue } from "../queue";
import type { Session } from "../session";
import type { Tally } from "../tally";
import { readPage } from "./page";
import { AGENTS, recordReviews } from "./reviewers";

/** The pages that a run's chats have fed, and the sources that it has added to. Both outlast a restart. */
async function workOf(wiki: Wiki, run: string): Promise<{ pageIds: string[]; sourceIds: Set<string> }> {
  await wiki.refresh();
  const sourceIds = wiki.catalog.conversationsIn(run);
  const pageIds = new Set<string>();
  for (const id of sourceIds) {
    const checkpoints = isReview(id) ? [] : ((await wiki.record(id))?.checkpoints ?? []);
    for (const { pages } of checkpoints.filter((checkpoint) => checkpoint.run === run))
      for (const { pageId } of pages) if (wiki.catalog.page(pageId)) pageIds.add(pageId);
  }
  return { pageIds: [...pageIds], sourceIds };
}

/**
 * Reviews the pages that an import created or updated, as part of its run. A page whose review fails
 * is only warned of: its import is done, and the review can be asked for on its own.
 */
export async function reviewImport(session: Session, queue: Queue, client: ModelClient, tally: Tally): Promise<void> {
  const { wiki, warn } = session;
  const { run } = queue;
  const { jobs } = tally;
  for (const reviewer of reviewersOf(queue.options)) {
    const { name, provider, stage, review } = AGENTS[reviewer];
    const { pageIds, sourceIds } = await workOf(wiki, run);
    const waiting = pageIds.filter((id) => !sourceIds.has(reviewSourceId(provider, id)));
    jobs.begin(stage, waiting.length);
    for (const wave of packed(waiting, () => 1, WAVE_WIDTH)) {
      await wiki.refresh();
      const started = jobs.seconds;
      const attempts = wave.map((id) =>
        jobs.attempt([reviewSourceId(provider, id)], async () =>
          review({ wiki, client, run, warn }, await readPage(wiki, id, run)),
        ),
      );
      const reviews = (await jobs.all(attempts)).filter((one) => one !== undefined);
      await recordReviews(session, queue, reviews, jobs.seconds - started);
      tally.reviewed[reviewer] += reviews.length;
    }

    const reasons = waiting.flatMap((id) => jobs.failures.get(reviewSourceId(provider, id)) ?? []);
    for (const reason of new Set(reasons)) {
      const missed = waiting.filter((id) => jobs.failures.get(reviewSourceId(provider, id)) === reason);
      const first = `"${wiki.catalog.page(missed[0] ?? "")?.title ?? "A page"}"`;
      const others = missed.length > 1 ? ` and ${plural(missed.length - 1, "other page")}` : "";
      warn(`${name} passed by ${first}${others}. ${reason}`);
    }
  }
}
