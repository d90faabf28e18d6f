import { Plugin } from "obsidian";
import { Context } from "./obsidian/context";
import { DEFAULT_SETTINGS, settingsFrom } from "./obsidian/settings";

/** By name. A command's code is loaded when it is first run, which keeps Obsidian's start fast. */
const COMMANDS: Record<string, (context: Context) => Promise<unknown>> = {};

export default class InsightMeshPlugin extends Plugin {
  override settings = DEFAULT_SETTINGS;

  override async onload(): Promise<void> {
    this.settings = settingsFrom(await this.loadData());
    const context = new Context(this, this.settings);

    for (const [name, run] of Object.entries(COMMANDS)) {
      const id = name.toLowerCase().replaceAll(" ", "-");
      this.addCommand({ id, name, callback: () => context.attempt(() => run(context)) });
    }
  }
}
