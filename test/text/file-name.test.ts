import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { foldName, idName, noteName } from "../../src/text/file-name";

const ILLEGAL = /[\\/:*?"<>|#^[\]+'\p{Cc}\p{Cs}]|%%|^[. ]|[. ]$|^$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/iu;

const piece = fc.constantFrom(..."./\\:#%<?+ \n\u200b\u0301\ud800", "CON", "nul", ".git", ".md", "👩‍🌾", "茶".repeat(39));
const awkward = fc.array(fc.oneof(piece, piece, fc.string({ unit: "binary" }))).map((pieces) => pieces.join(""));

describe("file names", () => {
  it.each([
    ["C# vs. F#", "C♯ vs. F♯"],
    ["C++", "C＋＋"],
    ["TCP/IP: what is it?", "TCP-IP - what is it"],
    ["CON", "CON_"],
    ["../notes", "notes"],
    ["README.md", "README md"],
    ["Cafe\u0301", "Café"],
    ["乌龙茶怎么泡？", "乌龙茶怎么泡？"],
    ["👩‍🌾".repeat(20), "👩‍🌾".repeat(10)],
    ["???", "Untitled"],
  ])("names %j %j", (title, name) => expect(noteName(title)).toBe(name));

  it("gives any title a short name that is legal everywhere", async () => {
    const property = fc.property(awkward, (title) => {
      const name = noteName(title);
      expect(name).not.toMatch(ILLEGAL);
      expect(name).toBe(name.normalize("NFC"));
      expect(Buffer.byteLength(name)).toBeLessThanOrEqual(121);
    });
    await fc.assert(property, { numRuns: 2000 });
  });

  it("folds the names that a disk takes for one", () => {
    expect(new Set(["Café", "Cafe\u0301", "CAFÉ"].map(foldName)).size).toBe(1);
    expect(foldName("ΟΔΟΣ")).toBe(foldName("οδοσ"));
    expect(foldName("Cafe")).not.toBe(foldName("Café"));
  });

  it("keeps ordinary ids, and makes the others safe and distinct", async () => {
    const ordinary = ["3f6c1a52-8d47-4b9e", "_flat", "_flat-k3f9abc", "0"];
    expect([...ordinary, "a/b:c"].map(idName)).toEqual([...ordinary, "a-b-c"]);
    const ids = [
      "abc",
      "Abc",
      "ABC",
      "",
      ".",
      "..",
      ".git",
      "con",
      "a.",
      "x".repeat(300),
      "x".repeat(301),
      idName("Abc"),
    ];
    expect(new Set(ids.map((id) => foldName(idName(id)))).size).toBe(ids.length);
    await fc.assert(
      fc.property(awkward, (id) => !ILLEGAL.test(idName(id)) && idName(id).length <= 100),
      { numRuns: 1000 },
    );
  });
});
