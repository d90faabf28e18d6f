import * as fc from "fast-check";
import { expect, it } from "vitest";
import { hashOf } from "../../src/wiki/page/blocks";
import { PageText } from "../../src/wiki/page/page-text";

const LINES = [
  "",
  "",
  "",
  "text",
  "## Feeding",
  "## Related",
  "- item",
  "- [[Link]]",
  "1. step",
  "  indented",
  "> quote",
  "```\ncode\n\n```",
  "| a |\n|---|",
  "[^1]: mine",
  "$$\nx\n$$",
  "---",
  "↳[^abcdefg]",
];
const pages = fc
  .tuple(fc.array(fc.constantFrom(...LINES), { maxLength: 14 }), fc.constantFrom("\n", "\r\n"))
  .map(([lines, lineBreak]) => ["---", "a: 1", "---", ...lines].join("\n").replaceAll("\n", lineBreak));
const statements = fc.constantFrom(
  "A new fact.",
  "- one\n- two",
  "1. first\n2. second",
  "```js\nlet a;\n\nlet b;\n```",
  "| x |\n|---|\n| 1 |",
  "> Said.",
  "$$\ny\n$$",
  "- a\n  ```\n  b\n  ```",
);

it("gives back every byte of a page that no edit touches", async () => {
  await fc.assert(fc.property(pages, (text) => new PageText(text).toString() === text));
});

it("finds an added block again whatever stands around it, and leaves the other blocks as they were", async () => {
  await fc.assert(
    fc.property(pages, statements, fc.constantFrom("", "Feeding", "Storage"), (original, text, section) => {
      const page = new PageText(original);
      fc.pre(!page.endsOpen);
      const others = page.blocks.map(({ raw }) => raw);
      page.apply({ op: "add", text, anchors: ["k3f9abc"], section });
      const reread = new PageText(page.toString());
      expect(reread.find(hashOf(text))?.anchors).toEqual(["k3f9abc"]);
      reread.apply({ op: "remove", hash: hashOf(text) });
      for (const raw of others) expect(reread.toString()).toContain(raw);
      expect(reread.toString()).not.toContain("k3f9abc");
    }),
    { numRuns: 1000 },
  );
});

it("knows a block again after Obsidian has rewritten its links", () => {
  expect(hashOf("Ask [[People/Mara|Mara]] first.")).toBe(hashOf("Ask [[Mara Q|Mara]] first."));
  expect(hashOf("Ask [[Mara]] first.")).not.toBe(hashOf("Ask Mara first."));
});
