import { describe, expect, it } from "vitest";
import { mergePages } from "../../src/pipeline/check/merge";
import { recover } from "../../src/pipeline/session";
import { findPage } from "../../src/wiki/find-page";
import { pageProvenance } from "../../src/wiki/provenance/page";
import { timelineOf } from "../../src/wiki/provenance/timeline";
import { diffOf } from "../../src/wiki/provenance/versions";
import { Wiki } from "../../src/wiki/wiki";
import { chat, june, march, STARTER, tyres } from "../support/chats";
import { findings, merge, RYE, RYE_AGAIN, twoPages, TYRES, withDuplicate } from "../support/check";
import { CONTROLS, TestVault } from "../support/vault";
import { scriptDraft, useMockApi } from "../support/with-api";

const mock = useMockApi();
const TWIN = "InsightMesh/Rye starter (conflict).md";
const citations = (text: string) => new Set(text.match(/\[\^\w+\]/g));

it("keeps every block, citation and property, and says a shared statement once", async () => {
  const vault = await withDuplicate();
  const mine = [
    "## My jar",
    "It is  *blue*.[^1]\n- one\n    - two",
    "```\n[[x]]\n\ny\n```",
    "[^1]: Cobalt.\n    Really.",
  ];
  vault.edit(RYE_AGAIN, (text) => `${text.replace("\nengine:", "\nstatus: checked\nengine:")}\n${mine.join("\n\n")}\n`);
  vault.move(RYE_AGAIN, "InsightMesh/Levain.md");
  vault.edit(RYE, (text) => text.replace("\nengine:", "\n# Mine\nengine:"));
  const cited = citations(vault.read(RYE) + vault.read("InsightMesh/Levain.md"));

  expect(await merge(vault, RYE, "InsightMesh/Levain.md")).toMatchObject({ pointer: false });
  const text = vault.read(RYE);
  for (const block of [...mine, "# Mine", "Chlorinated water", "fridge under"]) expect(text).toContain(block);
  expect(citations(text)).toEqual(cited);
  expect(vault.body(RYE).match(/twice a day.*/g)).toEqual([expect.stringMatching(/(\[\^\w+\]){2}$/)]);
  expect(vault.properties(RYE)).toMatchObject({
    status: "checked",
    aliases: ["Levain"],
    provenance: { conversations: ["july", "march"] },
  });
  expect(vault.files(".trash")).toEqual([".trash/Levain.md"]);
  expect(await findings(vault)).toEqual([]);
});

it("moves ownership, so that undo, withdraw and later imports work on the kept page", async () => {
  const vault = await withDuplicate();
  const before = vault.body(RYE);
  await merge(vault, RYE, RYE_AGAIN);
  expect(await vault.import([june()])).toMatchObject({ pages_created: [], pages_updated: [RYE] });
  await vault.undo();
  await vault.undo();
  expect(vault.body(RYE)).toBe(before);
  await vault.withdraw("march");
  expect(vault.pages()).toEqual([TYRES]);
  expect(await findings(vault)).toEqual([]);
});

it.each(["before", "after"])(
  "keeps a link that the user adds %s the merge, where the other copy had one",
  async (when) => {
    const [vault, other] = [new TestVault(), new TestVault()];
    const said: [string, string] = [
      "What suits a rye starter?",
      "Coarse spelt flour suits a rye starter that is slow to rise.",
    ];
    await vault.import([chat("march", "Rye starter", [said])]);
    other.write("Spelt flour.md", "Mine.");
    await other.import([chat("july", "Rye starter", [said], "2026-07-01")]);
    expect(other.body(RYE)).toContain("[[Spelt flour|");
    for (const path of other.notes().filter((note) => !note.endsWith("Index.md")))
      vault.write(path === RYE ? RYE_AGAIN : path, other.read(path));
    const addLink = () => vault.editBody(RYE, (text) => text.replace("slow to", "[[Patience|slow]] to"));

    if (when === "before") addLink();
    await merge(vault, RYE, RYE_AGAIN);
    if (when === "after") addLink();
    await vault.withdraw("march");
    await vault.withdraw("july");
    expect(vault.body(RYE)).toContain("[[Patience|slow]] to rise");
  },
);

