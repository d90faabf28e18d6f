import * as fc from "fast-check";
import { expect, it } from "vitest";
import { extractDeltas } from "../../../src/agents/offline/extract";
import { replay } from "../../../src/ledger/reconcile";

const REPLY = "I'd recommend the coastal route.\n\n1. **Sleeper train**: slow\n2. **Ferry**: cheap";

const passagesOf = (messages: string[]) =>
  ["I want to plan a trip to Crete.", ...messages].map((user, index) => ({
    conversationId: "c",
    conversationTitle: "Trip",
    index,
    anchor: `a${index}`,
    time: null,
    user,
    assistant: REPLY,
  }));

/** What these messages add to the opening goal. */
const itemsOf = async (...messages: string[]) =>
  replay(await extractDeltas({ passages: passagesOf(messages), items: [] })).items.filter(({ id }) => id !== "g-1");

const STATEMENTS = [
  ["Fair enough, the train it is!", "decision", "Go with the train"],
  ["ok ill just drive", "decision", "Drive"],
  ["We talked and settled on Chania because it's quiet.", "decision", "Go with Chania"],
  ["I'll take the train rather than fly. Is that wise?", "decision", "Take the train"],
  ["Sounds good, let's do that.", "decision", "Go with the coastal route"],
  ["I'll take the second one.", "decision", "Go with Ferry"],
  ["ok the sleeper train then", "decision", "Go with the sleeper train"],
  ["Let's do Samaria on foot.", "decision", "Do Samaria on foot"],
  ["Use Revolut for payments.", "decision", "Use Revolut for payments"],
  ["Works for me.", "decision", "Go with the coastal route"],
  ["chania is full. heraklion instead", "decision", "Go with heraklion"],
  ["Sam and I are renting a jeep.", "decision", "Renting a jeep"],
  ["The most I can pay is 900.", "constraint", "The most I can pay is 900"],
  ["gonna ask for a refund", "task", "Ask for a refund"],
  ["My budget is around $3,000.", "constraint", "My budget is around $3,000"],
  ["It needs to fit in a carry-on.", "constraint", "It needs to fit in a carry-on"],
  ["I won't share a room.", "constraint", "I will not share a room"],
  ["No red-eye flights.", "constraint", "No red-eye flights"],
  ["Tomorrow I'll ring the bank.", "task", "Ring the bank tomorrow"],
  ["I've still got to dig out my payslips.", "task", "Dig out my payslips"],
  ["My real goal is to switch off for a week.", "goal", "Switch off for a week"],
  ["I'll probably fly.", "hypothesis", "Fly"],
  ["I'm torn between Chania and Rethymno.", "hypothesis", "Chania | Rethymno"],
  ["Turns out the ferry runs daily.", "fact", "The ferry runs daily"],
];

it.each(STATEMENTS)("reads “%s” as a %s", async (message, kind, summary) => {
  expect(await itemsOf(message)).toMatchObject([{ kind, summary, sourceTurns: [{ turnId: "t-3" }], lastTouched: "" }]);
});

it.each([
  "Should I just fly",
  "So I'll take the train, then?",
  "I'm not going to fly.",
  "I don't think we'll go with the Honda.",
  "I never said I'd take the job.",
  "If it rains, we'll take the bus.",
  "We'll go with Crete, assuming the flights are cheap.",
  "I'll take the train or the bus.",
  "Let's use the ferry. Or maybe not.",
  "Let's say I take the loan.",
  "My friend decided to lease.",
  "My brother looked at them all and chose the Honda.",
  "Luggage then. What should I pack?",
  "Going to rain this weekend.",
  "That works for me, as long as there is a bus.",
  "Not the ferry then.",
  "Sounds like the ferry then?",
  "Everyone says the Honda is the way to go.",
  "Going with the Honda would be cheaper.",
  "I'll take your word for it.",
  "That must be expensive.",
  "It is what it is.",
  "I'm getting an error.",
  "```\nWe'll use Redis.\n```",
  "> We'll take the train.",
  'She said "We\'ll sell the house. I need to call Sam."',
  "Here is the email from my boss:\n\nWe'll use Jira. Reports must be weekly.",
  "Rewrite this to sound warmer. We'll take the flat.",
  "--- Attached/pasted content (pasted text) ---\nWe'll use Jira.\n--- End attached content ---",
])("commits the user to nothing for %j", async (message) => {
  expect((await itemsOf(message)).filter(({ kind }) => kind !== "hypothesis")).toEqual([]);
});

it.each([
  "now, lets do the same simulation, and add that to the graph.",
  "lets do this with a monte carlo simulation.",
  "Choose a bunch of x,y, and measure the distance.",
  "Let's plot the residuals.",
  "Let's run the test again.",
  "Let's try another example.",
  "Take the derivative of both sides.",
  "Pick a random number.",
  "Use a log scale.",
])("takes the request %j for no decision", async (user) => {
  const passages = passagesOf([user]).slice(1);
  expect(await extractDeltas({ passages, items: [] })).toEqual([]);
});

const SEQUELS: [string, string, string[]][] = [
  ["We'll take the train.", "Actually we'll drive instead.", ["superseded", "active"]],
  ["We'll take the train.", "Scratch the train, we'll rent a car.", ["superseded", "active"]],
  ["We'll take the train.", "We're not taking the train after all.", ["superseded"]],
  ["We'll take the train.", "I'm not worried about the train.", ["active"]],
  ["We'll take the train.", "Yes, the train it is.", ["active"]],
  ["We'll use Visa for payments.", "We'll use Amex for payments.", ["superseded", "active"]],
  ["I need to call the dentist.", "Called the dentist.", ["resolved"]],
  ["I need to book the hotel.", "Hotel's booked!", ["resolved"]],
  ["I need to call the dentist.", "I haven't called the dentist yet.", ["active"]],
  ["I need to renew my passport.", "My passport expired.", ["active"]],
];

it.each(SEQUELS)("follows “%s” with “%s”, also from a later slice", async (first, second, statuses) => {
  const passages = passagesOf([first, second]);
  const earlier = await extractDeltas({ passages: passages.slice(0, 2), items: [] });
  const later = await extractDeltas({ passages: passages.slice(2), items: replay(earlier).items });
  expect((await itemsOf(first, second)).map(({ status }) => status)).toEqual(statuses);
  expect([...earlier, ...later]).toEqual(await extractDeltas({ passages, items: [] }));
});

it("keeps a limit that changes as one item", async () => {
  expect(await itemsOf("No more than 4 nights.", "Make that 6 nights.")).toMatchObject([
    { summary: "No more than 6 nights" },
  ]);
});

it("proposes nothing that the reconciler rejects", async () => {
  const known = [...STATEMENTS.map(([message]) => message), ...SEQUELS.flatMap(([first, second]) => [first, second])];
  await fc.assert(
    fc.property(fc.array(fc.oneof(fc.constantFrom(...known), fc.string())), async (messages) => {
      const { events } = replay(await extractDeltas({ passages: passagesOf(messages), items: [] }));
      expect(events.filter(({ type }) => type === "rejected")).toEqual([]);
    }),
  );
});
