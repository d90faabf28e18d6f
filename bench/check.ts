// Check wiki on 10,000 pages, beside the least that it has to do: reading every note.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { FolderStore } from "../src/cli/folder-store";
import { checkWiki } from "../src/pipeline/check/check";
import { REPOSITORY } from "../test/support/scratch";
import { Wiki } from "../src/wiki/wiki";
import { largeVault } from "./large-vault";

async function timed(job: () => unknown) {
  const start = performance.now();
  await job();
  return Math.round(performance.now() - start);
}

/** The longest time for which the job kept a timer waiting. */
async function longestStall(job: () => Promise<unknown>) {
  let [last, longest] = [performance.now(), 0];
  const timer = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  await job().finally(() => clearInterval(timer));
  return Math.round(longest);
}

export default async function check() {
  const vault = await largeVault();
  const wiki = await Wiki.open(new FolderStore(vault));
  const reading = await timed(async () => {
    for (const { path } of wiki.notes) await wiki.store.read(path);
  });
  const bin = [join(REPOSITORY, "dist/insightmesh.js"), "check", "--vault", vault];
  const times = {
    "reading every note": reading,
    check: await timed(() => execFileSync(process.execPath, bin)),
    "its longest stall": await longestStall(() => checkWiki(wiki)),
  };
  const rows = Object.entries(times).map(([job, ms]) => [job, { ms, "of reading": +(ms / reading).toFixed(2) }]);
  console.table(Object.fromEntries(rows));
}
