import { execFileSync, spawnSync } from "node:child_process";
import { createReadStream, createWriteStream, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { ZipWriter } from "@zip.js/zip.js";
import { builtBin } from "../test/support/build";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";

export interface Measured {
  seconds: number;
  cpuSeconds: number;
  peakMiB: number;
  stdout: string;
}

/** Runs Node with these arguments. The process reports its own use of the machine as it ends. */
export function measureNode(...args: string[]): Measured {
  const probe = join(scratchFolder(), "probe.cjs");
  const report = `${probe}.json`;
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(report)}, JSON.stringify(process.resourceUsage())));`,
  );
  const start = performance.now();
  const options = { encoding: "utf8", maxBuffer: 2 ** 28, env: { PATH: process.env.PATH } } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--require", probe, ...args], options);
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(readFileSync(report, "utf8"));
  return { seconds, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, peakMiB: usage.maxRSS / 1024, stdout };
}

export const measureBin = (...args: string[]) => measureNode(builtBin(), ...args);

/** The quickest of three runs, which is the one that other work on the machine disturbed least. */
export const quickest = (run: () => Measured) => [run(), run(), run()].sort((a, b) => a.seconds - b.seconds)[0];

/** Writes a synthetic export to a scratch folder. */
export function makeExport(format: "chatgpt" | "claude", conversations: number, ...flags: string[]) {
  const path = join(scratchFolder(), "conversations.json");
  const tool = join(REPOSITORY, "../shared/tools/make-export.mjs");
  const args = [tool, "--format", format, "--conversations", String(conversations), "--out", path, ...flags];
  const counts: { exchanges: number; bytes: number } = JSON.parse(
    execFileSync(process.execPath, args, { encoding: "utf8" }),
  );
  return { path, ...counts };
}

/** Zips an export beside itself and gives the zip's path. */
export async function zipped(path: string) {
  const writer = new ZipWriter(Writable.toWeb(createWriteStream(`${path}.zip`)), { useWebWorkers: false });
  await writer.add("conversations.json", Readable.toWeb(createReadStream(path)));
  await writer.close();
  return `${path}.zip`;
}

/** Prints a Markdown table row: what was measured, the figure, the most that it may be, and the verdict. */
export function printRow(what: string, figure: number, most: number, unit: string) {
  console.log(
    `| ${what} | ${+figure.toFixed(2)}${unit} | at most ${most}${unit} | ${figure <= most ? "met" : "MISSED"} |`,
  );
}
