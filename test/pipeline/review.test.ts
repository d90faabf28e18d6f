import { describe, expect, it } from "vitest";
import { capAdvice } from "../../src/agents/claude/cap-advice";
import { estimateCost } from "../../src/agents/claude/estimate";
import type { Reviewer } from "../../src/agents/engine";
import { DEFAULT_MODELS } from "../../src/model/prices";
import { WikiSearch } from "../../src/wiki/search/search";
import { Wiki } from "../../src/wiki/wiki";
import { chat, june, longPairs, march, STARTER, STARTER_AGAIN, tyres } from "../support/chats";
import { searched, sentence, webPage } from "../support/mock-api/web";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const mock = useMockApi();
const MILL = webPage("https://mill.example.org/rye", "Rye at the mill");
const callouts = (text: string) => text.match(/^> \[!question\]- .*/gm) ?? [];

const reviewerOf = (vault: TestVault, path: string) => (reviewer: Reviewer, maxCostUsd?: number) =>
  vault.review(reviewer, path, mock.api, maxCostUsd);

async function imported() {
  const vault = new TestVault();
  await vault.import([march()]);
  const [path] = vault.pages();
  const review = reviewerOf(vault, path);
  return { vault, path, review, before: vault.read(path), sent: () => JSON.stringify(mock.api.calls) };
}

const finding = (block: number, note: string, kind = "assumption") => ({ kind, note, block });
const scriptCritic = (...findings: object[]) => mock.api.script({ agent: "critic", json: { findings } });

