// Pages as editors, formatters and sync tools leave them.
import { format } from "prettier";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { Wiki } from "../../src/wiki/wiki";
import { chat, june, march, STARTER } from "../support/chats";
import { findings, RYE, RYE_SOURCE } from "../support/check";
import { TestVault } from "../support/vault";

const MARKED_UP = chat("march", "Rye starter", [
  ...STARTER,
  [
    "Which flours suit a rye starter? I decided to use *whole* rye from __Mill__ & Co.",
    "A rye starter likes *whole* flour best.\n\n* Whole rye flour feeds a starter fast\n* White flour feeds a starter slowly" +
      "\n\n| Flour for the starter | Hours |\n|---|--:|\n| Rye | 4 |\n| White | 8 |",
  ],
]);

async function started() {
  const vault = new TestVault();
  await vault.import([MARKED_UP]);
  return vault;
}

const footnoteLabels = (text: string) => text.match(/^\[\^\w+\]:/gm) ?? [];

describe("a program that only writes notes differently", () => {
  const rewriteYaml = (text: string) =>
    text.replace(/(?<=^---\n)[^]*?(?=---\n)/, (yaml) =>
      stringify(parse(yaml), { defaultStringType: "QUOTE_SINGLE", defaultKeyType: "PLAIN" }),
    );

  it.each([
    ["CRLF and a byte order mark", (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["properties written anew", rewriteYaml],
    ["no final line break", (text: string) => text.trimEnd()],
  ])("leaves all to be undone: %s", async (_name, rewrite) => {
    const vault = await started();
    for (const path of [RYE, RYE_SOURCE]) vault.edit(path, rewrite);
    await vault.import([june()]);
    expect(await findings(vault)).toEqual([]);
    await vault.undo();
    await vault.undo();
    expect(vault.notes()).toEqual([]);
  });

  it("leaves the record true and all to be withdrawn: Prettier", async () => {
    const vault = await started();
    const record = async () => (await Wiki.open(vault.store)).record("march");
    const before = await record();
    for (const path of vault.notes()) vault.write(path, await format(vault.read(path), { parser: "markdown" }));
    expect(vault.read(RYE)).toMatch(/_whole_[^]*- White flour[^]*\| Rye {3,}/);
    expect(await record()).toEqual(before);
    await vault.withdraw("march");
    expect(vault.notes()).toEqual(["InsightMesh/Sources/Skipped.md"]);
  });

  it("leaves no dead footnote after a withdrawal: citations numbered afresh", async () => {
    const vault = await started();
    const labels = footnoteLabels(vault.read(RYE)).map((label) => label.slice(0, -1));
    vault.edit(RYE, (text) => text.replace(/\[\^\w+\]/g, (label) => `[^${labels.indexOf(label) + 1}]`));
    await vault.withdraw("march");
    expect(footnoteLabels(vault.read(RYE))).toEqual(["[^1]:", "[^2]:", "[^3]:", "[^4]:"]);
    expect(await findings(vault)).toEqual([]);
  });
});

describe("a line that the user types", () => {
  it.each([
    ["right above the footnotes", /\n\n(?=\[\^\w+\]:)/, "$&Mine.\n"],
    ["between two footnotes", /^\[\^\w+\]:.*\n/m, "$&Mine.\n"],
    ["at the very end", /$/, "Mine."],
  ])("%s is all that a withdrawal leaves, with the heading over it", async (_name, place, typed) => {
    const vault = await started();
    vault.editBody(RYE, (text) => text.replace(place, typed));
    await vault.import([june()]);
    const labels = footnoteLabels(vault.read(RYE));
    expect(labels).toEqual([...new Set(labels)]);
    for (const id of ["march", "june"]) await vault.withdraw(id);
    expect(vault.body(RYE)).toMatch(/^\s*(## .*\n\n)?Mine\.\s*$/);
  });

  it("as a part of the last footnote stays with it", async () => {
    const vault = await started();
    const footnote = `${vault.read(RYE).trimEnd().split("\n").at(-1)}\n    Mine.`;
    vault.edit(RYE, (text) => `${text}    Mine.\n`);
    await vault.import([june()]);
    expect(vault.read(RYE)).toContain(footnote);
  });

  it("right under a table's citation keeps the table", async () => {
    const vault = await started();
    vault.editBody(RYE, (text) => text.replace(/^↳.*\n/m, "$&Mine.\n"));
    await vault.undo();
    expect(vault.body(RYE)).toMatch(/\| White \| 8 \|\n\n↳\[\^\w+\]\nMine\./);
    expect(vault.danglingCitations()).toEqual([]);
  });
});

it("names all of a page's conversations again after its provenance was deleted", async () => {
  const vault = await started();
  vault.edit(RYE, (text) => text.replace(/^provenance:\n( .*\n)+/m, ""));
  await vault.import([june()]);
  expect(vault.properties(RYE).provenance).toMatchObject({ conversations: ["june", "march"], total_edits: 2 });
});

it("adds to a page and not to the user's copy of it in another folder", async () => {
  const vault = new TestVault();
  await vault.import([march()]);
  vault.write("Copy.md", vault.read(RYE));
  expect((await vault.import([june()])).pages_updated).toEqual([RYE]);
});
