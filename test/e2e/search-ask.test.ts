import { beforeAll, describe, expect, it, vi } from "vitest";
import { runBin, startBin } from "../support/bin";
import { march, tyres } from "../support/chats";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const QUESTION = "Why did my starter smell of acetone?";
const SOURCE = "InsightMesh/Sources/2026-03-14 Rye starter.md";
const env = { ANTHROPIC_API_KEY: "dummy-key-for-tests" };
const mock = useMockApi();

let imported: TestVault;
beforeAll(async () => {
  imported = new TestVault();
  await imported.import([march(), tyres()]);
});

const offline = (question: string, ...flags: string[]) =>
  runBin(["ask", question, "--vault", imported.folder, "--engine", "offline", ...flags]);
const askArgs = (vault: TestVault, question: string) => [
  "ask",
  question,
  "--vault",
  vault.folder,
  "--base-url",
  mock.api.url,
];
const ask = (vault: TestVault, question: string, ...flags: string[]) =>
  runBin([...askArgs(vault, question), ...flags], { env });

describe("search", () => {
  it("lists paths, titles and scores, best first", async () => {
    const hits = (await runBin(["search", "hungry", "startr", "--vault", imported.folder, "--json"])).json();
    expect(hits[0]).toEqual({ path: "InsightMesh/Rye starter.md", title: "Rye starter", score: expect.any(Number) });
    expect(hits[0].score).toBeGreaterThan(hits[1].score);
  });

  it("says when nothing is found, and writes nothing in a vault without a wiki", async () => {
    const empty = new TestVault();
    expect(await runBin(["search", "rye", "--vault", empty.folder, "--json"])).toMatchObject({
      code: 0,
      stdout: "[]\n",
    });
    expect(empty.files()).toEqual([]);
    const none = await runBin(["search", "xylophone", "--vault", imported.folder]);
    expect(none).toMatchObject({ code: 0, stdout: "", stderr: "Nothing found.\n" });
  });
});

