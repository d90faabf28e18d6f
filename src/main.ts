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

/** Its code starts up in two steps, as all of it at once would hold up the interface. */
async function importer(context: Context): Promise<Importer> {
  await import("./wiki/wiki");
  await breathe();
  return (await import("./obsidian/import/importer")).importerOf(context);
}

/** By name. A command's code is loaded when it is first run, which keeps Obsidian's start fast. */
const COMMANDS: Record<string, (context: Context) => Promise<unknown>> = {
  "Import conversations": async (context) => (await importer(context)).open(),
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
  override settings = DEFAULT_SETTINGS;

  override async onload(): Promise<void> {
    this.settings = settingsFrom(await this.loadData());
    const context = new Context(this, this.settings);

    for (const [name, run] of Object.entries(COMMANDS)) {
      const id = name.toLowerCase().replaceAll(" ", "-");
      this.addCommand({
        id,
        name,
        callback: () => context.attempt(() => saveTyping(this.app).then(() => run(context))),
      });
    }
    registerPane(context);
    registerLedger(context);
    this.addSettingTab(new SettingsTab(context));
    this.addRibbonIcon("messages-square", "Import conversations", () =>
      context.attempt(async () => (await importer(context)).open()),
    );
    this.app.workspace.onLayoutReady(() => {
      if (mayBeUnfinished(this.app)) context.attempt(async () => (await importer(context)).offerResume());
    });
  }
}
