// Listing large exports through the bin. Reading and parsing the whole 200 MB file is the yardstick.
import { rmSync } from "node:fs";
import { inTurns, makeExport, measureBin, measureNode, ratio, report, zipped, type Measured } from "./support";

const PARSE_WHOLE = 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))';
const ROUNDS = 15;
export const CONVERSATIONS_PER_MB = { chatgpt: 27, claude: 22 };

const list = (path: string) => measureBin("list", path, "--json");

async function reportMemory(name: string, path: string, plain: Measured[]) {
  const zip = await zipped(path);
  const packed = await list(zip);
  if (packed.stdout !== plain[0].stdout) throw new Error(`${name}: the zip lists other conversations`);
  const peaks = [...plain, packed].map(({ peakMiB }) => peakMiB);
  report(`${name}: peak memory, plain or zipped`, Math.max(...peaks), " MiB", 200);
  for (const file of [path, zip]) rmSync(file);
}

export async function listing() {
  for (const format of ["chatgpt", "claude"] as const) {
    const [small, large] = [200, 700].map((megabytes) => makeExport(format, megabytes * CONVERSATIONS_PER_MB[format]));
    const [whole, ofSmall, ofLarge] = await inTurns(
      ROUNDS,
      () => measureNode("-e", PARSE_WHOLE, small.path),
      () => list(small.path),
      () => list(large.path),
    );
    report(`${format}, 200 MB: time against parsing it whole`, ratio(ofSmall, whole), "×", 0.7);
    const growth = (ratio(ofLarge, ofSmall) * small.bytes) / large.bytes;
    report(`${format}, 700 MB: time a byte against 200 MB`, growth, "×", 1.1);
    await reportMemory(`${format}, 200 MB`, small.path, ofSmall);
    await reportMemory(`${format}, 700 MB`, large.path, ofLarge);
  }
}
