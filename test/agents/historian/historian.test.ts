import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { DRAFT_TOKENS, FULL_PAGE_CHARS } from "../../../src/agents/engine";
import { Historian } from "../../../src/agents/historian/historian";
import { offlineEngine } from "../../../src/agents/offline/engine";
import { RunStopped } from "../../../src/errors";
import { chat } from "../offline/chat";

let chats = 0;
const subject = (title, keywords) => ({
  title,
  aliases: [],
  gist: "",
  tags: [],
  keywords: keywords.match(/\S+/g) ?? [],
});
const topic = (title, keywords, answer = "") => ({
  ...subject(title, keywords),
  passages: chat(`c${chats++}`, [["", answer]]),
});
const page = (id, title, keywords, more = {}) => ({
  ...subject(title, keywords),
  id,
  size: 100,
  conversationIds: [],
  ...more,
});

async function resolve(pages, topics, judge = offlineEngine.judge) {
  const historian = new Historian();
  await historian.sync(pages);
  return (await historian.resolve(topics, { ...offlineEngine, judge })).value;
}

const STARTER = "starter rye flour feed acetone";
const near = () => [[page("p", "Rye starter", STARTER)], [topic("Rye bread", "rye loaf flour oven crust")]];

it("finds a renamed page by another form of its alias, without asking", async () => {
  const judge = vi.fn();
  const pages = [page("p", "Levain", STARTER, { aliases: ["Rye starter"] })];
  expect(await resolve(pages, [topic("rye starters", "starter flour jar")], judge)).toMatchObject([
    { pageId: "p", confidence: "high", signals: { normalized_title_match: true } },
  ]);
  expect(judge).not.toHaveBeenCalled();
});

it("finds a page that has only a title", async () => {
  const pages = [page("p", "Rye starter", "", { tags: ["baking"] })];
  expect(await resolve(pages, [topic("Rye starter", STARTER)])).toMatchObject([{ pageId: "p" }]);
});

it("drafts a subject that twenty chats share once", async () => {
  const assignments = await resolve(
    [],
    Array.from({ length: 20 }, () => topic("Rye starter", STARTER)),
  );
  expect(assignments.map(({ topics }) => topics.length)).toEqual([20]);
});

it("keeps namesakes apart, and finds the right one again", async () => {
  const island = () => topic("Java", "Java Indonesia volcano Jakarta");
  const pages = [page("p", "Java", "Java JVM class compiler")];
  const [created] = await resolve(pages, [island()]);
  expect(created).toMatchObject({ pageId: null, subject: { title: "Java (Indonesia)" }, related: [] });
  pages.push({ ...page("q", "", ""), ...created.subject });
  expect(await resolve(pages, [island(), topic("Java", "Java class JVM heap")])).toMatchObject([
    { pageId: "q" },
    { pageId: "p" },
  ]);
});

it("merges namesakes from one field, though their details differ", async () => {
  const tags = ["travel"];
  const pages = [page("p", "Finding a souvenir", "souvenir German stein cutlery", { tags })];
  const topics = [{ ...topic("Finding a souvenir", "Turkish souvenir ceramics lamp"), tags }];
  expect(await resolve(pages, topics)).toMatchObject([{ pageId: "p" }]);
});

it("follows the judge on a doubtful pair", async () => {
  const judge = async () => ({ value: ["same"], model: "m", costUsd: 1 });
  expect(await resolve(...near(), judge)).toMatchObject([{ pageId: "p", confidence: "medium" }]);
});

it("creates and links when the judge fails", async () => {
  expect(await resolve(...near(), () => Promise.reject(new Error("down")))).toMatchObject([
    { pageId: null, confidence: "low", related: [{ pageId: "p" }] },
  ]);
});

it("stops when the run is stopped", async () => {
  await expect(resolve(...near(), () => Promise.reject(new RunStopped("cap", "cap")))).rejects.toThrow(RunStopped);
});

it("continues a full page on one linked page, until that is full too", async () => {
  const pages = [page("p", "Rye starter", STARTER, { size: FULL_PAGE_CHARS })];
  const more = () => topic("Rye starter", `${STARTER} fridge`);
  const assignments = await resolve(pages, [more(), more()]);
  expect(assignments).toMatchObject([
    { pageId: null, subject: { title: "Rye starter (fridge)" }, related: [{ pageId: "p" }] },
  ]);
  pages.push({ ...page("q", "", ""), ...assignments[0].subject });
  expect(await resolve(pages, [more()])).toMatchObject([{ pageId: "q" }]);
});

it("puts no more in an assignment than one draft takes", async () => {
  const third = "茶".repeat(DRAFT_TOKENS / 3);
  const topics = Array.from({ length: 12 }, () => topic("Rye starter", STARTER, third));
  const assignments = await resolve([page("p", "Rye starter", STARTER)], topics);
  expect(assignments.map(({ pageId, topics }) => [pageId, topics.length])).toEqual([
    ["p", 3],
    [null, 3],
    [null, 3],
    [null, 3],
  ]);
  expect(new Set(assignments.map(({ subject }) => subject.title)).size).toBe(4);
});

it("gives chats that share only a language pages of their own", async () => {
  const plans = Array.from({ length: 100 }, (_, n) => {
    const answer = `In Python, the lib${n} package has a function for that. Import lib${n} and pass it the file${n} and a mode${n}.`;
    const passages = chat(`py${n}`, [[`How do I use lib${n} in my Python script?`, answer]], `Python lib${n}`);
    return offlineEngine.plan({ passages, digest: [] });
  });
  const topics = (await Promise.all(plans)).flatMap(({ value }) => value);
  expect(await resolve([], topics)).toHaveLength(100);
});

it("decides the same whatever pages came and went before", async () => {
  const keywords = fc.shuffledSubarray("rye flour oven crust java class heap tea".split(" "), {
    minLength: 2,
    maxLength: 5,
  });
  const subjects = fc.array(keywords, { minLength: 1, maxLength: 12 });
  await fc.assert(
    fc.property(subjects, subjects, subjects, async (kept, gone, asked) => {
      const pagesOf = (lists, mark) => lists.map((list, n) => page(mark + n, list[0], list.join(" ")));
      const [pages, topics] = [pagesOf(kept, "k"), asked.map((list) => topic(list[0], list.join(" ")))];
      const historian = new Historian();
      await historian.sync([...pagesOf(gone, "g"), ...pagesOf(gone, "k")]);
      await historian.sync(pages.toReversed());
      expect((await historian.resolve(topics, offlineEngine)).value).toEqual(await resolve(pages, topics));
    }),
    { numRuns: 40 },
  );
});
