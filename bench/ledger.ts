// The ledger across a vault of 3,000 conversations with 51,000 items.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { FolderStore } from "../src/cli/folder-store";
import { Ledgers } from "../src/wiki/ledgers";
import { Wiki } from "../src/wiki/wiki";
import { delta, sourceNote } from "../test/ledger/support";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";

const CONVERSATIONS = 3000;
const ITEMS_EACH = 17;
const KINDS = ["decision_made", "constraint_added", "task_opened", "decision_made", "fact_learned"] as const;
const word = (n: number) => `w${(n * 7919) % 5003}`;

function conversation(number: number) {
  const time = (turn: number) => new Date(Date.UTC(2024, 0, 1, number * 6, turn)).toISOString();
  const deltas = Array.from({ length: ITEMS_EACH }, (_, i) => {
    const summary = `Use ${word(number + i)} and ${word(number * i)} for the ${word(number % 400)} ${word(i)}`;
    return delta(
      KINDS[i % KINDS.length],
      { id: `i-${i}`, summary, confidence: "high", hard: true },
      i * 2 + 1,
      time(i),
    );
  });
  return sourceNote(`00000000-0000-4000-8000-${String(number).padStart(12, "0")}`, `About ${word(number)}`, deltas);
}

async function median(runs: number, job: () => unknown) {
  const times: number[] = [];
  while (times.length < runs) {
    const start = performance.now();
    await job();
    times.push(performance.now() - start);
  }
  return Math.round(times.sort((a, b) => a - b)[runs >> 1]);
}

export default async function ledger() {
  const vault = scratchFolder();
  const store = new FolderStore(vault);
  for (let i = 0; i < CONVERSATIONS; i++) await store.create(`InsightMesh/Sources/${i}.md`, conversation(i));
  const bin = join(REPOSITORY, "dist/insightmesh.js");
  const command =
    (...args: string[]) =>
    () =>
      execFileSync(process.execPath, [bin, ...args, "--vault", vault], { maxBuffer: Infinity });

  const uncached = await median(1, command("inspect"));
  const wiki = await Wiki.open(store);
  const kept = new Ledgers(wiki);
  await kept.all();
  const times = {
    "inspect, no cache yet": uncached,
    inspect: await median(5, command("inspect")),
    "inspect --json": await median(5, command("inspect", "--json")),
    export: await median(5, command("export")),
    "a view's items, first opening": await median(5, () => new Ledgers(wiki).all()),
    "a view's items, again": await median(5, () => kept.all()),
  };
  const rows = Object.entries(times).map(([job, ms]) => [job, { ms, "of no cache": +(ms / uncached).toFixed(2) }]);
  console.table(Object.fromEntries(rows));
}
