import { basename } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { checkWiki, fixWiki } from "../../src/pipeline/check/check";
import { resumeImport } from "../../src/pipeline/import";
import { Queue } from "../../src/pipeline/queue";
import { Wiki } from "../../src/wiki/wiki";
import { chat, exportFile, tyres } from "../support/chats";
import { FaultyStore } from "../support/faulty-store";
import { CONTROLS, settingsFor, TestVault } from "../support/vault";

const OWED = "InsightMesh/.logs/owed-links.json";

const word = (seed: number) =>
  `${(seed * 7919).toString(21).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)])}ite`;

/** Three waves. Each chat has a subject of its own, and shares two terms with a chat in each of the other waves. */
const archive = () =>
  Array.from({ length: 140 }, (_, number) => {
    const subject = `${word(1000 + number)} ${word(2000 + number)} ${word(3000 + number)}`;
    const shared = `${word(100 + (number % 64))} and ${word(200 + (number % 64))}`;
    return chat(`c${number}`, subject, [
      [`How is ${subject} made with ${shared}?`, `The ${subject} is made with ${shared}, as all ${subject} is.`],
    ]);
  });

/** Each line of a related list, as the names of its two pages. */
const linksIn = (vault: TestVault) =>
  vault
    .pages()
    .flatMap((path) =>
      [...vault.read(path).matchAll(/^- \[\[([^|\]]+)/gm)].map(([, to]) => [basename(path, ".md"), to]),
    );

function oneWay(vault: TestVault) {
  const links = linksIn(vault);
  return links.filter(([from, to]) => !links.some((other) => other[0] === to && other[1] === from));
}

describe("the links of a large import", () => {
  let input: string;
  const [whole, cancelled] = [new TestVault(), new TestVault()];

  beforeAll(async () => {
    input = exportFile(archive());
    await whole.import(input);
    const controller = new AbortController();
    await cancelled.import(input, {
      signal: controller.signal,
      onProgress: () => cancelled.has(OWED) && controller.abort(),
    });
    expect(oneWay(cancelled).length).toBeGreaterThan(10);
  });

  it("go both ways in the end, with the page and its snapshot alike", () => {
    expect(linksIn(whole).length).toBeGreaterThan(100);
    expect(oneWay(whole)).toEqual([]);
    expect(whole.has(OWED)).toBe(false);
    expect(whole.git("log", "--format=%s")).toMatch(/^\[InsightMesh links\] \d+ pages linked back\n/);
    for (const path of whole.pages())
      expect(whole.read(`InsightMesh/.history/pages/${basename(path)}`)).toBe(whole.read(path));
  });

  it("come out the same after a cancel", async () => {
    const vault = cancelled.copy();
    await vault.import(input);
    expect(vault.timeless()).toEqual(whole.timeless());
  });

  it("can be resumed after a cancel that comes when all else is done", async () => {
    const vault = new TestVault();
    const controller = new AbortController();
    const store = new FaultyStore(vault.store);
    const { remove } = store;
    let queued = 140;
    store.remove = (path) => (path.includes("/chats/") && --queued === 0 && controller.abort(), remove(path));
    const log = await vault.import(input, { store, signal: controller.signal });
    expect(log).toMatchObject({ status: "interrupted", exchanges_processed: 140 });
    expect(oneWay(vault)).not.toEqual([]);

    const wiki = await Wiki.open(vault.store);
    await resumeImport(wiki, (await Queue.pending(wiki))[0], { ...CONTROLS, settings: settingsFor() });
    expect(vault.timeless()).toEqual(whole.timeless());
    expect(await Queue.pending(wiki)).toEqual([]);
  });

  it("are named by a check as owed, and not as orphans or damage, and added by a fix", async () => {
    const vault = cancelled.copy();
    const wiki = await Wiki.open(vault.store);
    const { broken, findings } = await checkWiki(wiki);
    expect(broken).toBe(0);
    expect(findings.filter(({ kind }) => kind === "orphan")).toMatchObject([
      { message: expect.stringMatching(/yet to link back from \d+ pages/), fixable: true },
    ]);
    expect((await fixWiki(wiki, CONTROLS)).broken).toBe(0);
    expect(oneWay(vault)).toEqual([]);
  });

  it.each([1, 2, 3])("come out the same after a kill at write %i of their list", async (at) => {
    const vault = new TestVault();
    const store = new FaultyStore(vault.store, { at, torn: true, only: /owed-links/ });
    await expect(vault.import(input, { store })).rejects.toThrow("Killed");
    await vault.import(input);
    expect(vault.timeless()).toEqual(whole.timeless());
  });

  it("are finished by any later change, around what the user has done since", async () => {
    const vault = cancelled.copy();
    const [[, edited], [, renamed], [deleted]] = oneWay(vault);
    vault.editBody(`InsightMesh/${edited}.md`, (body) => `\nMy own words.\n${body}`);
    vault.move(`InsightMesh/${renamed}.md`, "Elsewhere/Renamed.md");
    vault.remove(`InsightMesh/${deleted}.md`);
    await vault.import([tyres()]);
    expect(oneWay(vault)).toEqual([]);
    expect(linksIn(vault).flat()).toEqual(expect.arrayContaining([edited, "Renamed"]));
    expect(vault.read(`InsightMesh/${edited}.md`)).toContain("My own words.");
    expect(vault.has(OWED)).toBe(false);
  });

  it("are not added once another device has undone the import", async () => {
    const vault = cancelled.copy();
    const owed = vault.read(OWED);
    const [[from, to]] = oneWay(vault);
    for (const name of [from, to]) vault.editBody(`InsightMesh/${name}.md`, (body) => `\nMy own words.\n${body}`);
    vault.remove(OWED);
    await vault.undo();
    vault.write(OWED, owed);
    await vault.import([tyres()]);
    expect(vault.pages()).toHaveLength(3);
    expect(linksIn(vault)).toEqual([]);
  });
});
