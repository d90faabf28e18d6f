import MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { chat, STARTER } from "../support/chats";
import { startMockApi, type MockApi } from "../support/mock-api";
import { REPOSITORY } from "../support/scratch";
import { TestVault } from "../support/vault";

const INPUT = join(REPOSITORY, "test/fixtures/awkward/conversations.json");
const CONVERSATIONS: { uuid: string; name: string }[] = JSON.parse(readFileSync(INPUT, "utf8"));
const JOURNAL = "Journal/2026-01-01.md";
const renderer = new MarkdownIt({ html: true }).use(footnotes);

describe.each(["offline", "claude", "a model that repeats the chat"])("awkward conversations, with %s", (engine) => {
  const vault = new TestVault();
  let api: MockApi | undefined;
  const written = () => vault.notes().filter((path) => path !== JOURNAL);
  const sourceOf = (start: string) => written().find((path) => vault.properties(path).conversation?.startsWith(start))!;
  const pagesOf = (start: string) =>
    vault
      .pages()
      .filter((path) => vault.properties(path).provenance.conversations.some((id: string) => id.startsWith(start)));
  const html = (path: string) => renderer.render(vault.body(path).replace(/%%insightmesh.*%%/g, ""));
  /** As a reader sees it. */
  const shown = (path: string) =>
    renderer.utils.unescapeAll(
      html(path)
        .replace(/<[^>]+>/g, "")
        .replaceAll("\\", "\\\\"),
    );
  /** The Markdown that Obsidian would interpret: without code, formulas and escaped signs. */
  const active = (path: string) =>
    vault
      .body(path)
      .replace(/^[> ]*(`{3,})[^]*?^[> ]*\1$|<(pre|code|samp)>.*?<\/\2>|\\.|`[^`\n]*`|%%insightmesh.*%%|&#?\w+;/gm, " ");

  beforeAll(async () => {
    if (engine !== "offline") api = await startMockApi({ parrot: engine !== "claude" });
    vault.write(JOURNAL, "My day.");
    expect((await vault.import(INPUT, { api })).status).toBe("completed");
  });
  afterAll(() => api?.close());

  it("writes only inside the wiki folder, under names that are legal and distinct on every system", () => {
    expect(vault.files().filter((path) => !path.startsWith("InsightMesh/"))).toEqual([JOURNAL]);
    expect(vault.read(JOURNAL)).toBe("My day.");
    for (const path of written()) {
      expect(path).toMatch(/^InsightMesh\/(Sources\/)?[^\\/:*?"<>|#^[\]+'.][^\\/:*?"<>|#^[\]+']*\.md$/);
      expect(basename(path)).not.toMatch(/^con\.|[. ]\.md$/i);
      expect(Buffer.byteLength(basename(path))).toBeLessThan(255);
    }
    expect(new Set(written().map((path) => basename(path).normalize("NFC").toLowerCase())).size).toBe(written().length);
  });

  it("gives each a source note with its exact title and a page whose citations resolve", () => {
    for (const { uuid, name } of CONVERSATIONS) {
      expect(Object.keys(vault.properties(sourceOf(uuid)))).toEqual([
        "title",
        "date",
        "tags",
        "insightmesh_id",
        "conversation",
      ]);
      expect(vault.properties(sourceOf(uuid)).title).toBe(name);
      expect(pagesOf(uuid), name).not.toEqual([]);
    }
    expect(vault.danglingCitations()).toEqual([]);
    expect(vault.read("InsightMesh/Index.md").match(/^- \[\[/gm)).toHaveLength(vault.pages().length);
  });

  it("lets nothing run, load, hide text, or become a tag or a link", () => {
    const names = new Set(written().map((path) => basename(path, ".md")));
    for (const path of written()) {
      expect(vault.read(path), path).not.toContain("<%");
      expect(html(path), path).not.toMatch(/<(script|iframe|img|style|!--)|language-dataview|<code>\$?=/);
      expect(active(path), path).not.toMatch(/(^|\s)#[a-z]|%%|!\[|::/i);
      for (const [, target] of active(path).matchAll(/\[\[([^\]|#]+)/g)) expect(names, path).toContain(target);
    }
  });

  it("shows marks, commands and formulas as they were typed", () => {
    expect(shown(sourceOf("1689"))).toMatch(/List<Invoice> around, wrapped in #region[^]*Option<T>/);
    expect(shown(sourceOf("9b6b"))).toContain("%%ask about delivery%% and paid for.[^1]");
    expect(shown(sourceOf("7b52"))).toContain('<%* tR += "TEMPLATER" + "-RAN" %>');
    expect(shown(sourceOf("b831"))).toContain('<script>document.title = "HTML" + "-RAN"</script>');
    expect(html(sourceOf("2056"))).toMatch(/inside the outer fence\.\s*<\/code><\/pre>\s*<p>This line is outside/);
    expect(vault.read(sourceOf("264b"))).toMatch(/\\\$12,000[^]*\$P\$[^]*\n\$\$\nM = P[^]*`\\\(x\\\)`/);
  });

  it("keeps secrets out of every request, file and commit", () => {
    const everything = [...Object.values(vault.contents()), vault.git("log", "-p"), JSON.stringify(api?.calls ?? [])];
    expect(everything.filter((text) => text.includes("FAKE"))).toEqual([]);
  });

  it("keeps namesakes apart, and each page in its chat's language", () => {
    expect(new Set(["d7ca", "e2ac", "5982"].flatMap(pagesOf)).size).toBe(
      ["d7ca", "e2ac", "5982"].flatMap(pagesOf).length,
    );
    expect(vault.body(pagesOf("d7ca")[0])).toContain("se prépare");
    expect(vault.body(pagesOf("26b6")[0])).toContain("乌龙茶");
    expect(vault.body(pagesOf("9b68")[0])).toContain("1:1.5");
  });

  it("finds the same notes on a second import, and owns every block well enough to undo it all", async () => {
    expect((await vault.import(INPUT, { api })).exchanges_processed).toBe(0);
    await vault.undo();
    expect(vault.contents(written())).toEqual({});
  });
});

it.each(["../../outside", "..", ".git", "a\\..\\..\\b", "x".repeat(400)])(
  "stays inside the wiki folder for the id and title %s",
  async (name) => {
    const outer = new TestVault();
    outer.write("vault/Note.md", "Mine.");
    const vault = new TestVault(join(outer.folder, "vault"));
    const { pages_created, warnings } = await vault.import([chat(name, name, STARTER)]);
    expect({ pages: pages_created.length, warnings }).toEqual({ pages: 1, warnings: [] });
    expect(outer.files().filter((path) => !path.startsWith("vault/InsightMesh/"))).toEqual(["vault/Note.md"]);
    vault.git("fsck", "--strict");
  },
);
