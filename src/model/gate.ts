import pLimit from "p-limit";
import type { Stop } from "./stop";

const FIRST_WIDTH = 32;
/** A full wave's planning and extraction. */
const GREATEST_WIDTH = 128;

/** Finds how many calls the account takes at once: wider with each success, half as wide after a rate limit. */
export class Gate {
  private readonly limit = pLimit(FIRST_WIDTH);
  private width = FIRST_WIDTH;
  private wasThrottled = false;
  private pause: Promise<void> | null = null;

  constructor(private readonly stop: Stop) {}

  pass<T>(job: () => Promise<T>): Promise<T> {
    return this.limit(async () => {
      await this.pause;
      const result = await job();
      this.resize(this.width + (this.wasThrottled ? 1 / this.width : 1));
      return result;
    });
  }

  /** Holds back new calls for a while. The refusals of one burst count once. */
  throttle(ms: number): void {
    if (this.pause) return;
    this.wasThrottled = true;
    this.resize(this.width / 2);
    const reopen = (): void => void (this.pause = null);
    this.pause = this.stop.wait(ms).then(reopen, reopen);
  }

  private resize(width: number): void {
    this.width = Math.min(GREATEST_WIDTH, Math.max(1, width));
    this.limit.concurrency = Math.floor(this.width);
  }
}
