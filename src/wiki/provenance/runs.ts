import { recentRuns, type RunLog } from "../../history/run-log";
import type { Wiki } from "../wiki";

const MOST_RUNS = 10;

export interface PastRun extends RunLog {
  /** Nothing of it is left: it was undone, or all its conversations were withdrawn or imported again. */
  undone: boolean;
}

/** This device's latest runs, newest first. */
export async function pastRuns({ store, logsFolder, catalog }: Wiki): Promise<PastRun[]> {
  const records = catalog.entries.flatMap((entry) => ("records" in entry ? entry.records : []));
  return (await recentRuns(store, logsFolder, MOST_RUNS)).map((log) => ({
    ...log,
    undone: log.exchanges_processed + log.pages_updated.length > 0 && !records.some(({ runs }) => log.run in runs),
  }));
}
