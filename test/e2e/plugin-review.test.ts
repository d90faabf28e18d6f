import { expect, it } from "vitest";
import { NOTHING_LEFT } from "../support/browser";
import { march } from "../support/chats";
import { REVIEW_CASES } from "../support/review-cases";
import { TestVault } from "../support/vault";
import { button, openOffline, openWithApi, reviewAll, sees } from "./plugin-driver";

const COMMANDS = { critique: "Critique this page", research: "Research this page" };

async function imported() {
  const vault = new TestVault();
  await vault.import([march()]);
  return { vault, path: vault.pages()[0] };
}

it("reviews the open page, whatever the search and the model do", async () => {
  const { vault, path } = await imported();
  const { api, host } = await openWithApi({}, { vault: vault.folder });
  await host.open(path);
  for (const { name, reviewer, scripts, says, page } of REVIEW_CASES) {
    const before = vault.read(path);
    api.script(...scripts);
    await host.command(COMMANDS[reviewer]);
    await host.page.locator(".notice").getByText(says).click();
    expect(vault.read(path), name).toEqual(page ? expect.stringMatching(page) : before);
    expect(vault.read(path), name).not.toContain("invented");
  }

  const finding = host.page.getByText("Only in a warm kitchen.");
  await sees(host, "Critique: 1 finding");
  expect(await finding.isVisible()).toBe(false);
  await host.page.getByText("Critique: 1 finding").click();
  await finding.waitFor();

  await host.command("Undo last import");
  await sees(host, "Undo the review?");
  await button(host, "Undo").click();
  await sees(host, /^Took back 1 block/);
  expect(vault.read(path)).not.toContain("Critique");

  api.script({ agent: "critic", fault: "hang" });
  await host.command(COMMANDS.critique);
  await button(host, "Cancel").click();
  await sees(host, /^Cancelled\./);
  expect(vault.read(path)).not.toContain("Critique");
});

it("leaves nothing running when unloaded in the middle of a review", async () => {
  const { vault, path } = await imported();
  const before = vault.read(path);
  const { api, host } = await openWithApi({}, { vault: vault.folder });
  api.script({ agent: "critic", fault: "hang" });
  await host.open(path);
  await host.command(COMMANDS.critique);
  await expect.poll(() => api.callsOf("critic"), { timeout: 15_000 }).toHaveLength(1);
  await host.unloadPlugin();
  await expect.poll(() => vault.files("InsightMesh/.logs/locks"), { timeout: 15_000 }).toEqual([]);
  expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
  expect([await host.page.locator(".notice").count(), vault.read(path)]).toEqual([0, before]);
});

it("says that a review needs a wiki page, and Claude", async () => {
  const { vault, path } = await imported();
  const host = await openOffline({ vault: vault.folder });
  await host.command(COMMANDS.critique);
  await sees(host, "Open a wiki page first.");
  await host.open(path);
  await host.command(COMMANDS.research);
  await sees(host, "The Researcher needs Claude");
});

it("prices and runs the reviews that are switched on for an import", async () => {
  const { host } = await openWithApi();
  await reviewAll(host, [march()]);
  const price = async () =>
    Number(
      (
        await host.page
          .getByText(/^About \$/)
          .first()
          .innerText()
      ).split("$")[1],
    );
  const plain = await price();
  await host.page.getByLabel("Critique the pages").click();
  await host.page.getByLabel("Research the pages").click();
  await expect.poll(price).toBeGreaterThan(plain + 0.05);
  await button(host, "Import").click();
  await sees(host, "1 page researched, 1 page critiqued");
});
