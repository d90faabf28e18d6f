import * as fc from "fast-check";
import { expect, it } from "vitest";
import { sentences, stem, terms, words } from "../../src/text/words";

it("keeps the names of languages, files and versions whole", () => {
  expect(words("C#, F# and C++ on Node.js 20.1 don't mix.")).toEqual(
    "C# F# and C++ on Node.js 20.1 don't mix".split(" "),
  );
});

it("finds words in text without spaces", () => {
  expect(words("乌龙茶的水温")).toContain("水温");
});

it.each([
  ["starters", "Starter"],
  ["caf\u00e9", "CAFE\u0301"],
  ["l'espresso", "espresso"],
  ["الأرز", "أرز"],
])("takes %s and %s for one word", (a, b) => {
  expect(stem(a)).toBe(stem(b));
});

it("drops the stop words of the text's own language only", () => {
  expect(terms("The car of my son was in the war")).toEqual(["car", "son", "war"]);
  expect(terms("Le lait est dans la tasse, et il est chaud")).toEqual(["lait", "tasse", "chaud"].map(stem));
});

it("ends sentences where Unicode's rules do, except right after an ASCII mark", async () => {
  const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
  const unit = fc.constantFrom("x1", ..."aA,.!?。․؟ \t\n\r\u2029)é語🙂", ". ", "! A", ". A", "\r\n");
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 30 }), (text) => {
      const standard = Array.from(segmenter.segment(text), ({ segment }) => segment);
      const joined = standard.reduce(
        (all, next) => (/[!-~]$/.test(all.at(-1) ?? "") ? all.with(-1, all.at(-1) + next) : [...all, next]),
        [],
      );
      expect(sentences(text)).toEqual(joined);
    }),
    { numRuns: 2000 },
  );
});

it("ends no sentence at an abbreviation, a list's number or a mark in an address", () => {
  expect(sentences("1. Ask Dr. Who vs. Them. See example.com/a?Plot=1 now. 好。走。")).toEqual([
    "1. Ask Dr. Who vs. Them. ",
    "See example.com/a?Plot=1 now. ",
    "好。",
    "走。",
  ]);
});

it("loses no character when it cuts sentences", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.integer({ min: 1, max: 200 }), (text, times) => {
      expect(sentences(text.repeat(times)).join("")).toBe(text.repeat(times));
    }),
    { numRuns: 30 },
  );
});
