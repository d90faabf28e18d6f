import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { ledgerFiles, LOG, SNAPSHOT } from "../../src/ledger/files";
import { batch, decision, JUNE, sourceNote } from "../ledger/support";
import { runBin } from "../support/bin";
import { scratchFolder } from "../support/scratch";

const files = ledgerFiles([batch([decision("d-1", "Take the train"), decision("d-2", "Stay in Baixa")])]);

function folderWith(contents: Record<string, string>, prefix = ".deltamind") {
  const root = scratchFolder();
  for (const [name, text] of Object.entries(contents)) {
    const file = join(root, prefix, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return root;
}
const saved = (cwd: string, name: string) => readFileSync(join(cwd, ".deltamind", name), "utf8");

const notes = {
  "Sources/a.md": sourceNote("march", "Shop", [decision("d-1", "Use Postgres for storage")]),
  "Sources/b.md": sourceNote("june", "Shop", [decision("d-1", "Use SQLite for storage", JUNE)]),
};

it("finds the folder from below, and reports true counts", async () => {
  const cwd = join(folderWith(files), "deep");
  mkdirSync(cwd);
  expect((await runBin(["resume", "--json"], { cwd })).json()).toMatchObject({ totalTurns: 4, activeDecisions: 2 });
});

it("exits 2 without a folder or a vault, and 1 on bad usage, with nothing on stdout", async () => {
  const cwd = folderWith(files);
  const runs = await Promise.all([
    runBin(["inspect"]),
    runBin(["inspect", "--vault", "nowhere"]),
    runBin(["export", "--max-chars", "-1"], { cwd }),
    runBin(["changed", "--since", "soon"], { cwd }),
  ]);
  expect(runs.map(({ code, stdout }) => [code, stdout])).toEqual([
    [2, ""],
    [2, ""],
    [1, ""],
    [1, ""],
  ]);
});

it("counts the closing line break in --max-chars", async () => {
  const cwd = folderWith(files);
  const text = "## Decisions\n- [d-1] Take the train\n";
  expect((await runBin(["export", "--max-chars", `${text.length}`], { cwd })).stdout).toBe(text);
  expect((await runBin(["export", "--max-chars", `${text.length - 1}`], { cwd })).stdout).not.toContain("train");
});

it("writes the files that an ai-loadout index names", async () => {
  const cwd = folderWith(files);
  const { entries } = (await runBin(["export", "--for", "ai-loadout", "--out", "out"], { cwd })).json();
  expect(entries.map(({ path }) => existsSync(join(cwd, "out", path)))).toEqual([true, true]);
});

it("reports a torn log and does not save over it", async () => {
  const torn = files[LOG].slice(0, -9);
  const cwd = folderWith({ ...files, [LOG]: torn });
  const { code, stderr } = await runBin(["save", "--from-stdin"], { cwd, stdin: files[SNAPSHOT] });
  expect([code, saved(cwd, LOG)]).toEqual([2, torn]);
  expect(stderr).toContain("provenance.jsonl, line 3");
});

it("saves a piped snapshot, and rebuilds a lost one from the log", async () => {
  const cwd = scratchFolder();
  await runBin(["save", "--from-stdin"], { cwd, stdin: files[SNAPSHOT] });
  expect(saved(cwd, SNAPSHOT)).toBe(files[SNAPSHOT]);
  const logOnly = folderWith({ [LOG]: files[LOG] });
  await runBin(["save"], { cwd: logOnly });
  expect(saved(logOnly, SNAPSHOT)).toBe(files[SNAPSHOT]);
});

it("hands on June's decision and not March's, dated, from source notes alone", async () => {
  const vault = folderWith(notes, "InsightMesh");
  const { stdout } = await runBin(["export", "--vault", vault]);
  expect(stdout).toContain("## Decisions\n- [june:d-1] Use SQLite for storage — 2026-06-10\n\n");
  expect((await runBin(["explain", "march:d-1", "--vault", vault, "--json"])).json()).toMatchObject({
    item: { status: "superseded", replacedBy: "june:d-1" },
    relatedDeltas: [{ id: "march:d-1" }],
  });
});

it("copies a conversation out of a vault, but never over a different ledger", async () => {
  const vault = folderWith(notes, "InsightMesh");
  const cwd = scratchFolder();
  const save = async (id: string) => (await runBin(["save", "--vault", vault, "--conversation", id], { cwd })).code;
  expect([await save("march"), await save("march"), await save("june")]).toEqual([0, 0, 1]);
  expect((await runBin(["inspect", "--json"], { cwd })).json()).toMatchObject([
    { id: "d-1", summary: "Use Postgres for storage" },
  ]);
});

it("warns of a damaged copy in .history, and answers from the source note", async () => {
  const vault = folderWith({ ...notes, ".history/ledger/march/snapshot.json": "{" }, "InsightMesh");
  const run = await runBin(["inspect", "--vault", vault, "--conversation", "march", "--json"]);
  expect(run.json()).toHaveLength(1);
  expect(run.stderr).toContain("snapshot.json, line 1");
});
