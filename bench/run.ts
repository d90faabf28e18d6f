// npm run bench [-- name…]: prints Markdown tables. The exports come from ../shared/tools/make-export.mjs.
import { cpus } from "node:os";
import { archive } from "./archive";
import { commands } from "./commands";
import { cost } from "./cost";
import { largeWiki } from "./large-wiki";
import { latency } from "./latency";
import { listing } from "./listing";
import { picker } from "./picker";
import { start } from "./start";
import { printHeader, SEED } from "./support";

const BENCHMARKS = { start, listing, picker, latency, cost, archive, commands, largeWiki };

async function main(names: string[]) {
  const unknown = names.find((name) => !(name in BENCHMARKS));
  if (unknown)
    throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  console.log(`Seed ${SEED}, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.log(`\n## ${name}`);
    if (benchmark !== commands) printHeader("Measure", "Result", "At most");
    await benchmark();
  }
}

// The test host's browser would keep the process alive.
main(process.argv.slice(2)).then(
  () => process.exit(0),
  (error) => (console.error(error), process.exit(1)),
);
