import { expect, it } from "vitest";
import { runBin, startBin } from "../support/bin";
import { NOTHING_LEFT } from "../support/browser";
import { TestVault } from "../support/vault";
import {
  button,
  EXAMPLE,
  EXAMPLE_PATH,
  filesIn,
  KEY,
  openWithApi,
  pagesIn,
  reviewAll,
  sees,
  startAll,
} from "./plugin-driver";

const TWO = EXAMPLE.slice(1, 3);
const soon = <T>(read: () => T) => expect.poll(read, { timeout: 15_000 });
const HANG = { agent: "draft", fault: "hang", times: Infinity } as const;

it("cancels a call that never answers, and resumes without paying twice", async () => {
  const { api, host } = await openWithApi();
  api.script(HANG);
  await startAll(host, TWO);
  await soon(() => api.callsOf("draft").length).toBeGreaterThan(0);
  await host.page.keyboard.press("Escape");
  await host.command("Cancel import");
  await sees(host, "Cancelled. Finished work is kept.");
  api.clearScripts();
  await host.command("Resume import");
  await sees(host, "Import finished");
  expect(api.callsOf("plan")).toHaveLength(2);
});

it("offers a killed run at the next start, and finishes it without the file or a wait", async () => {
  const { api, host } = await openWithApi();
  const killed = host.atWrite(1, "torn", /^InsightMesh\/[^/]+\.md$/);
  await startAll(host, TWO);
  await killed;
  const paid = api.calls.length;
  await host.restart();
  // With the clock stopped, the dead run's lock never goes stale.
  await host.page.evaluate("{ const now = Date.now(); Date.now = () => now; }");
  await sees(host, "An import was interrupted. 2 conversations from conversations.json");
  await button(host, "Resume").click();
  await sees(host, "Import finished");
  expect(api.calls).toHaveLength(paid);
  expect(pagesIn(host.vault)).toHaveLength(2);
  expect(filesIn(host.vault).filter((path) => path.includes("/queue/"))).toEqual([]);
});

it("leaves nothing running when unloaded mid-run, and lets that run be discarded", async () => {
  const { api, host } = await openWithApi();
  api.script(HANG);
  await startAll(host, TWO);
  await soon(() => api.callsOf("draft").length).toBeGreaterThan(0);
  const { requests, listeners } = await host.unloadPlugin();
  expect(requests.filter((url) => url.startsWith(api.url))).toEqual([]);
  expect(await host.page.locator(".modal, .notice").count()).toBe(0);
  await soon(() => filesIn(host.vault).filter((path) => path.includes("/locks/"))).toEqual([]);
  expect(listeners).toEqual([]);
  expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);

  await host.loadPlugin();
  await button(host, "Discard").click();
  await soon(() => filesIn(host.vault).filter((path) => path.includes("/queue/"))).toEqual([]);
  await host.command("Resume import");
  await sees(host, "There is no unfinished import.");
});

it.each(["unloading", "a kill"])(
  "collects a batch after %s, sends it once, and logs all that was spent",
  async (end) => {
    const { api, host } = await openWithApi({ batchProgress: 0 });
    await reviewAll(host, TWO);
    await host.page.getByLabel("Batched").check();
    await button(host, "Import").click();
    await sees(host, "Waiting for a batch");
    if (end === "unloading") {
      await host.unloadPlugin();
      await soon(() => filesIn(host.vault).filter((path) => path.includes("/locks/"))).toEqual([]);
    }
    await host.restart();
    api.settings.batchProgress = 1;
    await button(host, "Resume").click();
    await sees(host, "Import finished");
    expect(api.requests.filter(({ method, path }) => method === "POST" && path.includes("/batches"))).toHaveLength(1);
    expect(api.callsOf("draft").map(({ batchId }) => batchId !== null)).toEqual([true, true]);
    expect(pagesIn(host.vault)).toHaveLength(2);
    const vault = new TestVault(host.vault);
    const [first, second] = vault.files("InsightMesh/.logs/runs").map((path) => vault.json(path));
    expect([first.status, second.status]).toEqual(["interrupted", "completed"]);
    expect(first.cost_usd + second.cost_usd).toBeCloseTo(api.costUsd, 5);
  },
);

it("has the drafts that were paid for in its log when it is killed before the last one", async () => {
  const { api, host } = await openWithApi();
  const vault = new TestVault(host.vault);
  const logs = () => vault.files("InsightMesh/.logs/runs").map((path) => vault.json(path));
  api.script({ ...HANG, times: 1 });
  await startAll(host, TWO);
  await soon(() => api.callsOf("draft").map(({ finished }) => finished)).toEqual([false, true]);
  const paid = api.calls.reduce((sum, { finished, costUsd }) => sum + (finished ? costUsd : 0), 0);
  await soon(() => logs()[0].cost_usd).toBeCloseTo(paid, 5);
  await host.restart();
  expect(logs()).toMatchObject([{ status: "interrupted", cost_usd: expect.closeTo(paid, 5) }]);
});

it("never lets the bin and the plugin work on one vault at once", async () => {
  const { api, host } = await openWithApi();
  const batch = ["batch", EXAMPLE_PATH, "--vault", host.vault, "--conversation", "0"];
  api.script(HANG);
  const bin = startBin([...batch, "--base-url", api.url], { env: { ANTHROPIC_API_KEY: KEY } });
  await soon(() => api.callsOf("draft")).toHaveLength(1);
  await startAll(host, TWO);
  await sees(host, "Another run is working on this vault");
  bin.child.kill("SIGINT");
  await bin.done;

  await button(host, "Try again").click();
  await sees(host, "Drafting pages");
  const { code, stderr } = await runBin([...batch, "--engine", "offline"]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("Another run is working on this vault")]);
  expect(pagesIn(host.vault)).toEqual([]);
});
