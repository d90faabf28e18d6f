import { cancelled, messageOf, RunStopped } from "../errors";

export type Stage = "copying" | "planning" | "resolving" | "drafting" | "writing" | "researching" | "critiquing";

/** The jobs of a wave's steps: how far the present step is, and which conversations have failed. */
export class Jobs {
  stage: Stage = "copying";
  /** Why each conversation failed. The others go on without it. */
  readonly failures = new Map<string, string>();
  private started = 0;
  private finished = 0;
  private total = 0;

  constructor(
    private readonly signal: AbortSignal | undefined,
    private readonly onChange: () => void,
  ) {}

  /** Of the present step. */
  get fraction(): number {
    return this.total > 0 ? this.finished / this.total : 0;
  }

  get seconds(): number {
    return (performance.now() - this.started) / 1000;
  }

  begin(stage: Stage, total: number): void {
    this.stopIfCancelled();
    [this.stage, this.total, this.finished, this.started] = [stage, total, 0, performance.now()];
    this.onChange();
  }

  tick(): void {
    this.stopIfCancelled();
    this.finished++;
    this.onChange();
  }

  /** Runs one job of the step. When it fails, these conversations have failed and the result is undefined. */
  async attempt<T>(conversationIds: string[], job: () => Promise<T>): Promise<T | undefined> {
    const result = await job().catch((error: unknown) => {
      if (error instanceof RunStopped) throw error;
      for (const id of conversationIds) if (!this.failures.has(id)) this.failures.set(id, messageOf(error));
      return undefined;
    });
    this.tick();
    return result;
  }

  /** Like `Promise.all`, but waits for every job: a reply that is on its way is paid for, and has to be stored. */
  async all<const T extends readonly unknown[]>(jobs: T): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
    const errors = (await Promise.allSettled(jobs)).flatMap((outcome) =>
      outcome.status === "rejected" ? [outcome.reason as Error] : [],
    );
    const error = errors.find((one) => one instanceof RunStopped) ?? errors[0];
    if (error) throw error;
    return Promise.all(jobs);
  }

  private stopIfCancelled(): void {
    if (this.signal?.aborted) throw cancelled();
  }
}
