import { beforeAll, describe, expect, it } from "vitest";
import { byKeyboard, NOTHING_LEFT, openHost, type Host } from "../support/browser";
import { chat, march, tyres } from "../support/chats";
import { TestVault } from "../support/vault";
import { useMockApi } from "../support/with-api";

const SOURCE = "InsightMesh/Sources/2026-03-14 Rye starter.md";
const mock = useMockApi();

let imported: TestVault;
beforeAll(async () => {
  imported = new TestVault();
  await imported.import([march(), tyres()]);
});

const withClaude = (vault: TestVault) =>
  openHost({
    vault: vault.folder,
    settings: { apiKeySecret: "key", baseUrl: mock.api.url },
    secrets: { key: "dummy-key-for-tests" },
  });
const opens = (host: Host, path: string) => expect.poll(() => host.activeFile()).toBe(path);

async function typeAndEnter({ page }: Host, text: string) {
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

describe("Search wiki", () => {
  it("shows snippets and opens a result, by keyboard and by mouse", async () => {
    const host = await openHost({ vault: imported.copy().folder });
    const { page } = host;
    const field = page.getByLabel("Search wiki");
    await host.command("Search wiki");
    await field.pressSequentially("acitone");
    await expect.poll(() => page.locator(".suggestion-highlight").allTextContents()).toEqual(["acetone", "acetone"]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await opens(host, SOURCE);

    await host.command("Search wiki");
    await field.fill("xylophone");
    await page.getByText("Nothing in the wiki matches.").waitFor();
    await field.fill("tubeless");
    await page.locator(".suggestion-item").first().click();
    await opens(host, "InsightMesh/Gravel tyres.md");

    await host.command("Search wiki");
    await field.waitFor();
    expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
    expect(await field.count()).toBe(0);
  });

  it("gives every result of a long list its snippet, and opens the last", async () => {
    const vault = new TestVault();
    const trees = "alder beech cedar elm fir hazel larch maple oak pine rowan spruce".split(" ");
    await vault.import(
      trees.map((tree) => chat(tree, `The ${tree}`, [[`Does ${tree} burn well?`, `Dry ${tree} makes good firewood.`]])),
    );
    const host = await openHost({ vault: vault.folder });
    await host.command("Search wiki");
    await host.page.getByLabel("Search wiki").fill("firewood");
    const rows = host.page.locator(".suggestion-item");
    await rows.nth(trees.length - 1).waitFor();
    await expect.poll(() => rows.filter({ hasNotText: "firewood." }).count()).toBe(0);
    const title = await rows.last().locator("span").first().textContent();
    await rows.last().click();
    await expect.poll(() => host.activeFile()).toContain(`/${title}.md`);
  });
});

describe("Ask a question", () => {
  it("clarifies, answers, follows up and saves each turn once, by keyboard alone", async () => {
    const vault = imported.copy();
    const host = await withClaude(vault);
    const { page } = host;
    const saved = page.getByText("Saved. 1 exchange processed");
    mock.api.script({ agent: "refine", json: { search_words: [], clarifying_questions: ["Of what?", "When?"] } });
    await host.command("Ask a question");
    await page.getByLabel("Question", { exact: true }).waitFor();
    await typeAndEnter(host, "Why did it smell?");
    await page.getByLabel("Of what?").waitFor();
    await typeAndEnter(host, "acetone");
    await page.keyboard.press("Enter");
    await page.getByText(/^\$0\.\d+ spent in all\.$/).waitFor();
    expect(mock.api.callsOf("answer")[0].material).toMatchObject({
      clarifications: [{ question: "Of what?", answer: "acetone" }],
    });
    await byKeyboard(page.getByRole("button", { name: "Save" }));
    await saved.waitFor();

    await typeAndEnter(host, "Can it live in the fridge?");
    await page.getByRole("button", { name: "Save" }).waitFor();
    expect(mock.api.callsOf("answer")[1].material).toMatchObject({
      dialogue: [{ answer: expect.stringContaining("hungry") }],
    });
    await byKeyboard(page.getByRole("button", { name: "Save" }));
    await saved.nth(1).waitFor();
    const notes = vault.notes().filter((path) => vault.read(path).includes('"provider":"ask"'));
    expect(notes.map((path) => vault.read(path).match(/\[!question\]/g)?.length)).toEqual([2]);

    await byKeyboard(
      page.getByRole("link", { name: /^Rye starter, 14 March 2026, exchange \d$/ }).last(),
      "Enter",
      "Shift+Tab",
    );
    await opens(host, SOURCE);
  });

  it("streams, cancels, and shows a wayward reply as marked text, by mouse", async () => {
    const host = await withClaude(imported.copy());
    const { page } = host;
    const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const wayward =
      'It was hungry.[^1]\n\n<img src="https://example.com/a.png"> ![b](https://example.com/b.png) Add gin.[^99]';
    mock.api.script(
      { agent: "refine", json: { search_words: [], clarifying_questions: ["Which starter?"] } },
      { agent: "answer", text: "Half of this answer arrives. ".repeat(40), fault: "stall" },
      { agent: "answer", text: wayward },
      { agent: "answer", fault: "stall" },
    );
    await host.command("Ask a question");
    await page.getByLabel("Question", { exact: true }).fill("Why the acetone smell?");
    await click("Ask");
    await click("Skip");
    await page.getByText("Half of this answer").waitFor();
    await click("Cancel");
    await page.getByText("Cancelled.").waitFor();

    await click("Ask");
    await click("Skip");
    await page.getByText("model's own knowledge").waitFor();
    expect(await page.locator(".insightmesh-ask img").count()).toBe(0);
    expect(await page.locator(".insightmesh-ask sup").allTextContents()).toEqual(["[1]"]);
    expect(host.blocked).toEqual([]);
    await page.getByRole("button", { name: "Save" }).waitFor();
    await page.getByLabel("Source 1").click();
    await opens(host, SOURCE);

    await host.command("Ask a question");
    await page.getByPlaceholder("Ask a follow-up").fill("And the fridge?");
    await click("Ask");
    await expect.poll(() => mock.api.callsOf("answer")).toHaveLength(3);
    expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
  });

  it("needs a key or the offline engine, which says when it has no answer", async () => {
    const host = await openHost({ vault: imported.copy().folder, mobile: true, settings: { engine: "offline" } });
    const { page } = host;
    const field = page.getByLabel("Question", { exact: true });
    const ask = async (question: string, expected: string) => {
      await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
      await field.fill(question);
      await field.press("Enter");
      await page.getByRole("button", { name: "Ask", exact: true }).waitFor();
      await page.locator(".insightmesh-ask").getByText(expected).waitFor();
    };
    await host.command("Ask a question");
    await ask("How deep is the Baltic?", "The wiki does not hold the answer.");
    await page.getByRole("button", { name: "New question" }).click();
    await ask("What pressure for my tyres?", "2.5 bar");
    await host.run((app) => Object.assign(app.plugins.plugins.insightmesh.settings, { engine: "claude" }));
    await ask("And tubeless?", "There is no API key yet.");
  });
});
