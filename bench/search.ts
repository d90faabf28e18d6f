// Search and Ask in the large vault. Reading every note once is the yardstick.
import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { FolderStore } from "../src/cli/folder-store";
import { WikiSearch } from "../src/wiki/search/search";
import { Wiki } from "../src/wiki/wiki";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";
import { largeVault, pageTitle, word } from "./large-vault";

async function timed(job: () => unknown) {
  const start = performance.now();
  await job();
  return Math.round(performance.now() - start);
}

export default async function search() {
  const vault = scratchFolder();
  const filter = (path: string) => !path.endsWith(".history");
  cpSync(await largeVault(), vault, { recursive: true, preserveTimestamps: true, filter });
  const store = new FolderStore(vault);
  const wiki = await Wiki.open(store);
  await wiki.saveCatalog();
  rmSync(join(vault, wiki.logsFolder, "cache/search-1.jsonl"), { force: true });
  const bin = (...args: string[]) =>
    timed(() => execFileSync(process.execPath, [join(REPOSITORY, "dist/insightmesh.js"), ...args, "--vault", vault]));

  const reading = await timed(() => Promise.all(wiki.notes.map(({ path }) => store.read(path))));
  const times: Record<string, number> = {
    "the bin, no index yet": await bin("search", pageTitle(1), "--json"),
    "the bin": await bin("search", pageTitle(2), "--json"),
    "the bin, ask offline": await bin("ask", `What about ${pageTitle(3)}?`, "--engine", "offline"),
  };
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  times["first search"] = await timed(() => WikiSearch.of(wiki));
  stalls.disable();
  times["its longest task"] = Math.round(stalls.max / 1e6);

  const index = await WikiSearch.of(wiki);
  const typed = Array.from({ length: 20 }, (_, n) => [
    pageTitle(n * 97),
    word(n).slice(0, 3),
    `${word(n * 13)}x the`,
  ]).flat();
  const warm: number[] = [];
  const find = (words: string) => {
    const query = index.query([[words, 1]]);
    return Promise.all(index.find(query, 20).map((hit) => index.preview(query, hit)));
  };
  for (const words of typed) warm.push(await timed(() => find(words)));
  warm.sort((a, b) => a - b);
  times["warm with snippets, median"] = warm[warm.length >> 1];
  times["warm with snippets, 95th percentile"] = warm[Math.floor(warm.length * 0.95)];
  await store.update(wiki.catalog.pages()[0].path, (text) => `${text}\nOne more line.\n`);
  await wiki.refresh();
  times["catching up with one edit"] = await timed(() => WikiSearch.of(wiki));

  const rows = Object.entries(times).map(([job, ms]) => [job, { ms, "of reading": +(ms / reading).toFixed(2) }]);
  console.table(Object.fromEntries(rows));
}
