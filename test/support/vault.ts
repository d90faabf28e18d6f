import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "yaml";
import type { Reviewer } from "../../src/agents/engine";
import { FolderStore } from "../../src/cli/folder-store";
import { openInput } from "../../src/cli/input";
import { readConversations } from "../../src/exports/read";
import { DEFAULT_MODELS } from "../../src/model/prices";
import { importSelection } from "../../src/pipeline/import";
import type { Stage } from "../../src/pipeline/jobs";
import { reviewPage } from "../../src/pipeline/review/one-page";
import { selectConversations, type ImportOptions } from "../../src/pipeline/selection";
import { recover } from "../../src/pipeline/session";
import type { ImportControls } from "../../src/pipeline/tally";
import { runToUndo, takeBack } from "../../src/pipeline/undo";
import type { Store } from "../../src/store";
import { findPage } from "../../src/wiki/find-page";
import { Wiki } from "../../src/wiki/wiki";
import { exportFile } from "./chats";
import type { MockApi } from "./mock-api";
import { scratchFolder } from "./scratch";

/** Runs in one test follow each other, so a lock that is still there is a dead run's. */
export const CONTROLS = { owner: { name: "test", isDead: () => true } };

interface Options extends Partial<ImportOptions>, Pick<ImportControls, "signal" | "onProgress"> {
  /** With it the engine is Claude, and without it offline. */
  api?: MockApi;
  store?: Store;
  maxCostUsd?: number;
}

export const settingsFor = (api?: MockApi, maxCostUsd = 10) => ({
  apiKey: "dummy-key-for-tests",
  baseUrl: api?.url,
  models: DEFAULT_MODELS,
  maxCostUsd,
  waitScale: 0.01,
});

/** Options for an import that the user cancels as this stage begins. */
export function cancelledAt(at: Stage): Options {
  const controller = new AbortController();
  return { signal: controller.signal, onProgress: ({ stage }) => stage === at && controller.abort() };
}

/** A real folder, the core to run on it, and what a user could do to it or see in it. */
export class TestVault {
  readonly store: FolderStore;

  constructor(readonly folder = scratchFolder()) {
    this.store = new FolderStore(folder);
  }

  copy() {
    const copy = new TestVault();
    fs.cpSync(this.folder, copy.folder, { recursive: true, preserveTimestamps: true });
    return copy;
  }

  /** The vault as Obsidian Sync gives it to another device. */
  synced() {
    const copy = new TestVault();
    for (const path of this.notes()) copy.write(path, this.read(path));
    return copy;
  }

  async import(
    input: unknown[] | string,
    { api, store = this.store, signal, onProgress, maxCostUsd, ...options }: Options = {},
  ) {
    const path = typeof input === "string" ? input : exportFile(input);
    const files = await openInput(path);
    const wiki = await Wiki.open(store);
    await recover(wiki, CONTROLS);
    const engine = api ? "claude" : "offline";
    const defaults = { engine, exportPath: basename(path), reprocess: false, batchApi: false, named: false } as const;
    const selection = await selectConversations(wiki, readConversations(files), { ...defaults, ...options });
    const log = await importSelection(wiki, selection, readConversations(files), {
      ...CONTROLS,
      settings: settingsFor(api, maxCostUsd),
      signal,
      onProgress,
    });
    return { ...log, refused: selection.refused };
  }

  async undo(store: Store = this.store) {
    const wiki = await Wiki.open(store);
    return takeBack(wiki, await runToUndo(wiki, CONTROLS), CONTROLS);
  }

  async withdraw(conversationId: string, onWarning?: (message: string) => void) {
    return takeBack(await Wiki.open(this.store), { conversationId }, { ...CONTROLS, onWarning });
  }

  async review(reviewer: Reviewer, path: string, api: MockApi, maxCostUsd?: number) {
    const wiki = await Wiki.open(this.store);
    return reviewPage(wiki, reviewer, findPage(wiki, path).id, { ...CONTROLS, settings: settingsFor(api, maxCostUsd) });
  }

  files(under = "") {
    if (!this.has(under)) return [];
    const paths = fs.readdirSync(join(this.folder, under), { recursive: true, encoding: "utf8" });
    return paths
      .map((path) => join(under, path))
      .filter((path) => fs.statSync(join(this.folder, path)).isFile())
      .sort();
  }

