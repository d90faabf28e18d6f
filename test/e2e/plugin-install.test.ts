import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { NOTHING_LEFT, openHost } from "../support/browser";
import { builtPlugin } from "../support/build";
import { scratchFolder } from "../support/scratch";
import { button, openOffline, openWithApi, pagesIn, reviewAll, sees } from "./plugin-driver";

it("imports an export in an empty vault that has only the three files of a release", async () => {
  const vault = scratchFolder();
  for (const name of ["main.js", "manifest.json", "styles.css"])
    cpSync(join(builtPlugin(), name), join(vault, ".obsidian/plugins/insightmesh", name));
  const host = await openHost({ vault, plugin: "installed", offline: true });
  await reviewAll(host);
  await button(host, "Use the offline engine").click();
  await button(host, "Import").click();
  await sees(host, "20 exchanges processed");
  expect(pagesIn(vault)).toContainEqual(expect.stringMatching(/sourdough/i));
  expect(host.blocked).toEqual([]);
});

it("reads no note and sends no request at start", async () => {
  const { api, host } = await openWithApi({}, { files: { "Mine.md": "Text" } });
  await host.page.getByLabel("Import conversations").waitFor();
  expect(host.calls.filter((call) => !JSON.stringify(call).includes("data.json"))).toEqual([]);
  expect([api.requests, host.blocked]).toEqual([[], []]);
  expect(await host.unloadPlugin()).toEqual(NOTHING_LEFT);
});

it("is strict code, all in ASCII", () => {
  const code = readFileSync(join(builtPlugin(), "main.js"), "utf8");
  expect(code.slice(0, 13)).toBe('"use strict";');
  // One other character doubles the memory of the whole text. The build cannot escape one in a tagged template.
  expect(code.match(/.{0,30}\P{ASCII}/gu)).toBeNull();
});

it("keeps the command ids that hotkeys and scripts rely on", async () => {
  const host = await openOffline();
  const ids = await host.run((app) => Object.keys(app.commands.commands).filter((id) => id.startsWith("insightmesh:")));
  expect(ids.map((id) => id.split(":")[1]).sort()).toEqual([
    "ask-a-question",
    "cancel-import",
    "check-wiki",
    "copy-working-set",
    "critique-this-page",
    "import-conversations",
    "research-this-page",
    "resume-import",
    "search-wiki",
    "show-ledger",
    "show-provenance",
    "undo-last-import",
    "withdraw-this-conversation",
  ]);
});
