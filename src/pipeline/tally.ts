import type { RunStopped } from "../errors";
import type { RunLog } from "../history/run-log";
import type { ModelClient } from "../model/client";
import type { ModelSettings } from "./engines";
import { Jobs, type Stage } from "./jobs";
import type { Entry, Queue } from "./queue";
import type { Run } from "./run";
import type { Controls } from "./session";
import { exchangesIn } from "./slices";

export interface ImportProgress {
  stage: Stage;
  conversationsDone: number;
  conversations: number;
  /** Of the whole run, from 0 to 1. */
  fraction: number;
  spentUsd: number;
  /** Null until there is enough to go by. */
  secondsLeft: number | null;
  /** Why the run is waiting, when it is. */
  notice: string | null;
}

export interface ImportControls extends Controls {
  settings: ModelSettings;
  onProgress?: (progress: ImportProgress) => void;
}

/** Where in a wave each step begins and ends. Reviews follow the last wave, and each is counted on its own. */
const SHARES: Partial<Record<Stage, [number, number]>> = {
  copying: [0, 0],
  planning: [0, 0.3],
  resolving: [0.3, 0.35],
  drafting: [0.35, 0.9],
  writing: [0.9, 1],
};

/** Counts what a run has done, for its progress and its log. */
export class Tally {
  readonly jobs: Jobs;
  readonly controls: ImportControls;
  readonly reviewed = { critique: 0, research: 0 };
  private readonly started = new Date();
  private readonly warnings = new Set<string>();
  private entries: Entry[] = [];
  private exchangesInAll = 0;
  private run: Run | undefined;
  private client: ModelClient | undefined;

  constructor(
    controls: ImportControls,
    private readonly options: Queue["options"],
    entries: Entry[],
  ) {
    this.watch(undefined, undefined, entries);
    const onWarning = (message: string): void => {
      controls.onWarning?.(message);
      this.warnings.add(message);
    };
    this.controls = { ...controls, onWarning };
    this.jobs = new Jobs(controls.signal, () => this.report(null));
  }

  get spentUsd(): number {
    return this.client?.spentUsd ?? 0;
  }

  watch(run: Run | undefined, client: ModelClient | undefined, entries: Entry[]): void {
    [this.run, this.client, this.entries, this.exchangesInAll] = [run, client, entries, exchangesIn(entries)];
  }

  report(notice: string | null): void {
    const { stage } = this.jobs;
    const share = SHARES[stage];
    const [fraction, seconds] = share
      ? [this.fractionAt(share), this.seconds]
      : [this.jobs.fraction, this.jobs.seconds];
    this.controls.onProgress?.({
      stage,
      conversationsDone: this.entries.length - (this.run?.waiting.size ?? this.entries.length),
      conversations: this.entries.length,
      fraction,
      spentUsd: this.spentUsd,
      secondsLeft: fraction > 0.02 && !this.options.batchApi ? Math.ceil((seconds * (1 - fraction)) / fraction) : null,
      notice,
    });
  }

  log(run: string, stop?: RunStopped): RunLog {
    const results = this.run?.results ?? [];
    const created = new Set(results.flatMap(({ pages_created }) => pages_created));
    const updated = new Set(results.flatMap(({ pages_updated }) => pages_updated));
    const failures = this.entries.flatMap(({ id, title }) => {
      const message = this.jobs.failures.get(id);
      return message === undefined ? [] : { conversation_id: id, title, message };
    });
    const ending = failures.length > 0 ? "partial_failure" : "completed";
    return {
      run,
      started: this.started.toISOString(),
      status: stop ? (stop.reason === "fault" ? "failed" : "interrupted") : ending,
      message: stop?.message ?? null,
      engine: this.options.engine,
      source: this.options.exportPath,
      conversations_processed: this.run ? this.entries.length - this.run.waiting.size - failures.length : 0,
      exchanges_processed: this.exchanges,
      pages_created: [...created].sort(),
      pages_updated: [...updated].filter((path) => !created.has(path)).sort(),
      reviewed: this.reviewed.critique + this.reviewed.research > 0 ? this.reviewed : undefined,
      cost_usd: Number(this.spentUsd.toFixed(6)),
      duration_seconds: this.seconds,
      failures,
      warnings: [...this.warnings],
    };
  }

  private fractionAt([start, end]: [number, number]): number {
    const inWave = (this.run?.waveExchanges ?? 0) * (start + (end - start) * this.jobs.fraction);
    return Math.min(1, (this.exchanges + inWave) / Math.max(1, this.exchangesInAll));
  }

  private get exchanges(): number {
    return this.run?.exchanges ?? 0;
  }

  private get seconds(): number {
    return (Date.now() - this.started.getTime()) / 1000;
  }
}
