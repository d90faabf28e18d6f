import * as fc from "fast-check";
import { expect, it } from "vitest";
import type { DraftedPage } from "../../src/agents/editor/editor";
import { mergePages } from "../../src/pipeline/check/merge";
import { recordWave, type Finished } from "../../src/pipeline/record-wave";
import { withSession } from "../../src/pipeline/session";
import { takeBack } from "../../src/pipeline/undo";
import { withoutLinks } from "../../src/wiki/links";
import { hashOf } from "../../src/wiki/page/blocks";
import { PageText } from "../../src/wiki/page/page-text";
import { Wiki } from "../../src/wiki/wiki";
import { CONTROLS, TestVault } from "../support/vault";

/** A chat makes a statement on a page, perhaps about another. A page's number past the last one starts a page. */
type Says = [chat: string, page: number, op: "add" | "revise" | "dispute", statement: string, target?: string];
type Step = ["import" | "reprocess", ...Says[]] | ["withdraw", chat: string] | ["merge", kept: number] | ["undo"];

const anchorOf = (chat: string, exchange: number) => chat + String(exchange).padStart(6, "0");

/** The next exchange of a chat, or all of them again. */
function sliceOf(id: string, until: number, restarts: boolean): Finished {
  const exchange = { user: "Why?", assistant: "So.", time: null, userMessageIds: [], assistantMessageIds: [] };
  const anchors = Array.from({ length: until }, (_, place) => anchorOf(id, place + 1));
  const facts = { id, title: id, provider: "claude", url: null, created: null, updated: null, project: null };
  return {
    entry: { cursorName: `${id}.checkpoint.json`, adopted: 0, lastCheckpoint: 0 },
    chat: { ...facts, models: [], anchors, exchanges: anchors.map(() => exchange) },
    slice: { conversationId: id, from: restarts ? 0 : until - 1, until, restarts, deltas: [], costUsd: 0, models: [] },
  };
}

function draftOf(pageId: string, anchor: string, [, , op, text, target]: Says): DraftedPage {
  return {
    pageId,
    subject: { title: pageId, aliases: [], gist: "", tags: [], keywords: [] },
    ...{ gists: {}, anchors: [anchor], related: [], confidence: "high", rationale: "", signals: {} },
    proposals: [{ op, text, anchors: [anchor], section: "", target: target && hashOf(target) }],
  } as DraftedPage;
}

/** Each citation with its statement, on whatever page. */
async function citationsIn({ catalog, store }: Wiki) {
  const texts = await Promise.all(catalog.pages().map(({ path }) => store.read(path)));
  const statements = texts.flatMap((text) => new PageText(text!).blocks.filter(({ isStatement }) => isStatement));
  const cited = statements.flatMap(({ text, anchors }) =>
    (anchors.length > 0 ? anchors : ["none"]).map((anchor) => `${anchor} ${withoutLinks(text)}`),
  );
  return [...new Set(cited)].sort();
}

