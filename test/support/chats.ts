import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "./scratch";

export type Pair = [user: string, assistant: string];

/** One conversation of a Claude.ai export. An empty answer leaves its question unanswered. */
export function chat(id: string, name: string, pairs: Pair[], day = "2026-03-14") {
  const time = (minute: number) => new Date(Date.parse(`${day}T09:00:00Z`) + minute * 60_000).toISOString();
  const messages = pairs.flatMap(([user, assistant], index) => [
    { uuid: `${id}-u${index}`, sender: "human", text: user, created_at: time(index) },
    ...(assistant ? [{ uuid: `${id}-a${index}`, sender: "assistant", text: assistant, created_at: time(index) }] : []),
  ]);
  return { uuid: id, name, created_at: time(0), updated_at: time(pairs.length), chat_messages: messages };
}

export function exportFile(content: unknown[], name = "conversations.json") {
  const path = join(scratchFolder(), name);
  writeFileSync(path, JSON.stringify(content));
  return path;
}

export const flat = (pairs: Pair[]) =>
  pairs.flatMap(([user, assistant]) => [
    { role: "user", content: user },
    { role: "assistant", content: assistant },
  ]);

export const STARTER: Pair[] = [
  ["Why does my rye starter smell of acetone?", "A rye starter that smells of acetone is hungry and needs more flour."],
  ["How often should I feed the rye starter?", "Feed the rye starter twice a day until it doubles within six hours."],
  ["Can the rye starter live in the fridge?", "A rye starter keeps for two weeks in the fridge under a loose lid."],
];

export const STARTER_AGAIN: Pair[] = [
  ["Remind me how often a rye starter is fed.", "Feed the rye starter twice a day until it doubles within six hours."],
  ["Which water suits a rye starter?", "Chlorinated water slows a rye starter, so let the water stand overnight."],
];

export const TYRES: Pair[] = [
  ["What pressure do gravel tyres need?", "Gravel tyres of 40 mm roll well at 2.5 bar for a rider of average weight."],
  [
    "Should gravel tyres be tubeless? I decided to go tubeless.",
    "Tubeless gravel tyres seal small punctures by themselves.",
  ],
];

export const march = () => chat("march", "Rye starter", STARTER, "2026-03-14");
export const june = () => chat("june", "Rye starter", STARTER_AGAIN, "2026-06-02");
export const tyres = () => chat("tyres", "Gravel tyres", TYRES, "2026-04-01");

/** As many exchanges as asked for, each with about `words` words of its own. */
export function longPairs(count: number, words = 30): Pair[] {
  const word = (seed: number) =>
    `kiln${(seed * 7919).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)])}`;
  return Array.from({ length: count }, (_, index) => [
    `What matters in pottery firing step ${word(index)}?`,
    Array.from(
      { length: words / 10 },
      (_, line) =>
        `The pottery glaze ${word(index)} cures slowly beside ${word(index * 1000 + line + 500)} in the kiln.`,
    ).join(" "),
  ]);
}
