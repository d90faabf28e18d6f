import { describe, expect, it } from "vitest";
import { FULL_PAGE_CHARS } from "../../../src/agents/engine";
import { offlineEngine } from "../../../src/agents/offline/engine";
import { chat } from "./chat";

const subject = { title: "Bread", aliases: [], gist: "", tags: [], keywords: [] };
const draft = async (passages, blocks = []) => (await offlineEngine.draft({ subject, blocks, passages })).value;
const texts = (operations) => operations.map(({ markdown }) => markdown);
const says = (id, answer) => chat(id, [["How do I bake bread?", answer]]);
const onPage = (markdown, more = {}) => [
  { id: "b1", section: "", markdown, owned: true, conversationIds: ["old"], date: "2026-03-01", ...more },
];

it("keeps code with the line that introduces it, and drops the chat around it", async () => {
  const code = "```sh\nbake --hot\n\n# Let me know\n```";
  const answer = `Great question! Run this:\n\n${code}\n\nHope this helps! Would you like me to:\n\n- explain\n- go on`;
  expect(texts(await draft(says("a", answer)))).toEqual(["Run this:", code]);
});

it("opens with a lead, and heads later answers by what was asked", async () => {
  const operations = await draft([
    ...says("a", "Bread needs a hot oven."),
    ...chat("b", [["Thanks! How do I store a loaf?", "Keep it cut side down."]]),
  ]);
  expect(operations.map(({ section }) => section)).toEqual(["", "How to store a loaf"]);
});

it.each([
  ["Ah, that's the key clue! 🎯 The oven is cold.\n\nYou've got this! 💪 Keep me posted.", ["The oven is cold."]],
  [
    "Gute Frage! Brot braucht sehr viel Hitze.\n\nWenn du möchtest, kann ich mehr sagen. Sag Bescheid! 😊",
    ["Brot braucht sehr viel Hitze."],
  ],
  [
    "Add steam at the start.\n\nTo help further, could you share:\n\n1. Your oven?\n2. Your flour?",
    ["Add steam at the start."],
  ],
  [
    "Here's the updated chart. The blue line shows rye, and the red bars show wheat. Both level off. As you can see, rye peaks after 6 hours.",
    ["Rye peaks after 6 hours."],
  ],
  ["It seems the session was reset. Let me rerun the script.\n\nThe mean is 4.2.", ["The mean is 4.2."]],
  ["The red line marks the most that the jar holds.", ["The red line marks the most that the jar holds."]],
  ["The chart above shows that rye rose most.", ["The chart above shows that rye rose most."]],
  ["Here's the graph. The red line shows that rye rose most.", ["The red line shows that rye rose most."]],
  ["Here is the chart:\n\n- rye\n- wheat", ["Here is the chart:", "- rye\n- wheat"]],
  ["Add steam.\n\n⚠️ Never pour water on hot glass!", ["Add steam.", "⚠️ Never pour water on hot glass!"]],
])("keeps only the substance of %j", async (answer, kept) => {
  expect(texts(await draft(says("a", answer)))).toEqual(kept);
});

it.each([
  ["Wow, is there a way to freeze dough then?", "Way to freeze dough"],
  ["Can you suggest some other kinds of flour?", "Kinds of flour"],
  ["Do you know any mills?", "Mills"],
  ["And what about the rest of the tins?", "Rest of the tins"],
  ["What about the elderly?", "The elderly"],
  ["What about the ovens, then?", "Ovens"],
  ["Would it be good enough?", "Tins"],
  ["Go on.", "Tins"],
])("heads the answer to %j with %j", async (question, heading) => {
  const answer = "Two-pound tins suit rye. Grease two-pound tins well, since dough sticks to tins.";
  const operations = await draft(
    chat("a", [
      ["How do I bake?", "Bread needs a hot oven."],
      [question, answer],
    ]),
  );
  expect(operations.at(-1).section).toBe(heading);
});

it.each([
  ["a verb", "Name some who froze it.", "Ann froze the loaf. Bob froze a bun. Cy froze the rest.", "Ovens"],
  ["an adjective", "Go on.", "Danish rye is dark. Danish buns are sweet. Danish bakers rise early.", "Ovens"],
  ["a detail", "Go on.", "One is hotter. It needs a tray. Grease the tray, then fill the tray.", "Ovens"],
  [
    "part of a phrase",
    "Go on.",
    "Nordic rye, Nordic oats, Nordic buns, Nordic salt and Nordic pans. Nordic tins suit Nordic pans.",
    "Nordic pans",
  ],
  ["a name", "Go on.", "These come from Italy. In Italy, buns are pink. Italy adds praline.", "Italy"],
  ["a noun", "Go on.", "It depends on the crust. Steam softens the crust.", "Crust"],
])("heads an answer by one word only if that names its subject: %s", async (_, question, answer, heading) => {
  const more = "That is all there is to it. ".repeat(6);
  const operations = await draft(
    chat("a", [
      ["How do I bake?", "Bread needs heat."],
      ["What about ovens?", "A fan bakes evenly."],
      [question, `${answer} ${more}`],
    ]),
  );
  expect(operations.at(-1).section).toBe(heading);
});

