// Listing large exports through the bin. Reading and parsing the whole 200 MB file is the yardstick.
import { rmSync } from "node:fs";
import { makeExport, measureBin, measureNode, quickest, report, zipped } from "./support";

const PARSE_WHOLE = 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))';
/** With five rounds, the ratio to the yardstick moved by a twentieth from run to run. */
const ROUNDS = { 200: 15, 700: 5 };
export const CONVERSATIONS_PER_MB = { chatgpt: 27, claude: 22 };

export async function listing() {
  for (const format of ["chatgpt", "claude"] as const) {
    let msPerByte = 0;
    for (const megabytes of [200, 700] as const) {
      const name = `${format}, ${megabytes} MB`;
      const { path, bytes } = makeExport(format, megabytes * CONVERSATIONS_PER_MB[format]);
      const yardstick = megabytes === 200 ? [() => measureNode("-e", PARSE_WHOLE, path)] : [];
      const [plain, whole] = await quickest(ROUNDS[megabytes], () => measureBin("list", path, "--json"), ...yardstick);
      if (whole) {
        report(`${name}: time against parsing it whole`, plain.ms / whole.ms, "×", 0.7);
        msPerByte = plain.ms / bytes;
      } else {
        report(`${name}: time a byte against 200 MB`, plain.ms / bytes / msPerByte, "×", 1.1);
      }

      const zip = await zipped(path);
      const packed = await measureBin("list", zip, "--json");
      if (packed.stdout !== plain.stdout) throw new Error(`${name}: the zip lists other conversations`);
      report(`${name}: peak memory, plain or zipped`, Math.max(plain.peakMiB, packed.peakMiB), " MiB", 200);
      for (const file of [path, zip]) rmSync(file);
    }
  }
}
