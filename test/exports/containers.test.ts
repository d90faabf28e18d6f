import { randomBytes } from "node:crypto";
import * as fc from "fast-check";
import { expect, it } from "vitest";
import { UserError } from "../../src/errors";
import { listConversations } from "../../src/exports/listing";
import { chatgpt, claude, jsonFile, metered, readAll, zipFile } from "./builders";

const shard = (id: string, name?: string) => jsonFile([chatgpt(id)], name);
const media = new File([randomBytes(3_000_000)], "photo.dat");

it("reads a folder that was zipped again on a Mac", async () => {
  const fork = new File(["\0\u0005"], "__MACOSX/export/._part.zip");
  const part = await zipFile("export/part.zip", [
    shard("a", "conversations-000.json"),
    shard("b", "conversations-001.json"),
  ]);
  expect((await readAll(await zipFile("again.zip", [fork, part]))).ids).toEqual(["a", "b"]);
});

it("never reads media, in a zip or in a zip stored inside it", async () => {
  const inner = await zipFile("inner.zip", [media, shard("a")], 0);
  for (const zip of [metered(inner), metered(await zipFile("outer.zip", [inner], 0))]) {
    expect((await readAll(zip)).ids).toEqual(["a"]);
    expect(zip.bytesRead).toBeLessThan(media.size / 5);
  }
});

it("reads long conversations from a large deflated zip inside a zip", async () => {
  const long = (id: string) => chatgpt(id, ["Why?", randomBytes(400_000).toString("hex")]);
  const inner = await zipFile("inner.zip", [jsonFile([long("a"), long("b")]), media], 1);
  expect((await readAll(await zipFile("outer.zip", [inner], 1))).ids).toEqual(["a", "b"]);
});

it("reads parts that are picked together, and names the one that is no export", async () => {
  const { ids, warnings } = await readAll(
    await zipFile("part.zip", [shard("a")]),
    jsonFile({ conversations: [claude("b", ["Why?"])] }, "conversations (1).json"),
    jsonFile({ email: "a@example.org" }, "user.json"),
    media,
  );
  expect(ids).toEqual(["a", "b"]);
  expect(warnings).toEqual([expect.stringMatching(/user.json holds account details/)]);
});

it("keeps the most recently updated copy of a conversation, whichever comes first", async () => {
  const copies = [100, 200].map((time) => jsonFile([chatgpt("a", [`At ${time}`], { update_time: time })]));
  for (const files of [copies, copies.toReversed()]) {
    expect((await readAll(...files)).conversations).toMatchObject([{ exchanges: [{ user: "At 200" }] }]);
  }
});

it("refuses a zip that is cut anywhere, also right after a whole inner zip", async () => {
  const parts = [await zipFile("a.zip", [shard("a")]), await zipFile("b.zip", [shard("b")])];
  const zip = await zipFile("outer.zip", parts, 0);
  for (let end = 30; end < zip.size; end += 13) {
    await expect(readAll(new File([zip.slice(0, end)], "cut.zip"))).rejects.toThrow(/incomplete|damaged/);
  }
});

it("gives a clear error or the right text when any byte of a zip is changed", async () => {
  for (const level of [0, 6]) {
    const zip = await zipFile("export.zip", [shard("a")], level);
    const whole = await readAll(zip);
    await fc.assert(
      fc.property(fc.nat(zip.size - 1), fc.integer({ min: 1, max: 255 }), async (at, flip) => {
        const bytes = new Uint8Array(await zip.arrayBuffer());
        bytes[at] ^= flip;
        await readAll(new File([bytes], zip.name)).then(
          (read) => expect(read).toEqual(whole),
          (error) => expect(error).toBeInstanceOf(UserError),
        );
      }),
    );
  }
});

it.each([
  [/Grok/, JSON.stringify({ conversations: [{ conversation: {}, responses: [] }] })],
  [/Open WebUI/, JSON.stringify([{ history: { messages: { a: { childrenIds: [] } } } }])],
  [/Claude Code/, '{"type":"user","parentUuid":null}\n{"type":"assistant"}\n'],
  [/a JSON value on each line/, '{"role":"user","content":"Why?"}\n{"role":"assistant","content":"So."}\n'],
  [/HTML/, "\n<!doctype html>"],
  [/neither a zip nor JSON/, "%PDF-1.7"],
  [/no conversations were recognised/, '{"role":"user","content":"Hello"}'],
  [/empty/, " \n"],
])("names a wrong file for what it is: %s", async (cause, content) => {
  await expect(readAll(new File([content], "file.json"))).rejects.toThrow(cause);
});

it("reads every top level as a Windows editor saves it, in a zip with Windows paths", async () => {
  const saved = (value: unknown, shard: number) =>
    new File(
      [`\ufeff${JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n")}\r\n`],
      `Export\\Conversations-00${shard}.JSON`,
    );
  const chats = [chatgpt("a"), claude("b", ["Why?", "So."]), chatgpt("c")];
  const shards = [[null, chats[0]], { version: [[1]], conversations: [chats[1]], more: {} }, chats[2], []];
  const { conversations, warnings } = await readAll(await zipFile("export", shards.map(saved)));
  expect(conversations).toEqual((await readAll(jsonFile(chats))).conversations);
  expect(warnings).toEqual([expect.stringContaining("Skipped conversation 1")]);
});

it("names another provider's zip", async () => {
  const zip = await zipFile("export.zip", [jsonFile([], "Takeout/My Activity/Gemini Apps/MyActivity.json")]);
  await expect(readAll(zip)).rejects.toThrow(/Gemini/);
});

it("refuses zips nested past the limit", async () => {
  let zip = shard("a");
  for (let level = 0; level < 5; level++) zip = await zipFile("inner.zip", [zip]);
  await expect(readAll(zip)).rejects.toThrow(/limit of 4 levels/);
});

it("refuses too much data before reading it", async () => {
  const huge = { ...metered(shard("a")), size: 17 * 2 ** 30 };
  await expect(listConversations([huge])).rejects.toThrow(/limit of 16 GB/);
});
