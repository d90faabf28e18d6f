import { expect, it } from "vitest";
import { listConversations, select } from "../../src/exports/listing";
import { readConversations } from "../../src/exports/read";
import { chatgpt, collect, jsonFile, metered } from "./builders";

const large = jsonFile(
  Array.from({ length: 30 }, (_, at) => chatgpt(`c${at}`, ["x".repeat(100_000)], { create_time: at + 1 })),
);

it("shows rows while the file is being read, and ends with the newest first", async () => {
  const file = metered(large);
  const readAtRow: number[] = [];
  let progress = 0;
  const rows = await listConversations([file], {
    onRow: () => void readAtRow.push(file.bytesRead),
    onProgress: (fraction) => (progress = fraction),
  });
  expect(readAtRow[0]).toBeLessThan(file.size / 2);
  expect(progress).toBe(1);
  expect(rows[0]).toMatchObject({ index: 0, id: "c29", messages: 1, exchanges: 1 });
});

it("stops when it is cancelled", async () => {
  const stop = new AbortController();
  const listing = listConversations([large], { signal: stop.signal, onRow: () => stop.abort(new Error("Enough")) });
  await expect(listing).rejects.toThrow("Enough");
});

it("reads again only the chosen conversations", async () => {
  const only = select(await listConversations([large]), ["c20", "c3"]);
  const file = metered(large);
  expect(await collect(readConversations([file], { only }))).toMatchObject([{ id: "c3" }, { id: "c20" }]);
  expect(file.bytesRead).toBeLessThan(file.size / 10);
});

it("notices a file that has changed since it was listed", async () => {
  const only = await listConversations([jsonFile([chatgpt("a")])]);
  await expect(collect(readConversations([jsonFile([chatgpt("b")])], { only }))).rejects.toThrow(/has changed/);
});

it("takes a value as an id before an index, and each conversation once", async () => {
  const rows = await listConversations([jsonFile([chatgpt("1"), chatgpt("b"), chatgpt("c")])]);
  expect(select(rows, ["1", "2", "c"]).map(({ id }) => id)).toEqual(["1", "c"]);
  expect(() => select(rows, ["3"])).toThrow(/No conversation has the id or index "3"/);
});
