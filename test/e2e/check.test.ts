import type { Locator } from "playwright-core";
import { describe, expect, it } from "vitest";
import { runBin } from "../support/bin";
import { byKeyboard, openHost } from "../support/browser";
import { findings, renameOutside, RYE, RYE_AGAIN, TYRES, withDuplicate } from "../support/check";

/** Has one likely duplicate, and two dead citations that can be fixed. */
async function ailing() {
  const vault = await withDuplicate();
  renameOutside(vault, "InsightMesh/Sources/2026-04-01 Gravel tyres.md", "InsightMesh/Sources/Bike chat.md");
  return vault;
}

describe("the bin", () => {
  it("exits with 1 while something is broken, and with 0 when only attention is asked for", async () => {
    const vault = await ailing();
    const run = (...flags: string[]) => runBin(["check", "--vault", vault.folder, ...flags]);
    const first = await run();
    expect(first).toMatchObject({ code: 1, stderr: "" });
    expect(first.stdout).toMatch(
      /^Dead citations\n {2}InsightMesh\/Gravel tyres\.md:\d+ \(broken\)\n.*Point it at "Bike chat"/,
    );

    const fixed = await run("--fix", "--json");
    expect(fixed.code).toBe(0);
    expect(fixed.json()).toMatchObject({ pages: 3, broken: 0, fixed: [{ path: TYRES }, { path: TYRES }] });
    expect(fixed.json().findings).toContainEqual(expect.objectContaining({ path: RYE_AGAIN, merge_with: RYE }));

    expect(await run("--merge", RYE)).toMatchObject({ code: 2, stderr: expect.stringContaining("two pages") });
    expect((await run("--merge", "rye starter", RYE_AGAIN, "--json")).json()).toMatchObject({
      kept: RYE,
      merged: RYE_AGAIN,
    });
    expect(await findings(vault)).toEqual([]);
  });
});

describe("the plugin", () => {
  it.each([
    ["mouse", (target: Locator) => target.click()],
    ["keyboard", byKeyboard],
  ])("checks without writing, fixes, merges and opens a page, by %s", async (_name, use) => {
    const vault = await ailing();
    vault.editBody(TYRES, (text) => `\nSee [[Nowhere]].\n${text}`);
    const host = await openHost({ vault: vault.folder });
    const { page } = host;
    const says = (text: string) => page.getByRole("status").filter({ hasText: text }).waitFor();
    const press = (name: string) => use(page.getByRole("button", { name, exact: true }));

    await host.command("Check wiki");
    await says("3 things are broken");
    expect(host.writes).toEqual([]);
    await press("Fix 2 findings");
    await says("Fixed 2 findings");
    await press("Merge…");
    await press('Keep "Rye starter"');
    await says("Checked 2 pages: 1 thing is broken");
    expect(vault.read(RYE)).toContain("Chlorinated water");
    expect(vault.has(RYE_AGAIN)).toBe(false);

    await use(page.getByRole("link", { name: "Gravel tyres" }).first());
    await page.locator(".insightmesh-check").waitFor({ state: "detached" });
    await page.locator(".is-flashing", { hasText: "See Nowhere" }).waitFor();
    expect(await host.activeFile()).toBe(TYRES);
  });
});