it("makes no page of a saved answer", async () => {
  expect(await draft(says("ask-1", "A rye starter that smells of acetone is hungry."))).toEqual([]);
});

it("cites no exchange that only showed a picture", async () => {
  const passages = chat("a", [
    ["Plot the rise.", "Here's the plot. The green curve shows the height."],
    ["When is the peak?", "The dough peaks after 6 hours."],
  ]);
  expect(await draft(passages)).toMatchObject([{ anchors: ["a1"] }]);
});

it("keeps the error of a pasted stack trace, and not its frames", async () => {
  const trace = `Traceback (most recent call last):\n${'  File "bake.py", line 3\n    bake()\n'.repeat(30)}KeyError: 'rye'`;
  expect(texts(await draft(chat("a", [[trace, "The key is missing."]])))).toEqual([
    "The key is missing.",
    "**Error:** KeyError: 'rye'",
  ]);
});

describe("code", () => {
  const script = (last) => `\`\`\`python\nimport pandas as pd\ndf = pd.read_csv("loaves.csv")\n${last}\n\`\`\``;
  const [first, second] = [script("print(df.head())"), script("print(df.tail(3))")];
  const opening = ["How do I read it?", `Use pandas. Run this:\n\n${first}`];
  const revision = ["Wrong end.", `Here is the updated script:\n\n${second}`];

  it("gives way to its new version, which cites both", async () => {
    const operations = await draft(chat("a", [opening, revision]));
    expect(texts(operations)).toEqual(["Use pandas.", "Here is the updated script:", second]);
    expect(operations[2].anchors).toEqual(["a0", "a1"]);
  });

  it("is revised in place when an earlier slice wrote it", async () => {
    const operations = await draft(chat("old", [revision]), onPage(first));
    expect(operations.filter(({ op }) => op !== "confirm")).toMatchObject([{ op: "revise", markdown: second }]);
  });

  it("stays beside code for another job, from the same answer or from another chat", async () => {
    for (const passages of [
      chat("a", [opening, ["And the last rows?", second]]),
      says("a", `${first}\n\n${revision[1]}`),
      [...chat("a", [opening]), ...chat("b", [revision])],
    ]) {
      expect(texts(await draft(passages))).toEqual(expect.arrayContaining([first, second]));
    }
  });

  it("is kept when it is longer than the text may be", async () => {
    const long = script("bake()\n".repeat(1200));
    expect(
      texts(await draft(says("a", `Bake at 220 °C, and never open the door.\n\nDone.\n\n- a\n\n${long}`))),
    ).toContain(long);
  });
});

it("keeps two answers' lists apart when both have the same heading", async () => {
  const answer = (grain) => `It takes an hour.\n\n## Dough recipe 🍞\n\n- 500 g ${grain}`;
  const operations = await draft([
    ...says("a", answer("rye")),
    ...chat("b", [["spelt version", answer("spelt")]], "Spelt loaf"),
  ]);
  expect(operations.filter(({ markdown }) => markdown?.startsWith("-")).map(({ section }) => section)).toEqual([
    "Dough recipe",
    "Spelt loaf: Dough recipe",
  ]);
});

it("gives a bare yes its question", async () => {
  expect(texts(await draft(chat("a", [["Can bread be frozen?", "Yes."]])))).toEqual(["*Can bread be frozen?* Yes."]);
});

it("cites a clarifying exchange with the answer that it led to", async () => {
  const passages = chat("a", [
    ["How long does it bake?", "Do you mean rolls or a loaf?"],
    ["A loaf.", "A loaf bakes for about 40 minutes."],
  ]);
  expect(await draft(passages)).toMatchObject([{ anchors: ["a0", "a1"] }]);
});

it("says whether a fix worked", async () => {
  const passages = chat("a", [
    ["Why is the crust pale?", "A pale crust comes from too little steam."],
    ["That didn't work.", "Then raise the heat of the oven."],
    ["That fixed it, thanks!", "You're welcome!"],
  ]);
  expect(texts(await draft(passages))).toEqual([
    "A pale crust comes from too little steam.",
    "**Outcome:** That didn't work.",
    "Then raise the heat of the oven.",
    "**Outcome:** That fixed it, thanks!",
  ]);
});

