import { join } from "node:path";
import { expect, it } from "vitest";
import { openInput } from "../../src/cli/input";
import { isFlat } from "../../src/exports/conversation";
import { listConversations } from "../../src/exports/listing";
import { conversationMarkdown } from "../../src/exports/markdown";
import expectations from "../fixtures/cases/expected.json";
import { readAll } from "./builders";

const open = (name: string) => openInput(join(__dirname, "../fixtures/cases", name));
const cases = Object.entries(expectations).map(([name, expected]) => ({ name, ...expected }));

it.each(cases.filter((expected) => "conversations" in expected))("reads $name", async (expected) => {
  const files = await open(expected.name);
  const rows = await listConversations(files);
  const { conversations, warnings } = await readAll(...files);
  expect(rows.map(({ id }) => (isFlat(id) ? null : id))).toEqual(expected.conversations.map(({ id }) => id));
  if ("warns" in expected) expect(warnings).not.toEqual([]);
  for (const [index, { contains, omits, id, ...fields }] of expected.conversations.entries()) {
    expect(rows[index]).toMatchObject(fields);
    const shown = conversationMarkdown(conversations.find((found) => id === null || found.id === id)!);
    for (const phrase of contains) expect(shown).toContain(phrase);
    for (const phrase of omits) expect(shown).not.toContain(phrase);
  }
});

it.each(cases.filter((expected) => "error" in expected))(
  "refuses $name and names the cause",
  async ({ name, error }) => {
    const refusal = await listConversations(await open(name)).catch((thrown) => thrown);
    expect(refusal.message.replaceAll(name, "")).toMatch(new RegExp(error, "i"));
  },
);
