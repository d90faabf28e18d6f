import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { chatgpt, jsonFile, zipFile } from "../exports/builders";
import { byKeyboard } from "../support/browser";
import {
  button,
  choose,
  EXAMPLE,
  filesIn,
  importAll,
  KEY,
  openOffline,
  openWithApi,
  pagesIn,
  reviewAll,
  sees,
  startAll,
  upload,
} from "./plugin-driver";

const NEW_USER = { secrets: {}, settings: { apiKeySecret: "" } };

it("leads a new user from a zip through the key to a page and its provenance, and writes the key into no file", async () => {
  const { api, host } = await openWithApi({}, NEW_USER);
  const { page } = host;
  await host.command("Import conversations");
  await sees(host, "Where to get your export");
  await choose(host, await zipFile("export.zip", [jsonFile(EXAMPLE)]));
  await page.getByLabel("Select all that match").check();
  await button(host, "Continue with 7").click();

  await sees(host, "subscription does not include an API key");
  await page.getByLabel("API key").fill("sk-ant-wrong");
  await button(host, "Test and save").click();
  await sees(host, "The API key was refused");
  await page.getByLabel("API key").fill(` ${KEY} `);
  await button(host, "Test and save").click();

  await page.getByRole("radio", { name: /Batched About \$/ }).waitFor();
  await sees(host, "sent to Anthropic");
  expect(api.calls).toEqual([]);
  await button(host, "Import").click();
  await sees(host, "20 exchanges processed");
  await page.locator(".modal").getByRole("link").first().click();
  await expect.poll(() => host.activeFile()).toBe(pagesIn(host.vault)[0]);

  await host.command("Show provenance");
  const pane = page.locator('[data-type="insightmesh-provenance"]');
  await pane.getByRole("link", { name: "Original chat" }).first().waitFor();
  await pane.locator("summary", { hasText: "Changes" }).first().click();
  await pane.locator(".d2h-ins:visible").first().waitFor();
  for (const path of filesIn(host.vault)) expect(readFileSync(join(host.vault, path), "utf8")).not.toContain(KEY);
});

it("imports offline and undoes it by keyboard alone", async () => {
  const { api, host } = await openWithApi({}, NEW_USER);
  const { keyboard } = host.page;
  await host.command("Import conversations");
  const chooser = host.page.waitForEvent("filechooser");
  await byKeyboard(button(host, "Choose files"));
  await (await chooser).setFiles(await upload(jsonFile(EXAMPLE)));
  await sees(host, /^7 conversations$/);
  await keyboard.type("reviving");
  for (const key of ["ArrowDown", "Space", "Enter"]) await keyboard.press(key);
  await byKeyboard(button(host, "Use the offline engine"));
  await sees(host, "It is free");
  await keyboard.press("Enter");
  await sees(host, "Import finished");
  const [first = ""] = pagesIn(host.vault);
  await byKeyboard(host.page.getByRole("link", { name: first.slice("InsightMesh/".length, -".md".length) }));
  await expect.poll(() => host.activeFile()).toBe(first);

  await host.command("Undo last import");
  await byKeyboard(button(host, "Undo"));
  await sees(host, "Took back");
  expect(pagesIn(host.vault)).toEqual([]);
  expect(api.requests).toEqual([]);
});

it("works for an organisation that refuses requests from web pages", async () => {
  const { host } = await openWithApi({ cors: "refused" });
  await importAll(host, EXAMPLE.slice(0, 2));
  expect(pagesIn(host.vault)).not.toEqual([]);
});

it("spends nothing over the cap, and offers smaller runs", async () => {
  const { api, host } = await openWithApi({}, { settings: { maxCostUsd: 0.2 } });
  const chats = Array.from({ length: 80 }, (_, day) => chatgpt(`${day}`, ["Why?", "Long. ".repeat(500)]));
  await reviewAll(host, chats);
  await sees(host, "over your spending cap of $0.20");
  expect(await button(host, "Import").isDisabled()).toBe(true);
  await button(host, /^The newest that fit/).waitFor();
  await button(host, "Try ten first").click();
  await sees(host, "10 conversations with 10 exchanges");
  expect(await button(host, "Import").isEnabled()).toBe(true);
  expect(api.requests).toEqual([]);
});

