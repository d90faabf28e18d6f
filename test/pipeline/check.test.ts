import { chmodSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Wiki } from "../../src/wiki/wiki";
import { chat, june, march, tyres } from "../support/chats";
import {
  check,
  findings,
  fix,
  renameOutside,
  RYE,
  RYE_AGAIN,
  RYE_SOURCE,
  twoPages,
  TYRES,
  withDuplicate,
} from "../support/check";
import { TestVault } from "../support/vault";
import { scriptDraft, useMockApi } from "../support/with-api";

const mock = useMockApi();
const HISTORY = "InsightMesh/.history";
const RECORD = `${HISTORY}/checkpoints/march/cp-001.json`;
const append = (vault: TestVault, path: string, text: string) => vault.edit(path, (note) => `${note}\n${text}\n`);
const breakSourceYaml = (vault: TestVault) => vault.edit(RYE_SOURCE, (text) => text.replace("\n---", "\na: [\n---"));
const withRelatedLine = (vault: TestVault) =>
  vault.edit(RYE, (text) => text.replace(/\n\[\^/, "\n## Related\n\n- [[Gravel tyres|Gravel tyres]]\n\n[^"));

function tearObject(vault: TestVault, revision: string) {
  const id = vault.git("rev-parse", revision).trim();
  const path = `${HISTORY}/.git/objects/${id.slice(0, 2)}/${id.slice(2)}`;
  chmodSync(join(vault.folder, path), 0o644);
  truncateSync(join(vault.folder, path), 40);
}

async function disputed() {
  const vault = new TestVault();
  await vault.import([march()], { api: mock.api });
  scriptDraft(mock.api, { op: "dispute", block: "b1", markdown: "Acetone means that the starter is too warm." });
  await vault.import([june()], { api: mock.api });
  return vault;
}

describe("a sound wiki", () => {
  it.each(["../../examples/conversations.json", "../fixtures/awkward/conversations.json"])(
    "has nothing broken or to fix after importing %s, and is not written to",
    async (input) => {
      const vault = new TestVault();
      await vault.import(join(__dirname, input));
      const before = vault.contents();
      expect((await check(vault)).findings.filter(({ broken, fixable }) => broken || fixable)).toEqual([]);
      expect((await fix(vault)).fixed).toEqual([]);
      expect(vault.contents()).toEqual(before);
    },
  );

  it("stays sound on a second device, and after reprocessing, undo, withdrawal and packing", async () => {
    const vault = await twoPages();
    const device = vault.synced();
    expect(await findings(device)).toEqual([]);
    await device.import([june()]);
    expect(await findings(device)).toEqual([]);

    vault.editBody(RYE, (text) => text.replace("needs more flour", "wants flour"));
    await vault.import([march(), june()], { reprocess: true });
    expect(await findings(vault)).toEqual([]);
    await vault.undo();
    expect(await findings(vault)).toEqual([]);
    await vault.withdraw("march");
    vault.git("gc", "-q");
    expect(await findings(vault)).toEqual([]);
  });

  it("may have links to attachments and headings, and anything in code", async () => {
    const vault = await twoPages();
    vault.write("My notes/Crumb shots.md", "See [[Nowhere]].");
    append(
      vault,
      RYE,
      "![[jar.png]] [[scan.pdf#page=2]] [[Gravel tyres#Any]] [[#Top]] [it](My%20notes/Crumb%20shots.md)",
    );
    append(vault, RYE, "`[[a]] [^b]` \\[[c]] $[[d]]$ %% [[e]] %%\n\n```sh\n[[ -f x ]] && grep [^abcdefg]\n```");
    append(vault, RYE, "| a |\n|---|\n| [[gravel TYRES\\|tyres]] |");
    expect(await findings(vault)).toEqual([]);
  });
});

describe("planted damage", () => {
  type Case = [name: string, kind: string, path: string, plant: (vault: TestVault) => unknown];
  const mendable: Case[] = [
    ["a source note renamed outside Obsidian", "dead-citation", RYE, (v) => renameOutside(v, RYE_SOURCE, "Chat.md")],
    ["a missing footnote", "dead-citation", RYE, (v) => v.edit(RYE, (text) => text.replace(/^\[\^.*\n/m, ""))],
    ["a related page renamed", "dead-link", RYE, (v) => (withRelatedLine(v), renameOutside(v, TYRES, "Bike.md"))],
    ["a related page deleted", "dead-link", RYE, (v) => (withRelatedLine(v), v.remove(TYRES))],
    ["an index that lists a deleted page", "index", "InsightMesh/Index.md", (v) => v.remove(TYRES)],
    ["a torn checkpoint record", "history", RECORD, (v) => v.write(RECORD, "{")],
    ["a missing checkpoint record", "history", RECORD, (v) => v.remove(RECORD)],
    [
      "a commit that waits",
      "history",
      HISTORY,
      (v) => v.write(`${HISTORY}/.pending/a.json`, '{"time":1,"message":"m","paths":["a"]}'),
    ],
  ];
  const log = `${HISTORY}/ledger/tyres/provenance.jsonl`;
  const cursor = "InsightMesh/.logs/conversations__march.checkpoint.json";
  const git = `${HISTORY}/.git`;
  const unmendable: Case[] = [
    ["the user's dead link", "dead-link", RYE, (v) => append(v, RYE, "See [[Nowhere]].")],
    ["the user's dead Markdown link", "dead-link", RYE, (v) => append(v, RYE, "See [it](No%20where.md).")],
    ["an unknown citation", "dead-citation", RYE, (v) => append(v, RYE, "So it is.[^zzzzzzz]")],
    ["a deleted source note", "dead-citation", RYE, (v) => v.remove(RYE_SOURCE)],
    ["a deleted anchor", "dead-citation", RYE, (v) => v.edit(RYE_SOURCE, (text) => text.replace(/^\^\w+$/m, ""))],
    ["broken YAML", "unreadable", RYE, (v) => v.edit(RYE, (text) => text.replace("\nengine:", "\na: [\nengine:"))],
    ["a source note's broken YAML", "unreadable", RYE_SOURCE, breakSourceYaml],
    [
      "the same, under a cache that does not say so",
      "unreadable",
      RYE_SOURCE,
      async (v) => {
        breakSourceYaml(v);
        await (await Wiki.open(v.store)).saveCatalog();
        v.edit("InsightMesh/.logs/cache/catalog-1.jsonl", (text) => text.replaceAll(/,"readable":\w+/g, ""));
      },
    ],
    ["an open code fence", "unreadable", RYE, (v) => v.editBody(RYE, (text) => `\n\`\`\`\n${text}`)],
    [
      "a torn source record",
      "unreadable",
      RYE_SOURCE,
      (v) => v.edit(RYE_SOURCE, (text) => text.replace('"never"', "")),
    ],
    ["a corrupt ledger", "history", log, (v) => v.edit(log, (text) => `${text}{`)],
    ["a corrupt cursor", "history", cursor, (v) => v.write(cursor, "{")],
    ["a corrupt head", "history", git, (v) => v.write(`${git}/HEAD`, "?")],
    ["a torn tree", "history", git, (v) => tearObject(v, "HEAD:pages")],
    ["a torn blob", "history", git, (v) => tearObject(v, "HEAD:pages/Rye starter.md")],
    ["a deleted repository", "history", git, (v) => v.remove(git)],
  ];

  it.each(mendable)("finds and mends %s", async (_name, kind, path, plant) => {
    const vault = await twoPages();
    plant(vault);
    expect(await findings(vault)).toContainEqual(expect.objectContaining({ kind, path, broken: true, fixable: true }));
    expect((await fix(vault)).fixed).toContainEqual(expect.objectContaining({ kind, path }));
    expect(await findings(vault)).toEqual([]);
    expect(vault.danglingCitations()).toEqual([]);
    vault.git("fsck", "--strict");
  });

  it.each(unmendable)("finds %s and leaves it to the user", async (_name, kind, path, plant) => {
    const vault = await twoPages();
    await plant(vault);
    const before = vault.read(RYE);
    const report = await fix(vault);
    expect(report.findings).toContainEqual(expect.objectContaining({ kind, path, broken: true, fixable: false }));
    expect(vault.read(RYE)).toBe(before);
  });

  it("finds a lost earlier version, and calls the history sound once a damaged one is cleared away", async () => {
    const vault = new TestVault();
    for (const conversation of [tyres(), march(), june()]) await vault.import([conversation]);
    tearObject(vault, "HEAD~1:pages/Rye starter.md");
    expect(await findings(vault)).toMatchObject([{ message: "1 saved version of pages cannot be read." }]);

    vault.write(`${git}/HEAD`, "?");
    await vault.import([
      chat("kiln", "Kiln", [["How hot is a kiln for stoneware?", "A kiln fires stoneware at 1,240 °C."]]),
    ]);
    const [aside, ...others] = await findings(vault);
    expect([aside.path, others]).toEqual([expect.stringContaining(".git-damaged-"), []]);
    vault.remove(aside.path);
    expect(await findings(vault)).toEqual([]);
  });

  it("mends its own links in a commit, and no byte of the user's", async () => {
    const vault = await twoPages();
    withRelatedLine(vault);
    vault.edit(RYE, (text) => text.replace("\nengine:", "\nstatus: 'checked' # by me\nengine:"));
    vault.editBody(RYE, (text) => `\nMine, on [[Gravel tyres|tyres]].  \n${text}`);
    vault.edit(RYE, (text) => text.replaceAll("\n", "\r\n"));
    const before = vault.read(RYE);
    renameOutside(vault, TYRES, "InsightMesh/Bike.md");
    const { findings: left } = await fix(vault);
    expect(vault.read(RYE)).toBe(before.replace("- [[Gravel tyres|", "- [[Bike|"));
    const line = before.split("\n").findIndex((text) => text.startsWith("Mine")) + 1;
    expect(left.filter(({ broken }) => broken)).toMatchObject([{ path: RYE, line, advice: 'Point it at "Bike".' }]);
    expect(vault.git("log", "-1", "--format=%s")).toBe("[InsightMesh fix]\n");
  });
});

describe("what asks for attention", () => {
  it("is a page that only the index links to", async () => {
    const vault = await twoPages();
    vault.write("Bikes.md", "On [[Gravel tyres]].");
    expect(await check(vault)).toMatchObject({ broken: 0, findings: [{ kind: "orphan", path: RYE }] });
  });

  it.each(["/home/baker/Downloads/", "C:\\Users\\baker\\"])(
    "is the export's folder %s as version 0.1.0 wrote it, which a fix takes out and nothing else",
    async (folder) => {
      const vault = new TestVault();
      await vault.import([march(), tyres(), chat("hello", "Hello", [["Hi!", "Hello!"]])]);
      vault.edit(TYRES, (text) => text.replace(/^source: .*/m, "source: https://example.com/tyres"));
      const textsAndRecords = () =>
        vault.notes().map((path) =>
          vault
            .read(path)
            .split(/%%insightmesh (.*)%%/)
            .map((part, place) => (place % 2 ? JSON.parse(part) : part)),
        );
      const clean = textsAndRecords();
      const name = vault.properties(RYE).source;
      for (const path of vault.notes()) {
        vault.edit(path, (text) =>
          text
            .replace(`source: ${name}`, `source: ${folder}${name}`)
            .replace(`"source":"${name}"`, `"source":${JSON.stringify(folder + name)}`),
        );
      }
      const named = vault.notes().filter((path) => vault.read(path).includes("baker"));
      expect(named).toEqual(expect.arrayContaining([RYE, RYE_SOURCE, "InsightMesh/Sources/Skipped.md"]));

      const found = (await findings(vault)).map(({ kind, path, fixable }) => [kind, path, fixable]);
      expect(found.sort()).toEqual(named.map((path) => ["export-path", path, true]));
      await fix(vault);
      expect(textsAndRecords()).toEqual(clean);
    },
  );

  it("is a second page on one subject", async () => {
    expect(await findings(await withDuplicate())).toMatchObject([
      { kind: "duplicate", broken: false, path: RYE_AGAIN, merge_with: RYE },
    ]);
  });

  it("is a contradiction, until one statement is deleted and the other taken out of the callout", async () => {
    const vault = await disputed();
    expect(await findings(vault)).toMatchObject([{ kind: "contradiction", broken: false, fixable: false }]);
    vault.edit(RYE, (text) => text.replace(/>\n> \*\*2026-06-02.*\n>\n.*\n/, ""));
    expect((await fix(vault)).fixed).toMatchObject([{ kind: "settled" }]);
    expect(vault.body(RYE)).toMatch(/^\nA rye starter that smells of acetone/);
  });

  it("is twins, which an import names, and of which a fix trashes those that add nothing", async () => {
    const [vault, device] = [await twoPages(), await twoPages()];
    const [source, page, copy] = [RYE_SOURCE, RYE, TYRES].map((path) => path.replace(".md", " (conflict).md"));
    vault.write(source, device.read(RYE_SOURCE));
    vault.write(page, device.read(RYE).replaceAll("starter#", "starter (conflict)#"));
    vault.write(copy, vault.read(TYRES));
    expect((await vault.import([march()])).warnings.join()).toContain(
      `${RYE_SOURCE} and ${source}; ${RYE} and ${page}.`,
    );

    expect((await fix(vault)).fixed!.map(({ path }) => path)).toEqual([copy, source]);
    expect(await findings(vault)).toMatchObject([{ kind: "twins", broken: false, path: page, merge_with: RYE }]);
    expect(vault.files(".trash")).toHaveLength(2);
    expect(vault.read(RYE_SOURCE).match(/"run":/g)).toHaveLength(2);
  });
});
