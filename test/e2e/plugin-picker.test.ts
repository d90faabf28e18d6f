import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { chatgpt, jsonFile, zipFile } from "../exports/builders";
import { type Host, writeFiles } from "../support/browser";
import { scratchFolder } from "../support/scratch";
import { button, choose, EXAMPLE, filesIn, importAll, openOffline, openPicker, row, sees } from "./plugin-driver";

const titles = ({ page }: Host) => page.locator(".insightmesh-row-title").allTextContents();
const shows = (host: Host, expected: string[]) => expect.poll(() => titles(host), { timeout: 5000 }).toEqual(expected);
const at = (day: string) => ({ create_time: Date.parse(day) / 1000 });

/** As from the system's file manager. */
async function drop({ page }: Host, path: string) {
  const { x, y } = (await page.getByText("Drop your").boundingBox())!;
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await session.send("Input.dispatchDragEvent", { type, x, y, data });
}

const CHATS = [
  chatgpt("a", ["Where is the café?", "By the harbour."], { ...at("2025-03-01"), title: "Zebra", gizmo_id: "g-p-1" }),
  chatgpt("b", ["Why?", "Because.", "And?", "So."], { ...at("2026-01-01"), title: "Harbour tides" }),
  chatgpt("c", ["When?", "Soon."], { ...at("2026-02-01"), title: "Apples" }),
];

it("searches titles and messages, filters, sorts, and selects all that match", async () => {
  const host = await openOffline();
  const { page } = host;
  await openPicker(host, CHATS);
  await shows(host, ["Apples", "Harbour tides", "Zebra"]);
  await page.getByLabel("Sort").selectOption("Longest first");
  await shows(host, ["Harbour tides", "Zebra", "Apples"]);
  await page.getByLabel("Project").selectOption("g-p-1");
  await shows(host, ["Zebra"]);
  await page.getByLabel("Project").selectOption("Any project");
  await page.getByLabel("Date").selectOption("February 2026");
  await shows(host, ["Apples"]);
  await page.getByLabel("Date").selectOption("Any date");
  await page.getByLabel("Search conversations").fill("HARBOUR");
  await shows(host, ["Harbour tides", "Zebra"]);
  await page.getByLabel("Select all that match").check();
  await page.getByLabel("Search in").selectOption("Titles only");
  await shows(host, ["Harbour tides"]);
  await page.getByLabel("Search conversations").fill("cafe");
  await sees(host, "0 of 3 conversations");
  await button(host, "Continue with 2").click();
  await sees(host, "2 conversations with 3 exchanges to process.");
  expect(host.writes).toEqual([]);
});

it("keeps a long list small, and reaches its end by keyboard", async () => {
  const host = await openOffline();
  await openPicker(
    host,
    Array.from({ length: 2000 }, (_, number) => chatgpt(String(number))),
  );
  for (const key of ["ArrowDown", "End", "Space"]) await host.page.keyboard.press(key);
  expect(await row(host, "Chat 1999").getAttribute("aria-selected")).toBe("true");
  expect((await titles(host)).length).toBeLessThan(30);
  await host.page.keyboard.press("Control+a");
  await button(host, "Continue with 2,000").waitFor();
});

it("previews a chat as text, so that nothing in it loads or runs", async () => {
  const host = await openOffline();
  const markup = '<img src="/from-the-chat.png" onerror="window.ran = true"> **bold**';
  await openPicker(host, [chatgpt("a", [markup, "Noted."], { title: "<b>Title</b>" })]);
  await row(host, "<b>Title</b>").click();
  await sees(host, markup);
  expect(await host.page.locator(".modal :is(img, b, strong)").count()).toBe(0);
});

it("leaves a private chat out of 'select all' until that is lifted", async () => {
  const host = await openOffline();
  await openPicker(host, CHATS);
  await row(host, "Zebra").click();
  await button(host, "Never import").click();
  await button(host, "Allow importing").waitFor();
  await host.page.keyboard.press("Escape");
  for (const path of filesIn(host.vault)) expect(readFileSync(join(host.vault, path), "utf8")).not.toContain("Zebra");

  await openPicker(host, CHATS);
  await host.page.getByLabel("Select all that match").check();
  await button(host, "Continue with 2").waitFor();
  await host.page.getByLabel("Status").selectOption("Never");
  await row(host, "Zebra").click();
  await button(host, "Allow importing").click();
  await host.page.getByLabel("Status").selectOption("Any status");
  await row(host, "Zebra").getByText("new").waitFor();
});

it("tells done, grown and changed apart, continues a changed chat and processes a done one again", async () => {
  const host = await openOffline();
  await importAll(host, CHATS);
  await openPicker(host, [
    { ...CHATS[0], ...chatgpt("a", ["Where is the café?", "By the harbour.", "Open?", "Yes."], { title: "Zebra" }) },
    chatgpt("b", ["Why?", "Because.", "Really?", "No."], { title: "Harbour tides" }),
    CHATS[2]!,
  ]);
  await row(host, "Zebra").getByText("grown").waitFor();
  await host.page.getByLabel("Select all that match").check();
  await button(host, "Continue with 3").click();
  await sees(host, "1 conversation with 1 exchange to process. 1 imported already.");
  await sees(host, '"Harbour tides" has changed since it was imported.');

  await button(host, "Back").click();
  await row(host, "Apples").getByText("done").click();
  await button(host, "Process again").click();
  await sees(host, "1 conversation with 1 exchange to process.");
  await button(host, "Back").click();
  await row(host, "Harbour tides").getByText("changed").click();
  await button(host, "Continue from the change").click();
  await button(host, "Import").click();
  await sees(host, "1 exchange processed");
});

it("reads several parts, a folder, a dropped file and a dropped folder", async () => {
  const host = await openOffline();
  await host.command("Import conversations");
  const parts = CHATS.map((chat, number) => zipFile(`part-${number}.zip`, [jsonFile([chat])]));
  await choose(host, ...(await Promise.all(parts)));
  await shows(host, ["Apples", "Harbour tides", "Zebra"]);

  await button(host, "Back").click();
  const folder = scratchFolder();
  writeFiles(folder, { "conversations.json": JSON.stringify([CHATS[0]]), "user.json": "{}", "a/photo.png": "" });
  const chooser = host.page.waitForEvent("filechooser");
  await button(host, "Choose folder").click();
  await (await chooser).setFiles(folder);
  await shows(host, ["Zebra"]);

  await button(host, "Back").click();
  await drop(host, join(folder, "conversations.json"));
  await shows(host, ["Zebra"]);

  await button(host, "Back").click();
  const media = Object.fromEntries(Array.from({ length: 250 }, (_, number) => [`export/${number}.png`, ""]));
  writeFiles(folder, { ...media, "export/conversations.json": JSON.stringify([CHATS[2]]) });
  await drop(host, join(folder, "export"));
  await shows(host, ["Apples"]);
});

it("names a broken conversation, and offers nothing from a file that was cut off", async () => {
  const host = await openOffline();
  await openPicker(host, [...CHATS, { id: "x", title: "Torn", mapping: 3 }]);
  await sees(host, /Skipped .*Torn/);
  await button(host, "Back").click();
  await choose(host, new File([JSON.stringify(EXAMPLE).slice(0, -200)], "conversations.json"));
  await sees(host, "conversations.json is incomplete");
  expect(await titles(host)).toEqual([]);
});
