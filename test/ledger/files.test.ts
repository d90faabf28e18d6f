import * as fc from "fast-check";
import { expect, it } from "vitest";
import { ledgerFiles, LOG, readLedgerFiles, SNAPSHOT } from "../../src/ledger/files";
import { replay } from "../../src/ledger/reconcile";
import { anyDeltas, batch, decision } from "./support";

const files = ledgerFiles([batch([decision("d-1", "Take the train"), decision("d-2", "Stay in Baixa")])]);

it("writes a log that replays to the snapshot, and that only grows", async () => {
  await fc.assert(
    fc.property(anyDeltas, anyDeltas, (first, second) => {
      const both = ledgerFiles([batch(first), batch(second)]);
      expect(both[LOG].startsWith(ledgerFiles([batch(first)])[LOG])).toBe(true);
      const { items, events } = readLedgerFiles("f", both[SNAPSHOT], both[LOG]);
      expect(replay(events.flatMap((event) => (event.type === "accepted" ? [event.delta] : []))).items).toEqual(items);
      expect(events.at(-1)).toMatchObject({ type: "checkpoint", totalItems: items.length });
    }),
  );
});

it("names the last line of a snapshot that is cut off anywhere", () => {
  const whole = files[SNAPSHOT].trimEnd();
  for (let end = 0; end < whole.length; end += 3) {
    const torn = whole.slice(0, end);
    const line = torn.trimEnd().split("\n").length;
    expect(() => readLedgerFiles("f", torn, null)).toThrow(`f/snapshot.json, line ${line},`);
  }
});

it.each([
  ['"version": 1', '"version": 2', /line 2, .*only version 1/],
  ['"seq": 2', '"seq": two', /line 4, .*not valid JSON/],
  ['"status": "active"', '"status": "open"', /line 11, .*items\.0\.status/],
])("names the line where %s became %s", (good, bad, message) => {
  expect(() => readLedgerFiles("f", files[SNAPSHOT].replace(good, bad), null)).toThrow(message);
});

it("names a torn last line of the log", () => {
  expect(() => readLedgerFiles("f", files[SNAPSHOT], files[LOG].slice(0, -9))).toThrow("f/provenance.jsonl, line 3,");
});

it("reads files that a Windows editor saved", () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const clean = readLedgerFiles("f", files[SNAPSHOT], files[LOG]);
  expect(readLedgerFiles("f", saved(files[SNAPSHOT]), saved(files[LOG]))).toEqual(clean);
});
