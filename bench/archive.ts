// A whole archive, offline: 3,000 conversations against 300.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { scratchFolder } from "../test/support/scratch";
import { importThroughModal, inHost } from "./plugin";
import { makeExport, measureBin, report, timed } from "./support";

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);

const PAUSE_EVERY_MS = 25_000;

/** With `aside`, the run is held now and then for that job, so that both meet the machine's slow and quick spells. */
async function imported(conversations: number, aside?: () => Promise<unknown>) {
  const [{ path }, vault] = [makeExport("claude", conversations), scratchFolder()];
  const running = measureBin("batch", path, "--all", "--vault", vault, "--engine=offline");
  let heldMs = 0;
  while (aside && !(await Promise.race([running, setTimeout(PAUSE_EVERY_MS)]))) {
    running.child.kill("SIGSTOP");
    heldMs += await timed(aside).finally(() => running.child.kill("SIGCONT"));
  }
  const { ms, peakMiB } = await running;
  const history = bytesIn(join(vault, "InsightMesh/.history")) / bytesIn(join(vault, "InsightMesh/Sources"));
  return { conversations, path, vault, ms: ms - heldMs, peakMiB, history };
}

export type Archive = Awaited<ReturnType<typeof imported>>;

async function importBoth(): Promise<Archive[]> {
  const smalls = [await imported(300)];
  const large = await imported(3000, async () => smalls.push(await imported(300)));
  return [{ ...smalls[0], ms: smalls.reduce((sum, { ms }) => sum + ms, 0) / smalls.length }, large];
}

let made: Archive[] | undefined;

/** The small and the large archive, imported through the bin once a run. The small one has its mean time. */
export const archives = async () => (made ??= await importBoth());

export async function archive() {
  const [small, large] = await archives();
  const growth = (few: number, many: number) => many / large.conversations / (few / small.conversations);
  report("bin: 3,000 conversations", large.ms / 1000, " s");
  report("bin: time a conversation, against 300", growth(small.ms, large.ms), "×", 1.3);
  report("bin: peak memory", large.peakMiB, " MiB", 500);
  report("`.history` against the source notes, at 300", small.history, "×");
  report("`.history` against the source notes, at 3,000", large.history, "×");

  const few = await inHost({}, (host) => importThroughModal(host, small.path));
  const many = await inHost({}, (host) => importThroughModal(host, large.path));
  report("plugin: 3,000 conversations", many.ms / 1000, " s");
  report("plugin: time a conversation, against 300", growth(few.ms, many.ms), "×", 1.3);
  report("plugin: longest task", Math.max(few.longestTask, many.longestTask), " ms", 100);
}
