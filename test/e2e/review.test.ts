import { expect, it } from "vitest";
import { runBin, startBin } from "../support/bin";
import { exportFile, march, tyres } from "../support/chats";
import { REVIEW_CASES } from "../support/review-cases";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const mock = useMockApi();
const env = { ANTHROPIC_API_KEY: "dummy-key-for-tests" };
const on = (vault: TestVault) => ["--vault", vault.folder, "--base-url", mock.api.url];

async function imported() {
  const vault = new TestVault();
  await vault.import([march()]);
  const [path] = vault.pages();
  return { vault, path, before: vault.read(path) };
}

it.each(REVIEW_CASES)("$name", async ({ reviewer, scripts, says, fails, page }) => {
  const { vault, path, before } = await imported();
  mock.api.script(...scripts);
  const { code, stdout, stderr } = await runBin([reviewer, path, ...on(vault)], { env });
  expect(fails ? stderr : stdout).toMatch(says);
  expect(code).toBe(fails ? 1 : 0);
  expect(vault.read(path)).toEqual(page ? expect.stringMatching(page) : before);
  expect(vault.read(path)).not.toContain("invented");
  const runs = vault.files("InsightMesh/.logs/runs");
  expect(vault.json(runs.at(-1)!).cost_usd).toBeCloseTo(mock.api.costUsd, 5);
});

it("prints JSON, and leaves nothing broken", async () => {
  const { vault, path } = await imported();
  const research = (await runBin(["research", path, "--json", ...on(vault)], { env })).json();
  const critique = (await runBin(["critique", path, "--json", ...on(vault)], { env })).json();
  expect(research.findings[0]).toMatchObject({ label: "Confirmed", urls: [expect.stringMatching(/^https:/)] });
  expect(critique).toMatchObject({ page: path, changed: true, findings: { length: 2 } });
  expect((await runBin(["check", "--vault", vault.folder])).code).toBe(0);
});

it("stops at Ctrl-C with the page unchanged", async () => {
  const { vault, path, before } = await imported();
  const { child, done } = startBin(["research", path, ...on(vault)], { env });
  mock.api.script({ agent: "search", fault: "hang", before: () => child.kill("SIGINT") });
  expect(await done).toMatchObject({ code: 130, stderr: "Cancelled. The page is unchanged.\n" });
  expect(vault.read(path)).toBe(before);
});

it("says that reviews need Claude", async () => {
  const offline = ["--vault", new TestVault().folder, "--engine", "offline"];
  const commands = [
    ["critique", "Rye"],
    ["batch", exportFile([march()]), "--all", "--research"],
  ];
  for (const { code, stderr } of await Promise.all(commands.map((command) => runBin([...command, ...offline]))))
    expect([code, stderr]).toEqual([1, expect.stringContaining("needs Claude")]);
});

it("includes the reviews in an import's estimate", async () => {
  const vault = new TestVault();
  const args = [exportFile([march(), tyres()]), "--all", "--critique", "--research", "--json", ...on(vault)];
  const estimate = (await runBin(["estimate", ...args])).json();
  const log = (await runBin(["batch", ...args], { env })).json();
  expect(log.reviewed).toEqual({ critique: 2, research: 2 });
  expect(Math.abs(estimate.cost_usd / log.cost_usd - 1)).toBeLessThan(0.25);
});