it("takes back both halves when the pages came from one run", async () => {
  const vault = await twoPages();
  await merge(vault, RYE, TYRES);
  await vault.undo();
  expect(vault.notes()).toEqual([]);
});

describe("undo after a merge", () => {
  const [HUNGRY, WARM] = ["Acetone means hunger.", "Acetone means warmth."];
  const statements = (vault: TestVault) =>
    vault
      .body(TYRES)
      .match(/^Acetone.*/gm)
      ?.map((line) => line.replace(/\^\w+/g, ""))
      .sort();

  /** The tyres' page says one thing, and the starter's says `HUNGRY` until the last run revises that to `WARM`. */
  async function mergedAfterRevising(statement: string) {
    const vault = new TestVault();
    const draft = (conversation: unknown, operation: object) => {
      scriptDraft(mock.api, operation);
      return vault.import([conversation], { api: mock.api });
    };
    await draft(chat("march", "Rye starter", STARTER.slice(0, 1)), { markdown: HUNGRY });
    await draft(tyres(), { markdown: statement, section: "Smells" });
    await draft(march(), { op: "revise", block: "b1", markdown: WARM });
    await merge(vault, TYRES, RYE);
    return vault;
  }

  it.each([
    [HUNGRY, [`${HUNGRY}[][]`]],
    [WARM, [`${HUNGRY}[]`, `${WARM}[]`]],
  ])("brings back what the run revised, once, when the other page says: %s", async (statement, expected) => {
    const vault = await mergedAfterRevising(statement);
    await vault.undo();
    expect(statements(vault)).toEqual(expected);
    await vault.undo();
    expect(statements(vault)).toEqual([`${HUNGRY}[]`]);
    await vault.undo();
    expect(vault.notes()).toEqual([]);
  });

  it("takes out a conversation's share of a block that it had revised on its own page", async () => {
    const vault = await mergedAfterRevising(HUNGRY);
    await vault.withdraw("tyres");
    expect(statements(vault)).toEqual([`${WARM}[][]`]);
  });

  it("gives each conversation its statement back after a reprocessing", async () => {
    const vault = await mergedAfterRevising(HUNGRY);
    await vault.import([march()], { reprocess: true });
    await vault.undo();
    expect(statements(vault)).toEqual([`${HUNGRY}[]`, `${WARM}[][]`]);
  });
});

it("takes along what the user types into the other page while the vault is being read", async () => {
  const vault = await twoPages();
  vault.write("Diary.md", "Nothing today.");
  const store = Object.create(vault.store);
  let reads = 0;
  store.read = (path: string) => {
    if (path === "Diary.md") vault.edit(TYRES, (text) => `${text}\nThought ${++reads}.\n`);
    return vault.store.read(path);
  };
  await merge(vault, RYE, TYRES, store);
  expect(vault.read(RYE)).toContain(`Thought ${reads}.`);
});

it("says that a gist of the user's own stays behind, and nothing of one that an import wrote", async () => {
  const [vault, warnings] = [await twoPages(), [] as string[]];
  const edited = vault.copy();
  edited.edit(TYRES, (text) => text.replace(/^gist: .*/m, "gist: My bike."));
  for (const { store } of [vault, edited])
    await mergePages(await Wiki.open(store), RYE, TYRES, { ...CONTROLS, onWarning: (text) => warnings.push(text) });
  expect(warnings).toEqual([`Left in the trashed copy of ${TYRES}: its "gist" property.`]);
});

it("points links in wiki pages at the kept page, and leaves a pointer for the user's own notes", async () => {
  const vault = await withDuplicate();
  const links =
    "See [[Rye starter 2#Water|this]], not `[[Rye starter 2]]`.\n\n## Related\n\n- [[Rye starter 2|Rye starter 2]]\n";
  vault.editBody(TYRES, (text) => `${text}\n${links}`);
  const alone = vault.copy();
  expect(await merge(alone, RYE, RYE_AGAIN)).toMatchObject({ pointer: false, pages_changed: [TYRES] });
  expect(alone.read(TYRES)).toContain(
    "See [[Rye starter#Water|this]], not `[[Rye starter 2]]`.\n\n## Related\n\n- [[Rye starter|Rye starter]]\n",
  );

  vault.write("Diary.md", "Fed [it](InsightMesh/Rye%20starter%202.md).");
  expect(await merge(vault, RYE, RYE_AGAIN)).toMatchObject({ pointer: true });
  expect(vault.read("Diary.md")).toBe("Fed [it](InsightMesh/Rye%20starter%202.md).");
  expect(vault.read(RYE_AGAIN)).toBe("This note was merged into [[Rye starter|Rye starter]].\n");
  expect(await findings(vault)).toEqual([]);
});