it("says when the cap leaves no room for one batch", async () => {
  const { host } = await openWithApi({}, { settings: { maxCostUsd: 0.1 } });
  const warning = host.page.getByText("several batches");
  await reviewAll(host);
  await host.page.getByLabel("Batched").check();
  await warning.waitFor();
  await host.page.getByLabel("Live").check();
  await warning.waitFor({ state: "detached" });
});

it("keeps typing that Obsidian has not saved yet, when a page is updated and when it is undone", async () => {
  const { api, host } = await openWithApi();
  await importAll(host, EXAMPLE.slice(2, 3));
  const [path = ""] = pagesIn(host.vault);
  const saved = () => readFileSync(join(host.vault, path), "utf8");
  await host.open(path, "source");
  const type = (text: string) =>
    host.run(({ workspace }, _, text) => {
      const { editor } = workspace.getMostRecentLeaf()!.view;
      editor.replaceRange(text, editor.offsetToPos(editor.getValue().length));
    }, text);
  api.script({ agent: "critic", before: () => type("\nTyped meanwhile.\n") });
  await host.command("Critique this page");
  await sees(host, /^Critique of/);
  expect(saved()).toMatch(/^(?=[^]*Typed meanwhile)(?=[^]*Critique: )/);
  await host.command("Undo last import");
  await button(host, "Undo").click();
  await host.page.getByText("Took back").click();

  await type("\nTyped last.\n");
  await host.command("Undo last import");
  await button(host, "Undo").waitFor();
  expect(saved()).toContain("Typed last.");
  await button(host, "Undo").click();
  await sees(host, "Took back");
  expect(saved()).toMatch(/Typed meanwhile[^]*Typed last/);
});

it("names a conversation that failed, and retries it", async () => {
  const { api, host } = await openWithApi();
  api.script({ agent: "plan", when: ({ text }) => text.includes("restic"), stopReason: "refusal", times: Infinity });
  await startAll(host, EXAMPLE.slice(1, 3));
  await sees(host, "Import finished with failures");
  await sees(host, "Backing up photos with restic: ");
  api.clearScripts();
  await button(host, "Retry failed").click();
  await sees(host, /^Import finished$/);
  expect(filesIn(host.vault).filter((path) => path.includes("/Sources/"))).toHaveLength(2);
});

it("goes on when the modal is closed on a phone, with a way back", async () => {
  const { api, host } = await openWithApi({}, { mobile: true });
  const { promise: held, resolve: release } = Promise.withResolvers<void>();
  api.script({ agent: "plan", before: () => held });
  await startAll(host, EXAMPLE.slice(0, 1));
  await button(host, "Run in background").click();
  await button(host, "Show progress").click();
  await sees(host, "Finding topics");
  await sees(host, "0 of 1 conversation");
  await button(host, "Run in background").click();
  await expect.poll(() => api.callsOf("plan")).toHaveLength(1);
  release();
  await button(host, "Show result").click();
  await sees(host, "New pages");
});

it("shows what a withdrawal changes, and keeps the user's text", async () => {
  const host = await openOffline();
  await importAll(host, EXAMPLE.slice(1, 3));
  const [path = ""] = pagesIn(host.vault);
  await host.run(
    (app, _, path) => app.vault.process(app.vault.getFileByPath(path)!, (text) => `${text}\nMine.\n`),
    path,
  );
  await host.open(path);
  await host.command("Withdraw this conversation");
  await host.page
    .locator(".suggestion-item")
    .getByText(/restic|starter/)
    .click();
  await sees(host, "Pages that change (1)");
  const before = host.writes.length;
  await button(host, "Cancel").click();
  expect(host.writes).toHaveLength(before);

  const sources = () => filesIn(host.vault).filter((one) => /^InsightMesh\/Sources\/\d/.test(one));
  for (const source of sources()) {
    await host.open(source);
    await host.command("Withdraw this conversation");
    await button(host, "Withdraw").click();
    await host.page.getByText("Took back").click();
  }
  expect(sources()).toEqual([]);
  expect(pagesIn(host.vault)).toEqual([path]);
  expect(readFileSync(join(host.vault, path), "utf8")).toContain("Mine.");
});
