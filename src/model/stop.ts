import delay from "delay";
import { cancelled, RunStopped } from "../errors";

/** The abort reason that ends a run without cancelling its batches: the app is closing, and will be back. */
export const LEAVE = "leave";

/** Ends all of a client's requests and waits at once: on the user's cancel, or on a fault that would hit every call. */
export class Stop {
  private reason: RunStopped | null = null;
  private readonly watched = new Set<AbortController>();
  private readonly onAbort = (): void => void this.end(cancelled());

  constructor(
    private readonly signal: AbortSignal,
    private readonly waitScale = 1,
  ) {}

  get isCancelled(): boolean {
    return this.signal.aborted && this.signal.reason !== LEAVE;
  }

  /** Returns the first reason given, which is the one that every call reports. */
  end(reason: RunStopped): RunStopped {
    this.reason ??= reason;
    for (const controller of this.watched) controller.abort();
    return this.reason;
  }

  fault(message: string): RunStopped {
    return this.end(new RunStopped("fault", message));
  }

  check(): void {
    if (this.signal.aborted) this.onAbort();
    if (this.reason) throw this.reason;
  }

  /** Runs a job under a signal of its own, so that thousands of jobs leave nothing behind on the run's. */
  async watch<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.check();
    const controller = new AbortController();
    this.watched.add(controller);
    this.signal.addEventListener("abort", this.onAbort);
    try {
      return await job(controller.signal);
    } catch (error) {
      this.check();
      throw error;
    } finally {
      controller.abort();
      this.watched.delete(controller);
      if (this.watched.size === 0) this.signal.removeEventListener("abort", this.onAbort);
    }
  }

  /** Waits that long, or until `sooner` settles. */
  wait(ms: number, ...sooner: Promise<void>[]): Promise<unknown> {
    return this.watch((signal) => Promise.race([delay(ms * this.waitScale, { signal }), ...sooner]));
  }
}
