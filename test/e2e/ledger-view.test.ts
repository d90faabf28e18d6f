import { describe, expect, it } from "vitest";
import { decision, delta } from "../ledger/support";
import { runBin } from "../support/bin";
import { BREAD, breadVault, feedVault, HOSTILE, MARCH_NOTE } from "../support/bread-vault";
import { byKeyboard, NOTHING_LEFT, openHost } from "../support/browser";
import type { TestVault } from "../support/vault";

async function openLedger(vault: TestVault) {
  const host = await openHost({ vault: vault.folder });
  await host.command("Show ledger");
  const view = host.page.locator('[data-type="insightmesh-ledger"]');
  const lists = (...items: string[]) =>
    expect.poll(() => view.locator(".insightmesh-item-words").allInnerTexts()).toEqual(items);
  const item = (words: string) => view.locator(".insightmesh-item", { hasText: words });
  const statusOf = async (id: string) =>
    (await runBin(["explain", id, "--vault", vault.folder, "--json"])).json().item.status;
  return { host, view, lists, item, statusOf };
}

const TASK = `Look up [[Tins]] ${HOSTILE}`;
const ALL = ["Mill my own flour", "Spray the loaf with water", "Use a Dutch oven", TASK];

describe("the ledger view", () => {
  it("lists, filters, explains and marks items by mouse, and leaves nothing behind", async () => {
    const vault = await breadVault();
    const { host, view, lists, item, statusOf } = await openLedger(vault);
    await lists(...ALL);
    expect(await item("Spray").innerText()).toContain("Decision · 10 June 2026 · Crust");
    await view.getByLabel("Kind").selectOption("Decisions");
    await view.getByLabel("Search").fill("LOAF first");
    await lists("Use a Dutch oven");
    await view.getByLabel("Search").fill("");
    await view.getByLabel("Kind").selectOption("All kinds");

    await item("Look up").locator("summary").click();
    await item("Look up").getByText("How hot should the oven be?").waitFor();
    await view.getByRole("button", { name: "Mark done" }).click();
    await item("Look up").getByText("Marked by you: done").waitFor();
    expect(await statusOf("march:t-1")).toBe("resolved");
    await view.getByLabel("Search").fill(" ");
    await lists(...ALL.slice(0, 3));
    await view.getByLabel("Changed since").fill("2026-06-01");
    await lists("Spray the loaf with water", `${TASK} → done`);
    expect(await view.locator("img").count()).toBe(0);

    await item("Look up").getByRole("link", { name: "First loaf" }).click();
    await host.page.locator(".is-flashing", { hasText: "How hot" }).waitFor();
    expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
  });

  it("dismisses and reopens an item, and saves a memory only when asked, by keyboard alone", async () => {
    const vault = await breadVault();
    vault.write("InsightMesh/Memory/use-a-dutch-oven.md", "Mine.");
    const { host, view, item, statusOf } = await openLedger(vault);
    await byKeyboard(item("Spray").locator("summary"));
    await byKeyboard(view.getByRole("button", { name: "Dismiss" }));
    await view.getByRole("button", { name: "Reopen" }).waitFor();
    expect(await statusOf("june:d-1")).toBe("superseded");
    await byKeyboard(view.getByRole("button", { name: "Reopen" }));
    await view.getByRole("button", { name: "Dismiss" }).waitFor();
    expect(await statusOf("june:d-1")).toBe("active");

    await host.command("Show ledger");
    await byKeyboard(view.getByRole("button", { name: "Memory suggestions" }));
    const modal = host.page.locator(".modal");
    await byKeyboard(modal.getByRole("button", { name: "Save “Use a Dutch oven”" }));
    await modal.getByText("exists already").waitFor();
    expect(vault.contents(vault.files("InsightMesh/Memory"))).toEqual({
      "InsightMesh/Memory/use-a-dutch-oven.md": "Mine.",
    });
    await byKeyboard(modal.getByRole("button", { name: "Save “Look up" }));
    await modal.getByText("Saved as").waitFor();
    const [saved] = vault.files("InsightMesh/Memory");
    expect(vault.properties(saved).type).toBe("project");
    expect(vault.read(saved)).not.toMatch(/<%|(?<!\\)<img|(?<!\\)\[\[/);
  });

  it("shows a long list in parts, and copies a working set within its budget", async () => {
    const vault = await breadVault();
    const tasks = Array.from({ length: 110 }, (_, n) =>
      delta("task_opened", { id: `t-${n}`, summary: `Weigh the flour for loaf number ${n}` }),
    );
    await feedVault(vault, "run-3", {
      ...{ id: "many", title: "Chores", deltas: [...tasks, decision("d-1", "Buy scales")] },
      exchanges: [{ page: "Scales", question: "Scales?", answer: "Digital ones." }],
    });
    const { host, view } = await openLedger(vault);
    await view.getByRole("button", { name: "Show more (91)" }).click();
    expect(await view.locator(".insightmesh-item").count()).toBe(115);
    await host.command("Copy working set");
    await host.page.getByText("Open a wiki page or a source note first").waitFor();

    const copied = async (note: string, title: string) => {
      await host.open(note);
      await host.command("Copy working set");
      await host.page.getByText(`Copied the working set of “${title}”`).waitFor();
      return host.page.evaluate(() => navigator.clipboard.readText());
    };
    const page = await copied(BREAD, "Bread");
    expect(page).toMatch(
      /^# Bread\nWhat is known of Bread.\n\n## Decisions\n- \[d-1\] Spray the loaf with water — 2026-06-10/,
    );
    expect(page).not.toContain("Mill my own flour");
    const chat = await copied(MARCH_NOTE, "First loaf");
    expect([chat.includes("Mill my own flour"), chat.includes("Spray")]).toEqual([true, false]);
    const long = await copied("Scales", "Scales");
    expect(long).toMatch(/Buy scales[^]*number \d+ — 2026-03-10$/);
    expect(long.length).toSatisfy((length) => length > 3900 && length <= 4000);
  });
});
