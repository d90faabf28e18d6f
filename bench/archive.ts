// A whole archive, offline: 3,000 conversations against 300.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { scratchFolder } from "../test/support/scratch";
import { importThroughModal, inHost } from "./plugin";
import { makeExport, measureBin, report, SEED, timed } from "./support";

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);

const PAUSE_EVERY_MS = 25_000;

/** With `aside`, the run is held now and then for that job, so that both meet the machine's slow and quick spells. */
async function imported(conversations: number, seed: number, aside?: () => Promise<unknown>) {
  const [{ path }, vault] = [makeExport("claude", conversations, `--seed=${seed}`), scratchFolder()];
  const running = measureBin("batch", path, "--all", "--vault", vault, "--engine=offline");
  let heldMs = 0;
  while (aside && !(await Promise.race([running, setTimeout(PAUSE_EVERY_MS)]))) {
    running.child.kill("SIGSTOP");
    heldMs += await timed(aside).finally(() => running.child.kill("SIGCONT"));
  }
  const { ms, peakMiB } = await running;
  const history = bytesIn(join(vault, "InsightMesh/.history")) / bytesIn(join(vault, "InsightMesh/Sources"));
  return { path, vault, ms: ms - heldMs, peakMiB, history };
}

export type Archive = Awaited<ReturnType<typeof imported>>;

/** The text in 300 conversations varies by a tenth with the seed, so each small archive has its own. */
async function importAll() {
  const smalls: Archive[] = [];
  const addSmall = async () => smalls.push(await imported(300, SEED + smalls.length));
  await addSmall();
  const large = await imported(3000, SEED, addSmall);
  do await addSmall();
  while (smalls.length < 4);
  return { smalls, large };
}

let made: ReturnType<typeof importAll> | undefined;

/** Several small archives and a large one, imported through the bin once a run. */
export const archives = () => (made ??= importAll());

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const growth = (few: { ms: number }[], many: { ms: number }) => many.ms / 3000 / (mean(few.map(({ ms }) => ms)) / 300);

export async function archive() {
  const { smalls, large } = await archives();
  report("bin: 3,000 conversations", large.ms / 1000, " s");
  report("bin: time a conversation, against 300", growth(smalls, large), "×", 1.3);
  report("bin: peak memory", large.peakMiB, " MiB", 500);
  report("`.history` against the source notes, at 300", mean(smalls.map(({ history }) => history)), "×");
  report("`.history` against the source notes, at 3,000", large.history, "×");

  const runs = [];
  for (const { path } of [smalls[0], smalls[1], large, smalls[2], smalls[3]])
    runs.push(await inHost({}, (host) => importThroughModal(host, path)));
  report("plugin: 3,000 conversations", runs[2].ms / 1000, " s");
  report("plugin: time a conversation, against 300", growth(runs.toSpliced(2, 1), runs[2]), "×", 1.3);
  report("plugin: longest task", Math.max(...runs.map(({ longestTask }) => longestTask)), " ms", 100);
}
