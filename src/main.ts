import { Plugin } from "obsidian";
import { breathe } from "./breathe";
import { Context } from "./obsidian/context";
import { saveTyping } from "./obsidian/editors";
import type { Importer } from "./obsidian/import/importer";
import { mayBeUnfinished } from "./obsidian/import/unfinished";
import { registerLedger, showLedger } from "./obsidian/ledger/register";
import { registerPane, showPane } from "./obsidian/pane/register";
import { DEFAULT_SETTINGS, settingsFrom } from "./obsidian/settings";
import { SettingsTab } from "./obsidian/settings-tab";

/** The import's code starts up layer by layer, as all of it at once would hold up the interface. */
const IMPORT_LAYERS: (() => Promise<unknown>)[] = [
  () => import("./wiki/source-record"),
  () => import("./wiki/wiki"),
  () => import("./exports/listing"),
  () => import("./pipeline/amend"),
  () => import("./pipeline/import"),
];

async function importer(context: Context): Promise<Importer> {
  for (const load of IMPORT_LAYERS) await load().then(breathe);
  return (await import("./obsidian/import/importer")).importerOf(context);
}

type Job = (context: Context) => Promise<unknown>;

const openImport: Job = async (context) => (await importer(context)).open();

/** By name. A command's code is loaded when it is first run, which keeps Obsidian's start fast. */
const COMMANDS: Record<string, Job> = {
  "Import conversations": openImport,
  "Resume import": async (context) => (await importer(context)).resume(),
  "Cancel import": async (context) => (await importer(context)).runner.cancel(),
  "Show provenance": showPane,
  "Search wiki": async (context) => (await import("./obsidian/search")).showSearch(context),
  "Ask a question": async (context) => (await import("./obsidian/ask/modal")).showAsk(context),
  "Show ledger": showLedger,
  "Copy working set": async (context) => (await import("./obsidian/ledger/working-set")).copyWorkingSet(context),
  "Undo last import": async (context) => (await import("./obsidian/take-back")).undoLastImport(context),
  "Withdraw this conversation": async (context) => (await import("./obsidian/take-back")).withdrawConversation(context),
  "Critique this page": async (context) => (await import("./obsidian/review")).reviewOpenPage(context, "critique"),
  "Research this page": async (context) => (await import("./obsidian/review")).reviewOpenPage(context, "research"),
  "Check wiki": async (context) => (await import("./obsidian/check")).showCheck(context),
};

export default class InsightMeshPlugin extends Plugin {
  override settings = { ...DEFAULT_SETTINGS };

  override onload(): void {
    const context = new Context(this, this.settings);
    // Obsidian's start does not wait for the disk. Whatever needs the settings does.
    const settled = this.loadData().then((stored) => Object.assign(this.settings, settingsFrom(stored)));
    const start = (job: Job): void =>
      context.attempt(async () => {
        await Promise.all([settled, saveTyping(this.app)]);
        await job(context);
      });

    for (const [name, job] of Object.entries(COMMANDS))
      this.addCommand({ id: name.toLowerCase().replaceAll(" ", "-"), name, callback: () => start(job) });
    registerPane(context);
    registerLedger(context);
    this.addSettingTab(new SettingsTab(context));
    this.addRibbonIcon("messages-square", "Import conversations", () => start(openImport));
    this.app.workspace.onLayoutReady(() => {
      if (mayBeUnfinished(this.app)) start(async () => (await importer(context)).offerResume());
    });
  }
}
