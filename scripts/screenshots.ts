// Makes the README's pictures from examples/, in the test host, with the offline engine.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { PageScreenshotOptions } from "playwright-core";
import { type Host, openHost } from "../test/support/browser";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";

const EXPORT = join(REPOSITORY, "examples/conversations.json");
const PAGE = "Baking sourdough in a Dutch oven";
const FOLLOW_UP = "Sourdough crust in a Dutch oven";

const press = ({ page }: Host, name: string | RegExp) => page.getByRole("button", { name, exact: true }).click();
const row = ({ page }: Host, title: string) => page.getByRole("listbox").getByRole("option", { name: title });

async function pick(host: Host, titles: string[]) {
  await host.command("Import conversations");
  await host.page.locator("input[multiple]").setInputFiles(EXPORT);
  for (const title of titles) await row(host, title).locator(".insightmesh-row-box").click();
}

async function finishImport(host: Host) {
  for (const name of [/^Continue with/, "Import", "Done"]) await press(host, name);
}

async function save({ page }: Host, name: string, options: PageScreenshotOptions = {}) {
  await page.mouse.move(0, 0);
  await page.evaluate("document.activeElement.blur()");
  await page.screenshot({ path: join(REPOSITORY, "docs/images", name), animations: "disabled", ...options });
}

async function picker(host: Host) {
  await pick(host, ["Restic backup is slow", "Scheduling jobs with systemd timers", FOLLOW_UP]);
  await host.page.getByRole("region", { name: "Preview" }).waitFor();
  const { x, y, width, height } = (await host.page.locator(".modal").boundingBox())!;
  const clip = { x: x - 16, y: y - 16, width: width + 32, height: height + 32 };
  await save(host, "picker.png", { clip, style: ".app-container { visibility: hidden }" });
}

async function pageAndPane(host: Host) {
  const { page } = host;
  await page.setViewportSize({ width: 1200, height: 800 });
  await host.open(PAGE);
  await host.command("Show provenance");
  await host.run(({ workspace }) => (workspace.leftSplit.collapse(), workspace.rightSplit.setSize(500)));
  const pane = page.locator('[data-type="insightmesh-provenance"]');
  const note = page.locator(".markdown-preview-view");
  const opening = note.locator("p").first();
  await opening.click();
  await pane.locator("blockquote").first().waitFor();
  for (const name of ["Sources", "Changes"]) await pane.locator("summary", { hasText: name }).first().click();
  await pane.locator(".insightmesh-diff").waitFor();
  await pane.locator(".view-content").evaluate((el) => el.scrollTo(0, 0));
  await opening.evaluate((el) => {
    el.style.scrollMarginTop = "16px";
    el.scrollIntoView();
  });
  await save(host, "page-and-pane.png");
}

async function main() {
  const vault = join(scratchFolder(), "Notes");
  mkdirSync(vault);
  const viewport = { width: 1100, height: 700 };
  const host = await openHost({ vault, viewport, scale: 1.3, offline: true, settings: { engine: "offline" } });
  try {
    await pick(host, [PAGE, "Backing up photos with restic", "Reviving a sourdough starter"]);
    await finishImport(host);
    await picker(host);
    await finishImport(host);
    await pageAndPane(host);
  } finally {
    await host.close();
  }
}

void main();
