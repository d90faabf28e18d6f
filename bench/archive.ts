// A whole archive, offline: 3,000 conversations against 300.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../test/support/scratch";
import { importThroughModal, inHost } from "./plugin";
import { makeExport, measureBin, report } from "./support";

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);

async function imported(conversations: number) {
  const [{ path }, vault] = [makeExport("claude", conversations), scratchFolder()];
  const run = await measureBin("batch", path, "--all", "--vault", vault, "--engine=offline");
  const history = bytesIn(join(vault, "InsightMesh/.history")) / bytesIn(join(vault, "InsightMesh/Sources"));
  return { conversations, path, vault, run, history };
}

export type Archive = Awaited<ReturnType<typeof imported>>;
let made: Archive[] | undefined;

/** The small and the large archive, each imported through the bin once a run. */
export const archives = async () => (made ??= [await imported(300), await imported(3000)]);

export async function archive() {
  const [small, large] = await archives();
  const growth = (few: number, many: number) => many / large.conversations / (few / small.conversations);
  report("bin: 3,000 conversations", large.run.ms / 1000, " s");
  report("bin: time a conversation, against 300", growth(small.run.ms, large.run.ms), "×", 1.3);
  report("bin: peak memory", large.run.peakMiB, " MiB", 500);
  report("`.history` against the source notes, at 300", small.history, "×");
  report("`.history` against the source notes, at 3,000", large.history, "×");

  const few = await inHost({}, (host) => importThroughModal(host, small.path));
  const many = await inHost({}, (host) => importThroughModal(host, large.path));
  report("plugin: 3,000 conversations", many.ms / 1000, " s");
  report("plugin: time a conversation, against 300", growth(few.ms, many.ms), "×", 1.3);
  report("plugin: longest task", Math.max(few.longestTask, many.longestTask), " ms", 100);
}
