// Listing large exports through the bin. Reading and parsing the whole 200 MB file is the yardstick.
import { rmSync } from "node:fs";
import { makeExport, measureBin, measureNode, printRow, quickest, zipped } from "./support";

const PARSE_WHOLE = 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))';
const CONVERSATIONS_PER_MB = { chatgpt: 27, claude: 21.5 };

export default async function listing() {
  for (const format of ["chatgpt", "claude"] as const) {
    let secondsPerByte = 0;
    for (const megabytes of [200, 700]) {
      const name = `${format}, ${megabytes} MB`;
      const { path, bytes } = makeExport(format, megabytes * CONVERSATIONS_PER_MB[format]);
      const plain = quickest(() => measureBin("list", path, "--json"));
      if (megabytes === 200) {
        const whole = quickest(() => measureNode("-e", PARSE_WHOLE, path));
        printRow(`${name}: time against parsing it whole`, plain.seconds / whole.seconds, 0.9, "×");
        printRow(`${name}: CPU time against parsing it whole`, plain.cpuSeconds / whole.cpuSeconds, 0.9, "×");
        secondsPerByte = plain.seconds / bytes;
      } else {
        printRow(`${name}: time per byte against 200 MB`, plain.seconds / bytes / secondsPerByte, 1.2, "×");
      }
      printRow(`${name}: peak memory`, plain.peakMiB, 200, " MiB");

      const zip = await zipped(path);
      const packed = measureBin("list", zip, "--json");
      if (packed.stdout !== plain.stdout) throw new Error(`${name}: the zip lists other conversations`);
      printRow(`${name}, zipped: peak memory`, packed.peakMiB, 200, " MiB");
      for (const file of [path, zip]) rmSync(file);
    }
  }
}
