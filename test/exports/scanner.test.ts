import * as fc from "fast-check";
import { expect, it } from "vitest";
import { UserError } from "../../src/errors";
import { Scanner } from "../../src/exports/scanner";

const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},: aé語🙂\n') });
const ids = ["first-long-identifier", "second-long-identifier", "third-long-identifier"];
const key = fc.oneof(text, fc.constantFrom("__proto__", "0", "7", "length"), fc.constantFrom(...ids));
const within = (inner) => fc.oneof(fc.array(inner, { maxLength: 3 }), fc.dictionary(key, inner, { maxKeys: 3 }));
// Deep enough to have the parts that are parsed one by one, beside values that look like their stand-ins.
const nested = within(fc.oneof(text, within(fc.oneof(fc.nat(2), within(fc.oneof(fc.nat(2), text))))));
const value = fc.oneof(fc.jsonValue({ stringUnit: "binary" }), nested, text);
const list = fc.array(value, { maxLength: 5 });
const wrapped = fc.record({ before: value, conversations: list, after: value });
const documents = fc
  .tuple(fc.oneof(list, wrapped, fc.dictionary(text, value)), fc.constantFrom("", " ", "\t", "\r\n"))
  .map(([document, indent]) => Buffer.from(JSON.stringify(document, null, indent)));
const chunkSizes = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 });

function scan(bytes: Uint8Array, sizes = [7]) {
  const scanner = new Scanner("file");
  const entries = [];
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    entries.push(...scanner.push(bytes.subarray(at, (at += sizes[turn % sizes.length]))));
  }
  return [...entries, ...scanner.end()];
}

function expected(bytes: Uint8Array) {
  const parsed = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  return [parsed, parsed?.conversations, [parsed]].find(Array.isArray);
}

it("agrees with JSON.parse for any chunking of any document, and tells where each entry lies", async () => {
  await fc.assert(
    fc.property(documents, chunkSizes, (bytes, sizes) => {
      const entries = scan(bytes, sizes);
      expect(entries.map((entry) => entry.value)).toEqual(expected(bytes));
      expect(entries.map(({ start, end }) => JSON.parse(bytes.toString("utf8", start, end)))).toEqual(expected(bytes));
    }),
    { numRuns: 500 },
  );
});

it("reports a document that is cut anywhere as incomplete", async () => {
  await fc.assert(
    fc.property(documents, fc.nat(), chunkSizes, (bytes, cut, sizes) => {
      expect(() => scan(bytes.subarray(0, 1 + (cut % (bytes.length - 1))), sizes)).toThrow(/incomplete/);
    }),
    { numRuns: 300 },
  );
});

it("refuses a corrupted document whenever JSON.parse does, and otherwise reads the same", async () => {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\[]{},')));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(byte, { maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.property(documents, edits, chunkSizes, (whole, changes, sizes) => {
      const list = [...whole];
      for (const [at, removed, added] of changes) list.splice(at % (list.length + 1), removed, ...added);
      const bytes = Uint8Array.from(list);
      let values;
      try {
        values = expected(bytes);
      } catch {
        expect(() => scan(bytes, sizes)).toThrow(UserError);
        return;
      }
      expect(scan(bytes, sizes).map((entry) => entry.value)).toEqual(values);
    }),
    { numRuns: 1000 },
  );
});

it("reads messages by id as JSON.parse does, whatever keys are repeated", async () => {
  const member = fc.tuple(
    fc.constantFrom("a", ...ids),
    fc.oneof(
      fc.nat(9),
      fc.nat(9).map((n) => ({ n })),
    ),
  );
  const members = fc.array(member).map((all) => all.map(([id, node]) => `"${id}": ${JSON.stringify(node)}`).join());
  await fc.assert(
    fc.property(members, members, (shadowed, mapping) => {
      const bytes = Buffer.from(`[{"x":{${shadowed}},"mapping":{${mapping}},"x":[[5]]},{"mapping":{${mapping}}}]`);
      const listed = ({ mapping, x }) => [x, mapping instanceof Map ? Object.fromEntries(mapping) : mapping];
      expect(scan(bytes).map(({ value }) => listed(value))).toEqual(expected(bytes).map(listed));
    }),
    { numRuns: 500 },
  );
});

it("refuses a space between messages that JSON does not allow", () => {
  expect(() => scan(Buffer.from(`[{"mapping":{"a":{},\u00a0"${ids[0]}":{}}}]`))).toThrow(/not valid JSON/);
});

it("refuses a key between the messages of an array", () => {
  expect(() => scan(Buffer.from(`[{"chat_messages":[{},"${ids[0]}":{}]}]`))).toThrow(/not valid JSON/);
});

it("refuses nesting past the limit", () => {
  expect(() => scan(Buffer.from("[".repeat(1001)))).toThrow(/limit of 1,000 levels/);
});
