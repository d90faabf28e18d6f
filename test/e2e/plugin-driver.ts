// The steps that the plugin's browser tests share.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { jsonFile } from "../exports/builders";
import { type Host, type HostOptions, openHost } from "../support/browser";
import { type Settings, startMockApi } from "../support/mock-api";
import { REPOSITORY } from "../support/scratch";

export const KEY = "sk-ant-dummy-key-for-tests";
export const EXAMPLE_PATH = join(REPOSITORY, "examples/conversations.json");
export const EXAMPLE = JSON.parse(readFileSync(EXAMPLE_PATH, "utf8")) as object[];

export const openOffline = (options?: HostOptions) => openHost({ settings: { engine: "offline" }, ...options });

/** A host that has a key for a mock API. */
export async function openWithApi(mock: Settings = {}, options: HostOptions = {}) {
  const api = await startMockApi({ key: KEY, ...mock });
  onTestFinished(() => api.close());
  const settings = { apiKeySecret: "claude", baseUrl: api.url, ...options.settings };
  return { api, host: await openHost({ secrets: { claude: KEY }, ...options, settings }) };
}

export const button = ({ page }: Host, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const row = ({ page }: Host, title: string) => page.getByRole("listbox").getByRole("option", { name: title });
export const sees = ({ page }: Host, text: string | RegExp) => page.getByText(text).first().waitFor();

export async function choose(host: Host, ...files: File[]) {
  const chooser = host.page.waitForEvent("filechooser");
  await button(host, "Choose files").click();
  await (await chooser).setFiles(await Promise.all(files.map(upload)));
}

export const upload = async (file: File) => ({
  name: file.name,
  mimeType: "",
  buffer: Buffer.from(await file.arrayBuffer()),
});

export async function openPicker(host: Host, conversations: object[] = EXAMPLE) {
  await host.command("Import conversations");
  await choose(host, jsonFile(conversations));
  await host.page
    .getByRole("status")
    .getByText(/^[\d,]+ conversations?$/)
    .waitFor();
}

export async function reviewAll(host: Host, conversations?: object[]) {
  await openPicker(host, conversations);
  await host.page.getByLabel("Select all that match").check();
  await button(host, /^Continue with/).click();
}

export async function startAll(host: Host, conversations?: object[]) {
  await reviewAll(host, conversations);
  await button(host, "Import").click();
}

export async function importAll(host: Host, conversations?: object[]) {
  await startAll(host, conversations);
  await sees(host, /^Import finished$/);
  await button(host, "Done").click();
}

export function filesIn(vault: string) {
  const files = readdirSync(vault, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => relative(vault, join(parentPath, name))).sort();
}

export const pagesIn = (vault: string) =>
  filesIn(vault).filter((path) => /^InsightMesh\/(?!Index)[^/]+\.md$/.test(path));