describe("a critique", () => {
  it("leaves the page's text and subject alone, and is replaced by the next and put back by undo", async () => {
    const { vault, path, review, before } = await imported();
    const [body, { gist, source, engine }] = [vault.body(path), vault.properties(path)];
    await review("critique");
    const first = vault.read(path);
    expect(vault.body(path).replace(/\n> \[!question\]-.*\n(>.*\n)+|.*, Critic, .*\n/g, "")).toBe(body);
    expect(vault.properties(path)).toMatchObject({ gist, source, engine });

    scriptCritic();
    await review("critique");
    expect(callouts(vault.read(path))).toEqual(["> [!question]- Critique: no findings"]);
    expect(vault.danglingCitations()).toEqual([]);
    await vault.undo();
    expect(vault.read(path)).toBe(first);
    await vault.undo();
    expect(vault.read(path)).toBe(before);
    expect(vault.notes().filter((note) => /Critique|Skipped/.test(note))).toEqual([]);
  });

  it("leaves the gist of a page that two chats made in one wave", async () => {
    const vault = new TestVault();
    const later = chat("later", "Starter", STARTER_AGAIN, "2026-06-02");
    await vault.import([chat("first", "Rye starter at home", STARTER), later], { api: mock.api });
    const [path] = vault.pages();
    const { gist, provenance } = vault.properties(path);
    await reviewerOf(vault, path)("critique");
    expect([provenance.conversations.length, vault.properties(path).gist]).toEqual([2, gist]);
  });

  it("comes back when it is asked for after the user deleted it", async () => {
    const { vault, path, review } = await imported();
    await review("critique");
    vault.editBody(path, (body) => body.replace(/^>.*\n/gm, ""));
    await review("critique");
    expect(callouts(vault.read(path))).toHaveLength(1);
  });

  it("keeps a finding as text, without an address from the model's memory", async () => {
    const { vault, path, review } = await imported();
    scriptCritic(finding(1, "See https://made-up.example/x\n\n# <img src=x> [[Diary]] <% run() %>"));
    await review("critique");
    expect(callouts(vault.read(path))).toEqual(["> [!question]- Critique: 1 finding"]);
    expect(vault.body(path)).not.toMatch(/made-up|[^\\]<img|\[\[Diary|<%|^# /m);
  });

  it("does not pass for a clean bill when no finding fits the page", async () => {
    const { vault, path, review, before } = await imported();
    scriptCritic(finding(99, "About a block that is not there."));
    await expect(review("critique")).rejects.toThrow(/None of the Critic's findings/);
    expect(vault.read(path)).toBe(before);
  });

  it("calls nothing unsupported whose sources it was not shown", async () => {
    const { vault, review, sent } = await imported();
    const note = vault.notes().find((path) => path.includes("Sources/"))!;
    vault.editBody(note, (body) => body.replace("needs more flour.", "needs more flour. My private remark."));
    scriptCritic(finding(1, "No source says so.", "unsupported"), finding(1, "Only in a warm kitchen."));
    expect((await review("critique")).findings.map(({ text }) => text)).toEqual(["Only in a warm kitchen."]);
    expect(sent()).not.toContain("private remark");
  });

  it("is shown to no later agent as a part of the page", async () => {
    const { vault, review, sent } = await imported();
    scriptCritic(finding(1, "Quibble."));
    await review("critique");
    await vault.import([june()], { api: mock.api });
    await review("research");
    await review("critique");
    expect(mock.api.callsOf("draft")[0].text).toContain("acetone");
    expect(sent()).not.toContain("Quibble");
  });

  it("is not found by a search, nor quoted by an answer", async () => {
    const { vault, review } = await imported();
    scriptCritic(finding(1, "Altitude is never considered."));
    await review("critique");
    const search = await WikiSearch.of(await Wiki.open(vault.store));
    expect(search.find(search.query([["altitude", 1]]), 5)).toEqual([]);
    const [page] = search.find(search.query([["rye starter", 1]]), 1);
    expect(JSON.stringify(await search.passages(page))).toMatch(/^(?!.*Altitude).*acetone/);
  });

  it("goes with a withdrawn conversation, whose words it quotes", async () => {
    const { vault, review } = await imported();
    await review("critique");
    expect((await vault.withdraw("march")).conversations).toHaveLength(1);
    const left = vault.files().filter((path) => !/\.git\/|\.trash\//.test(path));
    expect(left.filter((path) => vault.read(path).includes("acetone"))).toEqual([]);
  });
});

describe("research", () => {
  it("confirms, disputes and adds, each with a dated address, and is undone whole", async () => {
    const { vault, path, review, before } = await imported();
    const { findings, cost_usd } = await review("research");
    expect(findings.map(({ label }) => label)).toEqual(["Confirmed", "Disputed", "Added"]);
    expect(cost_usd).toBeCloseTo(mock.api.costUsd, 5);
    const page = vault.read(path);
    expect(page).toMatch(/more flour\.(.|\n)*\[!warning\] The web disagrees(.|\n)*## From the web\n\nTemperature/);
    expect(page.match(/^\[\^\w+\]: .*, Web search, \d+ \w+ \d{4}, <?https:\/\/\w+\.example\.org/gm)).toHaveLength(3);
    expect(vault.danglingCitations()).toEqual([]);
    await vault.undo();
    expect(vault.read(path)).toBe(before);
  });

  it("searches afresh, adds to one source note, and repeats nothing", async () => {
    const { vault, path, review } = await imported();
    const found = (...texts: string[]) => {
      const pages = texts.map((_text, place) => webPage(`${MILL.url}/${place}`, MILL.title));
      return {
        agent: "search",
        content: [...searched("rye", pages), ...texts.map((text, place) => sentence(text, pages[place]))],
      };
    };
    mock.api.script(found("Rye is a grass."), found("Rye is a grass.", "Rye is hardy."), found("Rye is a grass."));
    const added = [];
    for (let round = 0; round < 3; round++) added.push((await review("research")).findings.map(({ text }) => text));
    expect(added).toEqual([["Rye is a grass."], ["Rye is hardy."], []]);
    expect(vault.body(path).match(/Rye is .*/g)).toHaveLength(2);
    const notes = vault.notes().filter((note) => note.includes("Research on"));
    expect(notes.map((note) => vault.read(note).match(/\[!question\] Found/g)?.length)).toEqual([2]);
  });

  it("has its first turn's cost in its log while the second is under way", async () => {
    const { vault, path, review } = await imported();
    const log = () => vault.json(vault.files("InsightMesh/.logs/runs").at(-1));
    const { promise: held, resolve: release } = Promise.withResolvers<void>();
    mock.api.script(
      { agent: "search", content: searched("rye", [MILL]), stopReason: "pause_turn", searches: 1 },
      { agent: "search", before: () => held },
    );
    const reviewing = review("research");
    await expect.poll(log, { timeout: 20_000 }).toMatchObject({ status: "interrupted", source: path });
    expect(log().cost_usd).toBeCloseTo(mock.api.calls[0].costUsd, 5);
    release();
    const { run, cost_usd } = await reviewing;
    expect(log()).toMatchObject({ status: "completed", run, cost_usd });
  });

  it("gives up on a turn that never stops pausing, and keeps what it has", async () => {
    const { review } = await imported();
    const content = [...searched("rye", [MILL]), sentence("Rye is a grass.", MILL)];
    mock.api.script({ agent: "search", content, stopReason: "pause_turn", searches: 1, times: Infinity });
    const { changed, warnings } = await review("research");
    expect([mock.api.callsOf("search").length, changed]).toEqual([3, true]);
    expect(warnings.join()).toMatch(/incomplete/);
  });
});

it.each([
  ["research", 0.3, march()],
  ["critique", 0.01, march()],
  ["research", 0.3, chat("long", "Pottery", longPairs(60))],
  ["critique", 0.03, chat("long", "Pottery", longPairs(60))],
] as const)("%s under a cap of $%s names the cap that it needs, and runs under that", async (reviewer, cap, source) => {
  const vault = new TestVault();
  await vault.import([source]);
  const review = reviewerOf(vault, vault.pages()[0]);
  const refusal = await review(reviewer, cap).then(String, String);
  const needed = Number(/to at least \$(\d+\.\d\d)/.exec(refusal)?.[1]);
  await expect(review(reviewer, needed - 0.01)).rejects.toThrow(`at least $${needed.toFixed(2)}`);
  expect(mock.api.calls).toEqual([]);
  expect((await review(reviewer, needed)).changed).toBe(true);
});

it.each(["critique", "research"] as const)("%s sends nothing that the user wrote, and keeps it", async (reviewer) => {
  const { vault, path, review, sent } = await imported();
  vault.editBody(path, (body) => `My own thought.\n${body.replace("loose lid.", "loose lid. My own aside.")}`);
  await review(reviewer);
  expect(sent()).not.toContain("My own");
  expect(vault.body(path).match(/My own/g)).toHaveLength(2);
});

it("does not bring back a page that was deleted during its review", async () => {
  const { vault, path, review } = await imported();
  mock.api.script({ agent: "critic", before: () => vault.remove(path) });
  expect((await review("critique")).changed).toBe(false);
  expect(vault.pages()).toEqual([]);
});

describe("reviews in an import", () => {
  const both = { critique: true, research: true };

  it("cover only that run's pages, and go with one undo", async () => {
    const { vault, path, before } = await imported();
    const notes = vault.notes();
    const log = await vault.import([tyres()], { api: mock.api, ...both });
    expect(log.reviewed).toEqual({ critique: 1, research: 1 });
    expect(vault.read(log.pages_created[0])).toMatch(/Critique: 2 findings(.|\n)*Web search/);
    await vault.undo();
    expect([vault.notes(), vault.read(path)]).toEqual([notes, before]);
  });

  it.each(["researcher", "critic"])(
    "go on after a cancel at the %s's call, and pay for nothing twice",
    async (agent) => {
      const { api } = mock;
      const vault = new TestVault();
      const controller = new AbortController();
      api.script({ agent, fault: "hang", before: () => controller.abort() });
      const stopped = await vault.import([march()], { api, ...both, signal: controller.signal });
      const resumed = await vault.import([march()], { api, ...both });
      expect([stopped.status, resumed.status, resumed.run]).toEqual(["interrupted", "completed", stopped.run]);
      const paid = api.calls.filter(({ finished }) => finished).map((call) => call.agent);
      expect(paid.sort()).toEqual(["critic", "draft", "extract", "plan", "researcher", "search"]);
      await vault.undo();
      expect(vault.pages()).toEqual([]);
    },
  );

  it("are warned of a cap that leaves the research no room, and finish under the one that is named", async () => {
    const estimate = estimateCost([[{ tokens: 150, exchanges: 3 }]], {
      models: DEFAULT_MODELS,
      batchApi: false,
      ...both,
    });
    const maxCostUsd = Number(/may stop early.*A cap of \$(\d\.\d\d)/.exec(capAdvice(estimate, 0.4) ?? "")?.[1]);
    expect(capAdvice(estimate, maxCostUsd)).toBeNull();
    const log = await new TestVault().import([march()], { api: mock.api, ...both, maxCostUsd });
    expect(log).toMatchObject({ status: "completed", reviewed: { critique: 1, research: 1 } });
  });

  it("cost the same on top of a live import and a batched one", () => {
    const sizes = Array(8).fill([{ tokens: 600, exchanges: 3 }]);
    const options = { models: DEFAULT_MODELS, overlap: { pageTokens: 0, distinctShare: 0.5 } };
    const extra = (batchApi: boolean) =>
      estimateCost(sizes, { ...options, batchApi, ...both }).costUsd -
      estimateCost(sizes, { ...options, batchApi }).costUsd;
    expect(extra(false)).toBeCloseTo(extra(true), 6);
  });

  it("warn once when the organisation has no web search, and the rest goes on", async () => {
    mock.api.script({ agent: "search", fault: "searchDisabled", times: Infinity });
    const log = await new TestVault().import([march(), tyres()], { api: mock.api, ...both });
    expect(log).toMatchObject({ status: "completed", reviewed: { critique: 2, research: 0 } });
    expect(log.warnings).toEqual([expect.stringMatching(/and 1 other page\. Web search is switched off/)]);
  });
});
