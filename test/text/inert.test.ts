import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import footnote from "markdown-it-footnote";
import { describe, expect, it } from "vitest";
import { inertLine, inertMarkdown, linkLabel, plainText, urlsIn } from "../../src/text/inert";
import { blockSpans } from "../../src/text/markdown";

/** A parser that shares no code with ours. */
const renderer = new MarkdownIt({ html: true, linkify: true }).use(footnote);
renderer.validateLink = () => true;
const tokensOf = (markdown: string) =>
  renderer.parse(markdown, {}).flatMap((token) => [token, ...(token.children ?? [])]);

/** The text outside code, as a tool that reads line by line sees it. */
function proseOf(markdown: string) {
  let open = "";
  const lines = markdown.split("\n").filter((line) => {
    const [, fence = "", info = ""] = /^[\s>]*(?:[-*+] |\d+\. )?(`{3,}(?!.*`)|~{3,})\s*(\S*)/.exec(line) ?? [];
    const wasOpen = open;
    open = !open ? fence : fence.startsWith(open) && !info ? "" : open;
    return !wasOpen && !open;
  });
  expect(open).toBe("");
  return lines
    .join("\n")
    .replace(/(?<!\\)(`+)([^\n]+?)\1/g, " ")
    .replace(/\\[^\w\s]/g, "…");
}

function expectInert(inert: string) {
  expect(inert).not.toMatch(/<%|^\s|^---\n|[^\P{Cc}\n\t]/u);
  expect(proseOf(inert)).not.toMatch(/\[\[|\[\^|%%|<(script|img)|(^|\s)#[a-z]|\s\^id$|^[\s>]*- \[[ x]\]/m);
  for (const token of tokensOf(inert)) {
    expect(token.type).not.toMatch(/image|footnote/);
    if (token.type.startsWith("html")) expect(token.content.replace(/<\/?(pre|code|samp|br)>/g, "")).not.toContain("<");
    if (token.type === "link_open") expect(token.attrGet("href")).toMatch(/^(https?:|mailto:|\/\/)/i);
    if (token.type === "fence") expect(token.info).not.toMatch(/^\s*(dataview|query)/);
    if (/fence|code/.test(token.type)) expect(token.content).not.toMatch(/^\s*(\$=|=\s*\S)/);
  }
  expect(inertMarkdown(inert)).toBe(inert);
  const followed = `${inert}\n\nNext`;
  expect(blockSpans(followed).at(-1)).toEqual({ type: "Paragraph", start: inert.length + 2, end: followed.length });
  expect(renderer.render(followed)).toMatch(/<p>Next<\/p>\n$/);
}

const PIECES = [
  ..."\n\n\n\n    \t`\\[]()<>$#%^!|*_~-=:&\r\0",
  ...[
    "\n\n",
    "\n> ",
    "\n- ",
    "\n1. ",
    "\n  ",
    "\n    ",
    "\n```",
    "\n~~~",
    "``",
    "\n$$\n",
    "\n---\n",
    "\n|-|-|\n",
    "- [ ] ",
  ],
  ...["word", "x", "5", "dataview", "markdown", "<%", "<script>", "<img src=x>", "<!--", "<pre>", "<code>", "</code>"],
  ...["[[a]]", "[^1]", "[a]: b", "](", "![a](", "https://example.com/a", "www.example.com", "obsidian://x", "[a](b)"],
  ...[
    "\\(",
    "\\)",
    "\\[",
    "\\]",
    "$$",
    "$=",
    " #tag",
    " ^id",
    "%%",
    "a:: b",
    "&lt;",
    "[!note]",
    "[a](https://example.com)",
  ],
];
const awkwardText = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 25, size: "max" })
  .map((pieces) => pieces.join(""));
const numRuns = Number(process.env.RUNS ?? 1500);

