import { execFile, execFileSync, type ChildProcess } from "node:child_process";
import { cpSync, createReadStream, createWriteStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { promisify } from "node:util";
import { ZipWriter } from "@zip.js/zip.js";
import { builtBin } from "../test/support/build";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";

/** New for each run, so that nothing can be tuned to the inputs. */
export const SEED = Number(process.env.SEED ?? Date.now() % 1_000_000);
export const KEY = "dummy-key-for-benchmarks";

export interface Measured {
  ms: number;
  peakMiB: number;
  stdout: string;
}

/** Runs Node with these arguments. The process reports its own peak memory as it ends. */
export function measureNode(...args: string[]): Promise<Measured> & { child: ChildProcess } {
  const folder = scratchFolder();
  const probe = join(REPOSITORY, "bench/peak-memory.cjs");
  const options = { cwd: folder, maxBuffer: 2 ** 28, env: { PATH: process.env.PATH, ANTHROPIC_API_KEY: KEY } };
  const start = performance.now();
  const running = promisify(execFile)(process.execPath, ["--require", probe, ...args], options);
  const measured = running.then(({ stdout }) => ({
    ms: performance.now() - start,
    peakMiB: Number(readFileSync(join(folder, "peak"), "utf8")) / 1024,
    stdout,
  }));
  return Object.assign(measured, { child: running.child });
}

export const measureBin = (...args: string[]) => measureNode(builtBin(), ...args);

type Job = () => Promise<Measured>;

/** Each job's runs. The jobs take turns, so that a slow spell does not fall on one of them alone. */
export async function inTurns(times: number, ...jobs: Job[]) {
  const runs: Measured[][] = jobs.map(() => []);
  for (let round = 0; round < times; round++) for (const [place, job] of jobs.entries()) runs[place].push(await job());
  return runs;
}

/** The median of the rounds' ratios. That of the quickest runs swings when a quick spell falls on one job alone. */
export function ratio(runs: Measured[], yardstick: Measured[]) {
  const ratios = runs.map(({ ms }, round) => ms / yardstick[round].ms);
  return percentile(ratios, 0.5);
}

/** The time of the run that other work on the machine disturbed least. */
export async function quickest(times: number, job: Job) {
  const [runs] = await inTurns(times, job);
  return Math.min(...runs.map(({ ms }) => ms));
}

export async function timed(job: () => unknown) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];

/** Writes a synthetic export to a scratch folder. */
export function makeExport(format: "chatgpt" | "claude", conversations: number, ...flags: string[]) {
  const path = join(scratchFolder(), "conversations.json");
  const tool = join(REPOSITORY, "../shared/tools/make-export.mjs");
  const args = [tool, `--format=${format}`, `--conversations=${conversations}`, `--seed=${SEED}`, `--out=${path}`];
  const counts: { exchanges: number; bytes: number } = JSON.parse(
    execFileSync(process.execPath, [...args, ...flags], { encoding: "utf8" }),
  );
  return { path, ...counts };
}

/** Zips an export beside itself and gives the zip's path. */
export async function zipped(path: string) {
  const writer = new ZipWriter(Writable.toWeb(createWriteStream(`${path}.zip`)), { useWebWorkers: false });
  await writer.add("conversations.json", Readable.toWeb(createReadStream(path)));
  await writer.close();
  return `${path}.zip`;
}

/** Keeps the files' times, on which the caches depend. */
export function copyOf(vault: string) {
  const copy = scratchFolder();
  cpSync(vault, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

export const rounded = (figure: number) => (figure >= 100 ? Math.round(figure) : Number(figure.toPrecision(3)));

export const printRow = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);

export function printHeader(...names: string[]) {
  console.log();
  printRow(...names);
  printRow(...names.map(() => "---"));
}

/** One figure, with the most that it may be. */
export function report(what: string, figure: number, unit: string, most?: number) {
  const target = most === undefined ? "" : `${most}${unit}${figure <= most ? "" : ", missed"}`;
  printRow(what, `${rounded(figure)}${unit}`, target);
}
