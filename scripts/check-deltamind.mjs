// Compares the ledger commands with DeltaMind's recorded outputs, on its own sample folder.
import { deepStrictEqual, ok } from "node:assert";
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, parse as parsePath, resolve } from "node:path";
import { TextWriter, Uint8ArrayReader, ZipReader } from "@zip.js/zip.js";
import { parse as parseYaml } from "yaml";

const [data, separator, ...cli] = process.argv.slice(2);
if (separator !== "--" || cli.length === 0) {
  console.error("usage: check-deltamind.mjs <deltamind-data-dir> -- <cli command…>");
  process.exit(2);
}
// The commands run in another folder.
const [program, ...baseArgs] = cli.map((word) => (/[./]/.test(word) && existsSync(word) ? resolve(word) : word));
const recorded = (name) => readFileSync(join(data, "outputs", name), "utf8");

/** `changed-since-t-11` is `changed --since t-11`. */
function argumentsOf({ name, ext }) {
  const line = name
    .replace(/-(kind|since|type|for|max-chars)-/, " --$1 ")
    .replace("-include-", " --include-")
    .replace("explain-", "explain ");
  return [...line.split(" "), ...(ext === ".json" ? ["--json"] : [])];
}

/** Valid YAML needs quotes that DeltaMind leaves out. */
const unquoted = (text) => text.replace(/^(name|description): .*$/gm, (line, key) => `${key}: ${parseYaml(line)[key]}`);

/** The differences that docs/ledger.md lists. Each check takes our output and DeltaMind's. */
const EXCEPTIONS = {
  "export-max-chars-300.txt": (ours, theirs) => {
    ok(ours.length <= 300);
    deepStrictEqual(ours, theirs.slice(0, theirs.lastIndexOf("\n## ")));
  },
  "resume.txt": (ours, theirs) =>
    deepStrictEqual(ours, theirs.replace(/(Turns: +)0/, "$116").replace("0 batches", "2 batches")),
  "resume.json": (ours, theirs) =>
    deepStrictEqual(JSON.parse(ours), { ...JSON.parse(theirs), totalTurns: 16, processCount: 2 }),
  "suggest-memory.txt": (ours, theirs) => deepStrictEqual(unquoted(ours), theirs),
  "suggest-memory-include-superseded.txt": (ours, theirs) => deepStrictEqual(unquoted(ours), theirs),
};

const project = realpathSync(mkdtempSync(join(tmpdir(), "check-deltamind-")));
process.on("exit", () => rmSync(project, { recursive: true }));
const zip = new ZipReader(new Uint8ArrayReader(new Uint8Array(readFileSync(join(data, "sample.zip")))));
for (const entry of await zip.getEntries()) {
  if (entry.directory) continue;
  const file = join(project, entry.filename);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await entry.getData(new TextWriter()));
}

const portable = (text) =>
  text.replaceAll(project, "/home/user/project").replace(/"generated": ".*"/, '"generated": ""');

for (const name of readdirSync(join(data, "outputs"))) {
  try {
    const ours = execFileSync(program, [...baseArgs, ...argumentsOf(parsePath(name))], {
      cwd: project,
      encoding: "utf8",
    });
    (EXCEPTIONS[name] ?? deepStrictEqual)(portable(ours), portable(recorded(name)));
    console.log(`${name}: ${name in EXCEPTIONS ? "agrees, with its documented difference" : "identical"}`);
  } catch (error) {
    console.log(`${name}: DIFFERS\n${error.message}`);
    process.exitCode = 1;
  }
}
