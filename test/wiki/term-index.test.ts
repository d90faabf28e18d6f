import * as fc from "fast-check";
import { expect, it } from "vitest";
import { TermIndex, termList } from "../../src/wiki/search/term-index";

it("gives each term its own notes and counts, also where two terms have one hash", async () => {
  // "an" and "c0" collide, and so do all the terms that are made of equally many of them.
  const term = fc.string({ unit: fc.constantFrom("an", "c0", "é", "🙂"), minLength: 1, maxLength: 3 });
  const note = fc.array(fc.tuple(term, fc.integer({ min: 1, max: 31 }))).map((counts) => new Map(counts));
  await fc.assert(
    fc.property(fc.array(note), (notes) => {
      const index = new TermIndex();
      notes.forEach((counts, place) => index.set(String(place), termList(counts)));
      const found = notes.map(() => new Map());
      for (const known of index.allTerms())
        index.eachHolder(known, ({ path }, count) => found[+path].set(known, count));
      expect(found).toEqual(notes);
    }),
  );
});