describe("ask", () => {
  it("answers offline with passages that lead to their exchange and page", async () => {
    const { answer, citations, clarifying_questions } = (await offline(QUESTION, "--json")).json();
    expect(answer).toContain("is hungry and needs more flour.[1]");
    expect(citations[0]).toMatchObject({ path: SOURCE, conversation_id: "march" });
    expect(imported.read(SOURCE)).toContain(`acetone?\n\n^${citations[0].anchor}`);
    expect(citations.at(-1).path).toBe("InsightMesh/Rye starter.md");
    expect(clarifying_questions).toEqual([]);
  });

  it("says when the wiki does not hold the answer, and has nothing to save then", async () => {
    const { code, stdout, stderr } = await offline("What is the average depth of the Baltic?", "--save");
    expect([code, stdout.trim(), stderr.trim()]).toEqual([
      0,
      "The wiki does not hold the answer.",
      "There is no answer to save.",
    ]);
  });

  it("searches for the Refiner's words, reports its questions and answers all the same", async () => {
    const clarifying_questions = ["Which?", "When?", "Where?", "Why?"];
    mock.api.script({ agent: "refine", json: { search_words: ["tubeless"], clarifying_questions } });
    const result = (await ask(imported.copy(), "Schlauchlos fahren?", "--json")).json();
    expect(result.clarifying_questions).toEqual(["Which?", "When?", "Where?"]);
    expect(result.citations[0].conversation_id).toBe("tyres");
    expect(result.cost_usd).toBeCloseTo(mock.api.costUsd, 8);
    expect(mock.api.callsOf("answer")[0].text).toContain('"from":"ledger"');
  });

  it("drops a citation of something that was never given", async () => {
    mock.api.script({ agent: "answer", text: "It was hungry.[^1] Add gin, see https://made.up/gin.[^99]" });
    const { answer, citations } = (await ask(imported.copy(), QUESTION, "--json")).json();
    expect(answer).toMatch(/hungry\.\[1\] Add gin, see[ .]*\(model's own knowledge\)$/);
    expect(citations.map(({ path }: { path: string }) => path)).toEqual([SOURCE, "InsightMesh/Rye starter.md"]);
  });

  it("sends no note of the user's and no credential, pays once, and forgets with a withdrawal", async () => {
    const vault = imported.copy();
    const secret = `sk-ant-api03-${"Zx9".repeat(30)}`;
    vault.write("Diary.md", "My starter smelled of acetone on our anniversary.");
    await ask(vault, `${QUESTION} ${secret}`);
    await ask(vault, `${QUESTION} ${secret}`);
    expect(mock.api.calls.map(({ agent }) => agent)).toEqual(["refine", "answer"]);
    expect(JSON.stringify(mock.api.calls)).not.toMatch(/anniversary|Diary|Zx9Zx9/);
    await vault.withdraw("march");
    expect(vault.files("InsightMesh/.logs/replies")).toEqual([]);
  });

  it("saves the dialogue as a conversation that can be undone", async () => {
    const vault = imported.copy();
    const { saved, cost_usd } = (await ask(vault, QUESTION, "--save", "--json")).json();
    expect(saved).toMatchObject({ status: "completed", exchanges_processed: 1 });
    expect(cost_usd).toBeCloseTo(mock.api.costUsd, 5);
    const note = vault.notes().find((path) => path.includes("Sources") && path.includes("Why did"))!;
    expect(vault.read(note)).toContain("Asked in this vault");
    expect(vault.danglingCitations()).toEqual([]);
    await vault.undo();
    expect(vault.notes()).toEqual(imported.notes());
  });

  it("saves no caveat into a page, and goes on citing the original chat", async () => {
    const vault = imported.copy();
    const args = ["ask", "Why does my rye levain smell of acetone?", "--vault", vault.folder, "--engine", "offline"];
    expect((await runBin([...args, "--save"])).stdout).toContain('never mentions "levain"');
    expect(JSON.stringify(vault.contents(vault.notes()))).not.toContain("never mentions");
    expect((await runBin([...args, "--json"])).json().citations[0].path).toBe(SOURCE);
  });

  it.each(["Does gravel smell of acetone?", "Are tubeless tyres hungry in the fridge?", QUESTION])(
    "keeps the offline answer to %j in its source note, and copies it to no page",
    async (question) => {
      const vault = imported.copy();
      const run = (...args: string[]) => runBin([...args, "--vault", vault.folder, "--json"]);
      const wording = () => vault.pages().map((path) => vault.body(path).replace(/\n\[\^.*|\[\^\w+\]/g, ""));
      const before = wording();
      const { answer, saved } = (await run("ask", question, "--engine", "offline", "--save")).json();
      expect(wording()).toEqual(before);
      for (const text of [question, ...answer.match(/^.*(?=\[\d\]$)/gm)])
        expect(vault.read(saved.note)).toContain(text);
      expect((await run("search", question)).json()).toContainEqual(expect.objectContaining({ path: saved.note }));
      expect((await run("check")).code).toBe(0);
      await vault.undo();
      expect(vault.notes()).toEqual(imported.notes());
    },
  );

  it("keeps an answer in which Claude finds nothing for a page", async () => {
    const vault = imported.copy();
    mock.api.script({ agent: "plan", json: { topics: [], skipped: [1] } });
    const { stderr } = await ask(vault, QUESTION, "--save");
    expect(vault.read(/Saved in (.*\.md)\./.exec(stderr)![1])).toContain("hungry");
  });

  it("spends nothing past the cap or without a key", async () => {
    const capped = await ask(imported.copy(), QUESTION, "--max-cost", "0");
    expect(capped).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("spending cap") });
    expect((await runBin(askArgs(imported, QUESTION))).stderr).toContain("--engine offline");
    expect(mock.api.calls).toEqual([]);
  });

  it("ends on Ctrl-C", async () => {
    mock.api.script({ agent: "answer", fault: "stall" });
    const { child, done } = startBin(askArgs(imported.copy(), QUESTION), { env });
    await vi.waitUntil(() => mock.api.callsOf("answer").length > 0, 20_000);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ code: 130, stdout: "" });
  });
});
