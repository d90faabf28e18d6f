import { describe, expect, it } from "vitest";
import { BREAD, breadVault, feedVault, HOSTILE, MARCH_NOTE, pythonVault } from "../support/bread-vault";
import { byKeyboard, NOTHING_LEFT, openHost, type HostOptions } from "../support/browser";
import { REPOSITORY } from "../support/scratch";
import { TestVault } from "../support/vault";

async function openPane(vault: TestVault, note: string, options?: HostOptions) {
  const host = await openHost({ vault: vault.folder, ...options });
  await host.open(note);
  await host.command("Show provenance");
  const pane = host.page.locator('[data-type="insightmesh-provenance"]');
  const says = (words: string | RegExp, part = pane) => expect.poll(() => part.innerText()).toMatch(words);
  const activeFile = () => host.activeFile();
  return { host, pane, says, activeFile, block: pane.locator("[aria-live]"), diff: pane.locator(".insightmesh-diff") };
}

describe("the provenance pane", () => {
  it("opens on the paragraph that was tapped before", async () => {
    const host = await openHost({ vault: (await breadVault()).folder, mobile: true });
    await host.open(BREAD);
    await host.page.locator(".markdown-preview-view").getByText("Cool it for an hour").tap();
    await host.command("Show provenance");
    await expect
      .poll(() => host.page.locator(".insightmesh-block").allInnerTexts())
      .toEqual([expect.stringContaining("Cool it for an hour")]);
  });

  it("opens on the paragraph that was clicked in another window", async () => {
    const host = await openHost({ vault: (await breadVault()).folder });
    await host.open(BREAD);
    const note = await host.page.locator(".markdown-preview-view").elementHandle();
    // The host has no pop-outs, so the note goes into a frame, which has its own document and classes too.
    await note!.evaluate((el) => {
      const [home, frame] = [el.parentElement!, document.body.appendChild(document.createElement("iframe"))];
      frame.contentDocument!.body.append(el);
      [...el.querySelectorAll("p")].find((one) => one.textContent.includes("Cool it for an hour"))!.click();
      home.append(el);
      frame.remove();
    });
    await host.command("Show provenance");
    await expect
      .poll(() => host.page.locator(".insightmesh-block").allInnerTexts())
      .toEqual([expect.stringContaining("Cool it for an hour")]);
  });

  it("answers a mouse, keeps chat text as text, writes nothing and leaves nothing behind", async () => {
    const vault = await breadVault();
    vault.edit(BREAD, (text) => `${text}\n\`${HOSTILE}\`\n`);
    const before = vault.contents();
    const { host, pane, says, block, diff, activeFile } = await openPane(vault, BREAD);
    await says(/From 2 conversations\s+5 blocks: 3 cited, 2 written by you/);
    await says(/You edited[^]*Updated\s+medium confidence[^]*It belongs on Bread[^]*You edited[^]*Created/);
    await says(/Ledger\s+3\s+Spray the loaf/);

    const note = host.page.locator(".markdown-preview-view");
    await note.getByText("My oven runs cold").click();
    await says("Written by you", block);
    await note.getByText("Cool it for an hour").click();
    await says(/Written by cp-001 of “First loaf”[^]*ChatGPT · 14 March 2026/, block);
    await says(`You: What is ${HOSTILE}`, block);

    await pane.getByText("Details").first().click();
    await says(/same title · shared tags: home\s+Model\s+claude-sonnet-5-6\s+Cost\s+\$0\.25/);
    await pane.getByText("Compare versions").click();
    await says(/^[^]*\+\s*`<img src=/, diff);
    await pane.getByLabel("From").selectOption({ index: 0 });
    await says("My oven runs cold", diff.locator("td.d2h-ins").filter({ hasText: "oven" }));
    expect(await pane.locator("img, script").count()).toBe(0);
    expect(await pane.locator(".view-content").evaluate((el) => el.scrollWidth - el.clientWidth)).toBe(0);

    await pane.getByRole("link", { name: "Original chat" }).first().click();
    expect(await host.openedLinks()).toEqual(["https://chatgpt.com/c/march"]);
    await block.getByRole("link", { name: "First loaf" }).click();
    await says(/3 of 3 exchanges imported[^]*Pages it fed\s+2\s+Bread\s+2 blocks\s+Flour/);
    expect(await activeFile()).toBe(MARCH_NOTE);
    await pane.getByRole("link", { name: "Flour" }).click();
    await says(/From 1 conversation[^]*Mill my own flour/);

    expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
    expect([host.writes, host.blocked]).toEqual([[], []]);
    expect(vault.contents()).toEqual(before);
  });

  it("shows every changed line whole, whatever it looks like to a reader of patches", async () => {
    const vault = await breadVault();
    const lines = ["Proof it\rovernight", "++ b/other", "@@ -1 +1 @@", "Rest\rBinary files a and b differ", "The end"];
    vault.edit(BREAD, (text) => `${text}${lines.join("\n")}\n`);
    const { pane, diff } = await openPane(vault, BREAD);
    await pane.getByText("Compare versions").click();
    await expect
      .poll(() => diff.locator(".d2h-ins .d2h-code-line-ctn").allTextContents())
      .toEqual(lines.flatMap((line) => line.split("\r")));
  });

  it("works by keyboard alone, and follows the cursor and unsaved typing", async () => {
    const { host, pane, says, block, diff, activeFile } = await openPane(await breadVault(), BREAD);
    await byKeyboard(pane.getByRole("button", { name: "Next block" }));
    await says(/How hot should the oven be\?\s+Reply: Bake at 220/, block);
    await byKeyboard(pane.locator("summary", { hasText: "Changes" }).first());
    await says("Steam makes the crust crisp", diff);
    await byKeyboard(pane.locator("summary", { hasText: "Compare versions" }));
    await says("These versions read the same");
    await byKeyboard(pane.getByLabel("From"), "ArrowUp");
    await expect.poll(() => diff.count()).toBe(2);

    await host.open(BREAD, "source");
    await host.run(({ workspace }) => {
      const { editor } = workspace.activeEditor;
      editor.focus();
      editor.setCursor(editor.offsetToPos(editor.getValue().indexOf("Cool it")));
    });
    await says("Cool it for an hour", block);
    for (const key of ["ArrowDown", "ArrowDown"]) await host.page.keyboard.press(key);
    await says("Why is my crust soft?", block);
    await host.page.keyboard.type("Hot ");
    await says(/Edited by you[^]*Why is my crust soft/, block);
    await says(/1 block changed/);

    await host.command("Show provenance");
    await byKeyboard(block.getByRole("link", { name: "Crust" }));
    await expect.poll(activeFile).toContain("Crust.md");
  });

  it("keeps up with the vault, and says what is going on", async () => {
    const vault = (await breadVault()).synced();
    await feedVault(vault, "run-3", {
      ...{ id: "_web-1", title: "Bread on the web", provider: "web" },
      exchanges: [{ page: "Bread", question: "Baking times", answer: "Most loaves take 40 minutes." }],
    });
    vault.remove("InsightMesh/.history");
    const tea = pythonVault().read("InsightMesh/Tea a guide.md");
    vault.write("InsightMesh/Tea a guide.md", tea);
    vault.write("InsightMesh/Broken.md", tea.replace("tags:", "tags: [{"));
    const { host, pane, says } = await openPane(vault, BREAD, { mobile: true });
    await says(/From 2 conversations and 1 web search[^]*No history on this device[^]*Updated[^]*Created/);
    await says("Bread on the web", pane.locator(".is-web"));

    await host.run(({ vault }, _api, path) => vault.rename(vault.getFileByPath(path), "Loaves.md"), BREAD);
    await says("Renamed from “Bread”");
    for (const [note, words] of Object.entries({ "Tea a guide": "Python program", Broken: "not valid YAML" })) {
      await host.open(note);
      await host.command("Show provenance");
      await says(words);
    }
  });

  it("shows recent runs for any other note, and which were undone", async () => {
    const vault = new TestVault();
    const examples = `${REPOSITORY}/examples/conversations.json`;
    await vault.import(examples);
    await vault.undo();
    const [page] = (await vault.import(examples)).pages_created;
    vault.write("Diary.md", "Mine.");
    const { host, pane, says, activeFile } = await openPane(vault, "Diary");
    const runs = pane.locator(".insightmesh-step");
    await says(/Undone/, runs.last());
    expect(await runs.first().innerText()).toMatch(/^[^\n]+\nconversations\.json · \d+ conversations · offline/);
    await runs.first().getByText("created").click();
    await runs.first().getByRole("link").first().click();
    await expect.poll(activeFile).toBe(page);
    await says("This block");

    await host.restart();
    await says("This block");
  });
});
