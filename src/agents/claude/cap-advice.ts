import { dollars } from "../../text/amounts";
import type { Estimate } from "./estimate";

/** A run may cost this much more than its estimate. */
export const ESTIMATE_MARGIN = 1.25;
/** Past this, the number of waits makes no difference to the advice. */
const MOST_BATCHES = 20;

/** Each batch takes as many drafts as the rest of the cap could pay for at worst. */
function batchesUnder(capUsd: number, { costUsd, batch }: Estimate): number {
  if (!batch || batch.costUsd === 0) return 0;
  let [batches, room, due] = [0, capUsd - (costUsd - batch.costUsd), 1];
  for (; due > 0 && batches < MOST_BATCHES; batches++) {
    const share = room / batch.heldUsd;
    due -= share;
    room -= share * batch.costUsd;
  }
  return batches;
}

/** What to know before starting a run whose estimate is under the cap, but not by much. */
export function capAdvice(estimate: Estimate, capUsd: number): string | null {
  const { costUsd, batch } = estimate;
  const batches = batchesUnder(capUsd, estimate);
  const mayStop = costUsd * ESTIMATE_MARGIN > capUsd;
  if (costUsd > capUsd || (!mayStop && batches <= 1)) return null;
  const roomy = ESTIMATE_MARGIN * (batch ? costUsd - batch.costUsd + batch.heldUsd : costUsd);
  const effects = [
    ...(batches > 1 ? [`the drafts will go out as several batches (about ${batches}), each with its own wait`] : []),
    ...(mayStop ? ["the run may stop short of its end, to be resumed"] : []),
  ];
  return (
    `Calls under way count against the ${dollars(capUsd)} cap at the most they could cost, so ${effects.join(", and ")}. ` +
    `A cap of ${dollars(Math.ceil(roomy * 10) / 10)} avoids that, and does not change the price.`
  );
}