it("merges twins of which only one has a contradiction, and can still take that back", async () => {
  const vault = new TestVault();
  await vault.import([march()], { api: mock.api });
  const plain = vault.read(RYE);
  scriptDraft(mock.api, { op: "dispute", block: "b1", markdown: "Acetone means that the starter is too warm." });
  await vault.import(
    [chat("june", "Rye starter", [["Why acetone in a rye starter?", "A rye starter is too warm."]], "2026-06-02")],
    { api: mock.api },
  );
  vault.write(TWIN, plain);
  const mirrored = vault.copy();
  for (const [one, kept, other] of [
    [vault, TWIN, RYE],
    [mirrored, RYE, TWIN],
  ] as const) {
    await merge(one, kept, other);
    expect(one.body(kept).match(/is hungry/g)).toHaveLength(1);
    expect(await findings(one)).toMatchObject([{ kind: "contradiction" }]);
    await one.undo();
    expect(one.body(kept)).not.toMatch(/too warm|^>/m);
    expect(one.body(kept)).toContain("is hungry");
  }
});

it("does not trash the kept twin when a crash makes it repeat its writes", async () => {
  const vault = await twoPages();
  vault.write(TWIN, vault.read(RYE));
  const store = Object.create(vault.store);
  store.remove = (path: string) =>
    path.endsWith("journal.json") ? Promise.reject(new Error("Power cut")) : vault.store.remove(path);
  await expect(merge(vault, RYE, TWIN, store)).rejects.toThrow("Power cut");
  await recover(await Wiki.open(vault.store), CONTROLS);
  expect(vault.pages()).toEqual([TYRES, RYE]);
});

it("refuses, and changes no note, when something would be lost", async () => {
  const vault = await withDuplicate();
  for (const path of [RYE, RYE_AGAIN]) vault.edit(path, (text) => `${text}\nMine.[^1]\n\n[^1]: From ${path}\n`);
  vault.edit(TYRES, (text) => text.replace("\nengine:", "\na: [\nengine:"));
  const before = vault.contents(vault.notes());
  await expect(merge(vault, RYE, RYE_AGAIN)).rejects.toThrow("different footnotes named [^1]");
  await expect(merge(vault, RYE, TYRES)).rejects.toThrow("YAML");
  await expect(merge(vault, RYE, RYE)).rejects.toThrow("two different pages");
  expect(vault.contents(vault.notes())).toEqual(before);
});

it("keeps the reasons and diffs of the merged page's checkpoints, and calls none of it an edit by hand", async () => {
  const vault = await twoPages();
  await merge(vault, RYE, TYRES);
  const wiki = await Wiki.open(vault.store);
  const { steps } = await timelineOf(wiki, await pageProvenance(wiki, findPage(wiki, RYE), vault.read(RYE)));
  const diffs = await Promise.all(steps.map(({ change }) => diffOf(change!)));
  expect(steps.map(({ kind }) => kind)).toEqual(["checkpoint", "checkpoint"]);
  const lines = diffs.flatMap((diff) => diff!.hunks).flatMap((hunk) => hunk.lines);
  expect(lines.filter((line) => line.startsWith("+Gravel tyres of 40 mm"))).toHaveLength(1);
});

it("leaves one critique on the kept page, which the next replaces", async () => {
  const vault = await twoPages();
  for (const path of [RYE, TYRES]) await vault.review("critique", path, mock.api);
  await merge(vault, RYE, TYRES);
  await vault.review("critique", RYE, mock.api);
  expect(vault.read(RYE).match(/Critique: |, Critic, /g)).toEqual(["Critique: ", ", Critic, "]);
  expect(vault.notes().filter((path) => path.includes("Critique"))).toHaveLength(1);
  expect(await findings(vault)).toEqual([]);
});
