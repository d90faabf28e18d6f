import { runInNewContext } from "node:vm";
import { describe, expect, it } from "vitest";
import { withFunctionsAsValues, withPatternsAsCalls } from "../scripts/build/reshape.mjs";
import { refusing, without } from "../scripts/build/stand-ins.mjs";

describe("reshaping", () => {
  it("keeps what every pattern means, and leaves those that are made more than once", () => {
    const patterns = [/a\/b[/"']\\/g, /\p{L}+\u2028/iu, /^`\$\{x\}\n$/m];
    const code = withPatternsAsCalls(`const later = () => /kept/; typeof/a/; [${patterns.join()}]`);
    expect(code.match(/RegExp\(/g)).toHaveLength(patterns.length + 1);
    expect(code).toContain("() => /kept/");
    expect(runInNewContext(code).map(String)).toEqual(patterns.map(String));
  });

  it("still lets a function be called above its declaration", () => {
    const code = withFunctionsAsValues("var all = [...pair(1)]; function* pair(n) { yield n; yield n; } all.join()");
    expect(code).not.toContain("function* pair");
    expect(runInNewContext(code)).toBe("1,1");
  });
});

describe("a library's stand-in", () => {
  const library = `function plain() { return 1; }
    var arrow = () => 2, table = { method() { return 3; } };
    class Whole { part() { return 4; } }
    class Kept { gone() { return 5; } stays() { return 6; } }`;

  it.each([
    ["plain", "plain()"],
    ["arrow", "arrow()"],
    ["method", "table.method()"],
    ["Whole", "new Whole()"],
    ["gone", "new Kept().gone()"],
  ])("names %s when it is used after all, and keeps the rest", (name, use) => {
    const code = refusing(name)(library);
    expect(() => runInNewContext(`${code}; ${use}`)).toThrow(`${name} is left out of the build`);
    expect(runInNewContext(`${code}; new Kept().stays()`)).toBe(6);
  });

  it("fails the build once the library has changed", () => {
    expect(() => refusing("plain renamed")(library)).toThrow("no longer has renamed");
    expect(() => without(/renamed/)(library)).toThrow("no longer has /renamed/");
  });
});