describe("inertMarkdown", () => {
  it.each([
    "Some *emphasis*, **bold**, ~~gone~~, snake_case, C#, room #12, list[0], a < b, x^2, 5% and R&D for $5.",
    "## Heading\n\n1. One\n   - Two\n\n     ```python\n     a = [[1]] # <b> %%\n     ```\n\n> [!tip] Title\n> Body",
    "| A | B |\n|---|---|\n| `a \\| b` | one<br>two |",
    "See [the docs](https://example.com/a_(b)#c) or https://example.com/a_b?c=1, then `\\(x\\)`.",
    "Then $x^2$ is the $n$th.\n\n$$\na\n=\nb\n$$",
    "````markdown\n```dataviewjs\nx\n```\n````",
  ])("leaves harmless Markdown as it is: %j", (markdown) => expect(inertMarkdown(markdown)).toBe(markdown));

  it.each([
    ["List<T> and #region", "List&lt;T> and \\#region"],
    ["[[a]] ![[b]] [^1] ^[c] %%d%% e:: f ^id", "\\[\\[a]] !\\[\\[b]] \\[^1] \\^\\[c] %\\%d%\\% e:\\: f \\^id"],
    ["[a](../b.md) [c](obsidian://d)", "\\[a](../b.md) \\[c](obsidian\\://d)"],
    ["![a](https://example.com/b.png) c", "!\\[a](https://example.com/b.png) c"],
    ["- [ ] Buy flour", "- \\[ ] Buy flour"],
    ["`<% a %>`", "<code>&lt;% a %></code>"],
    ["`=SUM(A1)`", "<samp>=SUM(A1)</samp>"],
    ["1. ```js\n   <% a\n    b\n   ```", "1. <pre><code>&lt;% a&#10; b</code></pre>"],
    ["```dataview\nLIST", "```text dataview\nLIST\n```"],
    ["> ```js\n> a", "> ```js\n> a\n> ```"],
    ["    a\n      b", "```\na\n  b\n```"],
    ["  - a\r\n  - b\r\n", "- a\n- b"],
    ["```md\n```sh\nls\n```\n```\ncd <folder>", "````md\n```sh\nls\n```\n````\ncd &lt;folder>"],
    ["---\ntags: [a]\n---\nText", "```yaml\n---\ntags: [a]\n---\n```\nText"],
    ["\\( r \\) is $5, not $6", "$r$ is \\$5, not \\$6"],
    ["$HOME/$USER and 5$/10$", "\\$HOME/\\$USER and 5\\$/10\\$"],
    ["So: \\[ a<b \\] Then", "So:\n\n$$\na< b\n$$\n\nThen"],
    ["- So\n  \\[\n  a\n  - b\n  \\]", "- So\n  $$\n  a\n  -b\n  $$"],
    ["See https://example.com/a", "See <https://example.com/a>"],
  ])("rewrites %j", (markdown, inert) => expect(inertMarkdown(markdown)).toBe(inert));

  it("drops the addresses that are refused, and keeps their labels and those in code", () => {
    const source = "Read https://example.com/a. Or `curl www.example.com/b`";
    const allowUrl = (url: string) => urlsIn(source).includes(url);
    const draft =
      "[A](https://example.com/a), [C](https://example.com/c) https://example.com/d and www.example.com/b too";
    expect(inertMarkdown(draft, { allowUrl })).toBe("[A](https://example.com/a), C and www.example.com/b too");
    expect(inertMarkdown("`https://example.com/c`", { allowUrl })).toBe("`https://example.com/c`");
    expect(inertMarkdown("<https://example.com/c>", { allowUrl })).toBe("");
  });

  it("makes every awkward message inert, with each word still there", () => {
    const chats = JSON.parse(readFileSync(`${__dirname}/../fixtures/awkward/conversations.json`, "utf8"));
    for (const { text } of chats.flatMap((chat) => chat.chat_messages)) {
      const inert = inertMarkdown(text);
      expectInert(inert);
      const shown = renderer.utils.unescapeAll(renderer.render(inert));
      for (const word of text.replace(/^`{3}.*/gm, "").match(/\p{L}+/gu)) expect(shown).toContain(word);
    }
  });

  it("makes any mix of marks inert", async () => {
    await fc.assert(
      fc.property(awkwardText, (text) => expectInert(inertMarkdown(text))),
      { numRuns },
    );
  });

  it("lets a citation follow a final paragraph", async () => {
    const property = fc.property(awkwardText, (text) => {
      const inert = inertMarkdown(text);
      fc.pre(blockSpans(inert).at(-1)?.type === "Paragraph");
      expect(renderer.render(`${inert}[^k3f9abc]\n\n[^k3f9abc]: Source`)).toContain('class="footnote-ref"');
    });
    await fc.assert(property, { numRuns });
  });

  it("shows code with a Templater tag exactly as it was", async () => {
    const property = fc.property(fc.string(), (tail) => {
      const code = `<% a %>\n\n  ${tail}.`;
      expect(plainText(inertMarkdown(`~~~~~~~~~~~~\n${code}\n~~~~~~~~~~~~`))).toBe(code);
    });
    await fc.assert(property);
  });

  it.each(["> ", "- ", "[", "*a ", "]", "`a``", "\\(", "$a ", "<!--", "[a](", "http://a(", " ", "\\[\n"])(
    "gets through a long run of %j",
    (piece) => expect(plainText(inertMarkdown(`${piece.repeat(30_000)}end`))).toContain("end"),
  );
});

describe("plain text", () => {
  it("becomes one inert line that reads the same", async () => {
    const property = fc.property(awkwardText, (text) => {
      const line = inertLine(text);
      expect(line).not.toContain("\n");
      expectInert(inertMarkdown(line));
      expect(proseOf(line)).not.toMatch(/<%|\[\[|\[\^|%%|<(script|img)/);
      fc.pre(!/www\.|https:/.test(text));
      expect(plainText(line)).toBe(text.replaceAll("\0", "").replace(/\s+/g, " ").trim());
    });
    await fc.assert(property, { numRuns });
  });

  it("becomes a label that cannot leave its link", async () => {
    expect(linkLabel("C# vs. F#: [a|b]\n<% c %>")).toBe("C# vs. F#: (a¦b) ‹% c %›");
    await fc.assert(fc.property(awkwardText, (text) => !/[[\]|<`\\\n]|%%|^$/.test(linkLabel(text))));
  });

  it("is what a reader sees of Markdown", () => {
    const page =
      "## A &amp; *B*\n\n> Use `a*b*`, \\#c\n> and [[D|**d**]].[^k3f9]\n\n- [E](https://example.com) costs \\$5";
    expect(plainText(page)).toBe("A & B\nUse a*b*, #c\nand **d**.\nE costs $5");
  });
});