  notes() {
    return this.files().filter((path) => path.endsWith(".md") && !/(^|\/)\./.test(path));
  }

  pages() {
    return this.notes().filter(
      (path) => /^insightmesh_id: "?[0-9a-z]{7}"?\r?$/m.test(this.read(path)) && !path.endsWith("Skipped.md"),
    );
  }

  has(path: string) {
    return fs.existsSync(join(this.folder, path));
  }

  read(path: string) {
    return fs.readFileSync(join(this.folder, path), "utf8");
  }

  json(path: string) {
    return JSON.parse(this.read(path));
  }

  properties(path: string) {
    return parse(this.read(path).split(/^---\r?$/m)[1]);
  }

  cursor(id: string) {
    return this.json(this.cursorPath(id));
  }

  cursorPath(id: string) {
    return this.files().find((path) => path.endsWith(`${id}.checkpoint.json`))!;
  }

  write(path: string, text: string) {
    fs.mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    fs.writeFileSync(join(this.folder, path), text);
  }

  edit(path: string, change: (text: string) => string) {
    this.write(path, change(this.read(path)));
  }

  /** What stands under a note's frontmatter. */
  body(path: string) {
    return this.read(path).replace(/^[^]*?\n---\r?\n/, "");
  }

  editBody(path: string, change: (body: string) => string) {
    const body = this.body(path);
    this.edit(path, (text) => text.slice(0, text.length - body.length) + change(body));
  }

  remove(path: string) {
    fs.rmSync(join(this.folder, path), { recursive: true });
  }

  /** Moves a note or a folder, and rewrites the links to a renamed note as Obsidian does. */
  move(from: string, to: string) {
    fs.mkdirSync(dirname(join(this.folder, to)), { recursive: true });
    fs.renameSync(join(this.folder, from), join(this.folder, to));
    if (!from.endsWith(".md")) return;
    const [old, name] = [basename(from, ".md"), basename(to, ".md")];
    for (const path of this.notes()) {
      this.edit(path, (text) =>
        text.replace(/\[\[([^\]|#]+)/g, (link, target) => (basename(target) === old ? `[[${name}` : link)),
      );
    }
  }

  git(...args: string[]) {
    const history = dirname(this.files().find((path) => path.endsWith(".history/.git/HEAD"))!).slice(0, -5);
    return execFileSync("git", ["-C", join(this.folder, history), ...args], { encoding: "utf8", stdio: "pipe" });
  }

  /** Every file's text, by path. */
  contents(paths = this.files()) {
    return Object.fromEntries(paths.map((path) => [path, this.read(path)]));
  }

  /** Notes, records, ledgers and cursors, without times and what follows from them, as the price does through caching. */
  timeless() {
    const kept = this.files().filter((path) =>
      /\.history\/(checkpoints|pages|ledger)\/|\.checkpoint\.json$/.test(path),
    );
    const blank = (text: string) =>
      text
        .replace(/20(2[7-9]|[3-9]\d)-\d\d-\d\dT[\d:.-]+Z/g, "TIME")
        .replace(/"(before|after|cost_usd)": [^,\n]+/g, "VARIES");
    return Object.fromEntries([...this.notes(), ...kept].map((path) => [path, blank(this.read(path))]));
  }

  /** Citations without a footnote, and footnotes whose note or anchor is missing. */
  danglingCitations() {
    const byName = new Map(this.notes().map((path) => [basename(path, ".md"), this.read(path)]));
    return this.pages().flatMap((path) => {
      const text = this.read(path);
      const undefinedOnes = [...text.matchAll(/(?<!\\)\[\^(\w{7})\](?!:)/g)].filter(
        ([marker]) => !text.includes(`${marker}:`),
      );
      const dead = [...text.matchAll(/\[\[([^\]|#]+)#\^(\w+)/g)].filter(
        ([, name, anchor]) => !byName.get(basename(name))?.includes(`\n^${anchor}`),
      );
      return [...undefinedOnes, ...dead].map(([citation]) => `${path}: ${citation}`);
    });
  }
}