it("cites every exchange of a long chat, and stays near a page's size", async () => {
  const answer = (n) =>
    Array.from({ length: 12 }, (_, k) => `Batch${n} step${k} needs flour${k}. `.repeat(8)).join("\n\n");
  const operations = await draft(
    chat(
      "a",
      Array.from({ length: 40 }, (_, n) => [`What about batch${n}?`, answer(n)]),
    ),
  );
  expect(new Set(operations.flatMap(({ anchors }) => anchors)).size).toBe(40);
  expect(texts(operations).join("").length).toBeLessThanOrEqual(FULL_PAGE_CHARS);
});

describe("a correction", () => {
  const WRONG = "Rye has little gluten. Bake rye bread at 180 °C.";
  const correction = ["No, that's wrong, my book says 230.", "You're right, I apologize. Bake rye bread at 230 °C."];

  it("replaces what was first said", async () => {
    const page = texts(await draft(chat("a", [["How do I bake rye?", WRONG], correction]))).join(" ");
    expect(page).toContain("Rye has little gluten.");
    expect(page).toContain("Bake rye bread at 230 °C.");
    expect(page).not.toContain("180");
  });

  it("revises what an earlier slice wrote", async () => {
    const operations = await draft(chat("old", [correction]), onPage(WRONG));
    expect(operations[0]).toMatchObject({ op: "revise", target: "b1", markdown: "Rye has little gluten." });
  });

  it("leaves a block that the user edited", async () => {
    const operations = await draft(chat("old", [correction]), onPage(WRONG, { owned: false }));
    expect(operations.map(({ op }) => op)).not.toContain("revise");
  });

  it("is not an answer that merely agrees", async () => {
    const agreeing = ["So rye has little gluten.", "You're right. That is why rye bread is dense."];
    expect(texts(await draft(chat("a", [["How do I bake rye?", WRONG], agreeing])))).toContain(WRONG);
  });
});

describe("another chat's statement", () => {
  it.each([
    ["confirm", "Bake the loaf at 220 °C.", "You should bake the loaf at 220°C."],
    ["dispute", "Bake the loaf at 220 °C.", "Bake the loaf at 245 °C."],
    ["dispute", "Bake the sourdough loaf at 220 °C for 40 minutes.", "Bake sourdough at 245 °C for 35 minutes."],
    ["dispute", "Rye dough needs kneading.", "Rye dough doesn't need kneading."],
    ["dispute", "乌龙茶需要95度的水温。", "乌龙茶需要85度的水温。"],
    ["dispute", "- 500 g flour\n- 10 g salt", "- 500 g flour\n- 12 g salt"],
    ["add", "- 500 g flour\n- 10 g yeast", "- 200 g flour\n- 100 g butter"],
    ["add", "Bake the rye loaf at 220 °C.", "Bake the wheat loaf at 245 °C."],
    ["add", "Bake the loaf at 220 °C.", "Bake the loaf at 428 °F."],
    ["add", "For 2 loaves, use 20 g of salt.", "For 4 loaves, use 40 g of salt."],
    ["add", "The iPhone 13 battery lasts 19 hours.", "The iPhone 14 battery lasts 20 hours."],
    [
      "add",
      "Boil eggs for 6 minutes. The yolk is runny and the white set.",
      "Boil eggs for 11 minutes. The yolk is firm and the white set.",
    ],
    ["add", "Salt the dough before the first rise.", "Salt the dough after the first rise."],
  ])("is a %s: %s / %s", async (op, one, other) => {
    for (const [first, second] of [
      [one, other],
      [other, one],
    ]) {
      expect(await draft(says("b", second), onPage(first))).toMatchObject([{ op }]);
      expect(await draft([...says("a", first), ...says("b", second)])).toMatchObject([{ op: "add" }, { op }]);
    }
  });

  it("is disputed once, however many chats repeat it", async () => {
    const passages = ["b", "c"].flatMap((id) => says(id, "Bake the loaf at 245 °C."));
    const operations = await draft(passages, onPage("Bake the loaf at 220 °C."));
    expect(operations).toMatchObject([{ op: "dispute", anchors: ["b0", "c0"] }]);
  });

  it("confirms no block that it supports only in part", async () => {
    const operations = await draft(
      says("b", "Bake the loaf at 220 °C."),
      onPage("Bake the loaf at 220 °C. Add steam first."),
    );
    expect(operations).toMatchObject([{ op: "add" }]);
  });

  it("leaves no introduction behind when its code is already there", async () => {
    const code = "```sh\nbake --hot\n```";
    expect(await draft(says("b", `Try this:\n\n${code}`), onPage(code))).toMatchObject([
      { op: "confirm", target: "b1" },
    ]);
  });
});