/** The law: a chat is cited just as its last standing import left it, whatever has happened to pages and other chats. */
async function play(steps: Step[], notes: string[] = []) {
  const wiki = await Wiki.open(new TestVault().store);
  for (const name of notes) await wiki.store.create(`${name}.md`, "Mine.");
  let imports: { run: string; id: string; exchanges: number; cited: string[] }[] = [];
  const latest = (id: string) => imports.findLast((one) => one.id === id);

  for (const [place, step] of steps.entries()) {
    const pages = wiki.catalog.pages().toSorted((a, b) => a.id.localeCompare(b.id));
    if (step[0] === "merge") {
      const [kept, other] = [0, 1].map((offset) => pages[(step[1] + offset) % pages.length]);
      if (kept !== other) await mergePages(wiki, kept.path, other.path, CONTROLS);
    } else if (step[0] === "undo") {
      const run = imports.at(-1)?.run;
      if (run) await takeBack(wiki, { run }, CONTROLS);
      imports = imports.filter((one) => one.run !== run);
    } else if (step[0] === "withdraw") {
      if (latest(step[1])) await takeBack(wiki, { conversationId: step[1] }, CONTROLS);
      imports = imports.filter(({ id }) => id !== step[1]);
    } else {
      const [kind, ...said] = step;
      const run = `run-${place}`;
      const next = (id: string) => (latest(id)?.exchanges ?? 0) + 1;
      const ids = [...new Set(said.map(([id]) => id))];
      const slices = ids.map((id) => sliceOf(id, next(id), kind === "reprocess"));
      const drafts = new Map<string, DraftedPage>();
      for (const says of said) {
        const [id, page] = says;
        const draft = draftOf(pages[page]?.id ?? anchorOf("p", place * 10 + page), anchorOf(id, next(id)), says);
        const { anchors = [], proposals = [] } = drafts.get(draft.pageId) ?? {};
        draft.anchors.unshift(...anchors);
        draft.proposals.unshift(...proposals);
        drafts.set(draft.pageId, draft);
      }
      const facts = { run, options: { engine: "claude" as const, exportPath: "chats.json" } };
      await withSession(wiki, CONTROLS, (session) =>
        recordWave(session, facts, slices, [...drafts.values()], { synthesis: 0, historian: 0 }),
      );
      await wiki.refresh();
      const cited = await citationsIn(wiki);
      for (const id of ids)
        imports.push({ run, id, exchanges: next(id), cited: cited.filter((one) => one.startsWith(id)) });
    }
    await wiki.refresh();
    const expected = imports.flatMap((one) => (one === latest(one.id) ? one.cited : []));
    expect(await citationsIn(wiki), `after step ${place}`).toEqual(expected.sort());
  }
}

it("keeps a statement that a chat made on two merged pages and revised on one, when a reprocessing is undone", () =>
  play([
    ["import", ["a", 0, "add", "X"], ["a", 1, "add", "X"]],
    ["import", ["a", 0, "revise", "Y", "X"], ["b", 0, "add", "X"]],
    ["merge", 0],
    ["reprocess", ["a", 0, "add", "Z"]],
    ["undo"],
    ["withdraw", "b"],
  ]));

it("keeps a statement from one merged page when a revision to the same words on another is undone", () =>
  play([
    ["import", ["a", 0, "add", "X"], ["a", 1, "add", "Y"], ["a", 2, "add", "Y"], ["a", 2, "revise", "Z", "Y"]],
    ["import", ["a", 0, "revise", "Y", "X"]],
    ["merge", 0],
    ["merge", 0],
    ["undo"],
  ]));

it("takes back a statement that had a link on only one of two merged pages", () =>
  play(
    [
      ["import", ["a", 0, "add", "Spelt flour rises."]],
      ["import", ["b", 1, "add", "Spelt flour is old."], ["b", 1, "add", "Spelt flour rises."]],
      ["merge", 0],
      ["withdraw", "a"],
      ["withdraw", "b"],
    ],
    ["Spelt flour"],
  ));

it("keeps each chat's citations through imports, merges and reversals in any order", async () => {
  const chat = fc.constantFrom("a", "b");
  const statement = fc.constantFrom("X", "Y", "Z");
  const says = fc.tuple(chat, fc.nat(2), fc.constantFrom("add", "revise", "revise", "dispute"), statement, statement);
  const importing = fc
    .tuple(fc.constantFrom("import", "import", "import", "reprocess"), fc.array(says, { minLength: 1, maxLength: 3 }))
    .map(([kind, said]) => [kind, ...said] as Step);
  const step = fc.oneof(
    { weight: 6, arbitrary: importing },
    { weight: 3, arbitrary: fc.tuple(fc.constant("merge"), fc.nat(2)) },
    { weight: 1, arbitrary: fc.tuple(fc.constant("undo")) },
    { weight: 1, arbitrary: fc.tuple(fc.constant("withdraw"), chat) },
  );
  const steps = fc.array(step, { maxLength: 12, size: "max" });
  await fc.assert(
    fc.property(steps, (some) => play([...some, ...some.map((): Step => ["undo"])])),
    { numRuns: 25 },
  );
});
