import { expect, it } from "vitest";
import { blockSpans } from "../../src/text/markdown";

it("finds each block of a note by offset, whatever its line ends", () => {
  const blocks = ["## A", "One\r\ntwo", "$$\r\na\r\n\r\nb\r\n$$", "- a\r\n\r\n  b", "[^k3f9]: Source"];
  const note = blocks.join("\r\n\r\n");
  const spans = blockSpans(note);
  expect(spans.map(({ start, end }) => note.slice(start, end))).toEqual(blocks);
  expect(spans.map(({ type }) => type)).toEqual([
    "ATXHeading2",
    "Paragraph",
    "MathBlock",
    "BulletList",
    "FootnoteDefinition",
  ]);
});

it.each(["- ", "> ", "> a\n", "a] "])("finds what follows a long run of %j", (piece) => {
  expect(blockSpans(`${piece.repeat(50_000)}a\n\n## Next`).at(-1)?.type).toBe("ATXHeading2");
});
