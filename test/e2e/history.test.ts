import { describe, expect, it } from "vitest";
import { runBin } from "../support/bin";
import { BREAD, breadVault, feedVault, MARCH_NOTE, pythonVault } from "../support/bread-vault";
import { REPOSITORY } from "../support/scratch";
import { TestVault } from "../support/vault";

const JUNE_RECORD = "InsightMesh/.history/checkpoints/june/cp-001.json";

const run = (vault: TestVault, ...args: string[]) => runBin(["history", ...args, "--vault", vault.folder]);
const history = async (vault: TestVault, page = "Bread") => (await run(vault, page, "--json", "--diff")).json();
const story = ({ timeline }) => timeline.map((step) => step.source?.id ?? step.kind);
const authors = ({ blocks }) => blocks.map(({ author }) => author);
const changedLines = (diff: string) => diff.split("\n").filter((line) => /^[-+](?![-+]{2} )./.test(line));

describe("history", () => {
  it("tells a page's sources, checkpoints, edits, blocks and ledger, and writes nothing", async () => {
    const vault = await breadVault();
    const before = vault.contents();
    const page = await history(vault);
    expect(page.notices).toEqual([]);
    expect(page.conversations[0]).toMatchObject({ path: MARCH_NOTE, url: "https://chatgpt.com/c/march" });
    expect(story(page)).toEqual(["march", "edit", "june"]);
    expect(changedLines(page.timeline[1].diff)).toEqual(["+My oven runs cold."]);
    expect(page.timeline[2].diff).toContain("+Steam makes the crust crisp.");
    expect(page.timeline[2].diff).not.toMatch(/\+My oven|latest_checkpoint/);
    expect(authors(page)).toEqual(["checkpoint", "user", "checkpoint", "checkpoint"]);
    expect(vault.read(BREAD).split("\n")[page.blocks[1].lines[0] - 1]).toBe("My oven runs cold.");
    expect(page.blocks[0].quotes[0].said.question).toBe("How hot should the oven be?");
    expect(page.ledger.map(({ id }) => id)).toEqual(["june:d-1", "march:d-1", "march:t-1"]);

    const { stdout } = await run(vault, "Bread");
    expect(stdout).toMatch(/created · medium confidence[^]*same title[^]*claude-sonnet-5-6[^]*\$0\.25[^]*You edited/);
    expect(stdout).not.toContain("@@");
    expect(vault.contents()).toEqual(before);
  });

  it("finds a page by title, alias or path, and says so when it cannot", async () => {
    const vault = await breadVault();
    vault.edit(BREAD, (text) => text.replace("tags:", "aliases: [Loaves]\ntags:"));
    for (const name of ["loaves", "insightmesh/bread", `${vault.folder}/${BREAD}`]) {
      expect((await history(vault, name)).path).toBe(BREAD);
    }
    expect(await run(vault, "Brea")).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(BREAD) });
    expect((await run(vault, MARCH_NOTE)).stderr).toContain("is not a wiki page");
    vault.write("Copies/Bread.md", vault.read(BREAD));
    expect((await run(vault, "Bread")).stderr).toContain("Several pages");
  });

  it("takes no related link, undo or withdrawal for the user's edit", async () => {
    const vault = await breadVault();
    const chat = (id: string, page: string, related?: string) => ({
      ...{ id, title: id },
      exchanges: [{ page, related, question: `${id}?`, answer: `About ${id}.` }],
    });
    await feedVault(vault, "run-3", chat("yeast", "Yeast", "Bread"));
    await feedVault(vault, "run-4", chat("salt", "Bread"));
    await feedVault(vault, "run-5", chat("rye", "Bread"));
    await feedVault(vault, "run-6", chat("oats", "Bread"));
    await vault.undo();
    await vault.withdraw("salt");
    expect(vault.read(BREAD)).toContain("[[Yeast");
    expect(story(await history(vault))).toEqual(["march", "edit", "june", "rye"]);

    vault.edit(BREAD, (text) => text.replace("220", "230").replace(/^Steam.*\n\n/m, ""));
    const page = await history(vault);
    expect(page.timeline.at(-1)).toMatchObject({ kind: "edit", changed: 1, added: 0, removed: 1 });
    expect(changedLines(page.timeline.at(-1).diff).join()).not.toMatch(/salt|Yeast/);
    expect(page.blocks[0]).toMatchObject({ author: "edited", quotes: [{ said: { answer: "Bake at 220 degrees." } }] });
  });

  it("takes no reprocessing, or the undoing of one, for the user's edit", async () => {
    const vault = new TestVault();
    const examples = `${REPOSITORY}/examples/conversations.json`;
    await vault.import(examples);
    const kinds = async () => {
      const pages = await Promise.all(vault.pages().map((page) => history(vault, page)));
      return new Set(pages.flatMap(({ timeline }) => timeline.map(({ kind }) => kind)));
    };
    const april = vault.properties(vault.notes().find((path) => path.includes("/2026-04-11"))).conversation;
    await runBin([
      "batch",
      examples,
      "--vault",
      vault.folder,
      "--conversation",
      april,
      "--reprocess",
      "--engine",
      "offline",
    ]);
    expect(await kinds()).toEqual(new Set(["checkpoint"]));
    expect((await vault.undo()).conversations).toHaveLength(1);
    expect(await kinds()).toEqual(new Set(["checkpoint"]));
  });

  const edit = (path: string, from: string | RegExp, to: string) => (vault: TestVault) =>
    vault.edit(path, (text) => text.replace(from, to));
  it.concurrent.each([
    ["no history", (vault) => vault.remove("InsightMesh/.history"), "No history on this device"],
    ["a missing record", (vault) => vault.remove(JUNE_RECORD), "lacks the reasons and versions of 1 checkpoint"],
    ["a newer schema", edit(JUNE_RECORD, '"schema_version": 1', '"schema_version": 2'), "newer schema"],
    ["a damaged record", edit(JUNE_RECORD, /"editor[^]*/, ""), "cp-001.json is damaged"],
    ["a newer source note", edit(MARCH_NOTE, '"version":1', '"version":2'), "written by a newer InsightMesh"],
    ["a damaged source note", edit(MARCH_NOTE, '"checkpoints"', '"x"'), "is damaged or gone"],
    ["a deleted source note", (vault) => vault.remove(MARCH_NOTE), "source note of conversation march is missing"],
    ["a renamed page", (vault) => vault.move(BREAD, "Food/Loaves.md"), "Renamed from “Bread”"],
    ["frontmatter that disagrees", edit(BREAD, "confidence: medium", "confidence: high"), "disagree with the latest"],
    ["broken YAML", edit(BREAD, "tags: [", "tags: [[{"), "not valid YAML"],
  ])("names %s, and still lists the conversations", async (_state, cause, words) => {
    const vault = await breadVault();
    cause(vault);
    const page = await history(vault);
    expect(page.notices.map(({ text }) => text)).toEqual([expect.stringContaining(words)]);
    expect(page.conversations.map(({ id }) => id)).toEqual(["march", "june"]);
    expect(authors(page).filter((author) => author === "user" || author === "edited")).toEqual(["user"]);
  });

  it("warns of versions that git has lost, and shows the rest", async () => {
    const vault = await breadVault();
    vault.remove("InsightMesh/.history/.git/objects");
    const { code, stdout, stderr } = await run(vault, "Bread", "--diff");
    expect([code, stdout, stderr]).toEqual([
      0,
      expect.stringContaining("Crust"),
      expect.stringContaining("cannot be read"),
    ]);
  });

  it("reads the Python program's records and commits, also after a rename", async () => {
    const vault = pythonVault();
    vault.move("InsightMesh/Tea a guide.md", "InsightMesh/Green tea.md");
    vault.edit("InsightMesh/Green tea.md", (text) => `${text}\nI like it weak.\n`);
    const page = await history(vault, "Green tea");
    expect(page.notices.map(({ text }) => text).join()).toMatch(/^Renamed from[^,]*,Made by the Python program/);
    expect(story(page)).toEqual(["chat-1", "_flat", "edit"]);
    expect(changedLines(page.timeline[1].diff)).toEqual(["+Use soft water."]);
    expect(page.blocks.map(({ checkpoints }) => checkpoints[0]?.conversation)).toEqual(["chat-1", "_flat", undefined]);
    expect(authors(await history(vault.synced(), "Green tea"))).toEqual(["unknown", "unknown", "unknown"]);
  });
});
