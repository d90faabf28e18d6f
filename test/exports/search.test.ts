import { expect, it } from "vitest";
import { Keeper } from "../../src/exports/keeper";
import { matcher } from "../../src/exports/search";
import { chatgpt, collect, readOne } from "./builders";

it.each([
  ["CAFE creme", "Crème au café", true],
  ["café", "cafe\u0301", true],
  ["strasse", "Straße", true],
  ["挨拶", "朝の挨拶です", true],
  ["하", "한국", false],
  ["c++ (", "C++ (again)", true],
  ["tea coffee", "tea", false],
])("searching for %s in %s gives %s", (query, title, found) => {
  expect(matcher(query)(title)).toBe(found);
});

it("previews and searches what it keeps, compressed or not, with a newer copy in place of the older", async () => {
  const keeper = new Keeper();
  const chats = [
    chatgpt("a", ["Old lentils?"]),
    chatgpt("b", ["Lentils?", `${"é🙂 ".repeat(100_000)}Simmer.`]),
    chatgpt("a", ["Rice?", "Simmer."]),
  ];
  const conversations = await Promise.all(chats.map(readOne));
  for (const conversation of conversations) await keeper.add(conversation);
  expect(await keeper.get("b")).toEqual(conversations[1]);
  expect(await keeper.get("a")).toEqual(conversations[2]);
  expect(await collect(keeper.search("lentils"))).toEqual(["b"]);
  expect(await collect(keeper.search("chat simmer"))).toEqual(["b", "a"]);
});
