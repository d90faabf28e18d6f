import pLimit from "p-limit";
import { writeRunLog, type RunLog } from "../history/run-log";
import { repeat } from "../repeat";
import type { Wiki } from "../wiki/wiki";
import { newRunId } from "./queue";
import type { Tally } from "./tally";

const UPDATE_EVERY_MS = 1000;
const UNDER_WAY = "It is still going on, or the program was closed. These figures are from when it last spent money.";

/** The log of one start of a run. Closing Obsidian halfway is ordinary, and must not hide what has been spent. */
export class RunningLog {
  private readonly name = newRunId();
  private readonly inTurn = pLimit(1);
  private loggedUsd = 0;

  constructor(
    private readonly wiki: Wiki,
    private readonly tally: Tally,
    private readonly run: string,
  ) {}

  /** Keeps the log up with the spending until the job ends, however it ends. */
  async during<T>(job: () => Promise<T>): Promise<T> {
    const stop = repeat(UPDATE_EVERY_MS, () => this.update());
    try {
      return await job();
    } catch (error) {
      await this.update().catch(() => undefined);
      throw error;
    } finally {
      await stop();
    }
  }

  /** Writes nothing unless more has been spent. */
  update(): Promise<void> {
    return this.inTurn(async () => {
      const { spentUsd } = this.tally;
      if (spentUsd === this.loggedUsd) return;
      await this.write({ ...this.tally.log(this.run), status: "interrupted", message: UNDER_WAY });
      this.loggedUsd = spentUsd;
    });
  }

  async write(log: RunLog): Promise<void> {
    await writeRunLog(this.wiki.store, await this.wiki.followLogs(), this.name, log);
  }
}
