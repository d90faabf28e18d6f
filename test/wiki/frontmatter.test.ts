import * as fc from "fast-check";
import { expect, it } from "vitest";
import { readProperties, splitNote, withProperties } from "../../src/wiki/frontmatter";

it("reads back any title exactly, and never writes a Templater tag", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("<%", "\n", "---", ": ", " #", '"', "[", ",", "null", "12"),
  );
  await fc.assert(
    fc.property(
      fc.array(piece).map((pieces) => pieces.join("")),
      (title) => {
        const note = withProperties("Body\n", { title, aliases: [title] });
        expect(readProperties(note)).toEqual({ title, aliases: [title] });
        expect(splitNote(note).body).toBe("Body\n");
        expect(note).not.toContain("<%");
      },
    ),
  );
});

it.each(["\n", "\r\n"])("changes only the keys that it is given, and keeps every comment (%j)", (lineBreak) => {
  const note = (...lines: string[]) => ["---", ...lines, "---", "Body"].join(lineBreak);
  const before = note(
    "# top",
    "status:   'checked'",
    "tags:",
    "- a # mine",
    "- b",
    "provenance:",
    "    edits: 1",
    "    own: x",
    "gone: 1",
    "empty:",
  );
  expect(
    withProperties(before, {
      status: "checked",
      tags: ["a"],
      provenance: { edits: 2, added: true },
      gone: undefined,
      empty: "x",
      last: 1,
    }),
  ).toBe(
    note(
      "# top",
      "status:   'checked'",
      "# mine",
      "tags: [a]",
      "provenance:",
      "    edits: 2",
      "    own: x",
      "    added: true",
      "empty: x",
      "last: 1",
    ),
  );
});

it.each(["a: [", "a: 1\na: 2", "- a list", "{ a: 1 }"])("takes %j for frontmatter that must be left alone", (yaml) => {
  expect(readProperties(`---\n${yaml}\n---\n`)).toBeNull();
});
