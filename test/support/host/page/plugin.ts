import type * as api from "obsidian";
import type { Boot } from "../protocol";
import type { App } from "./app";
import { declared } from "./declared";
import { Component } from "./events";
import { Platform, requireApiVersion } from "./functions";
import { MarkdownView } from "./markdown-view";

export class Plugin extends declared<api.Plugin>(Component) {
  declare app: App;

  constructor(app: App, manifest: api.PluginManifest) {
    super();
    this.app = app;
    this.manifest = manifest;
  }

  onUserEnable() {}

  addCommand(given: api.Command) {
    const command = { ...given, id: `${this.manifest.id}:${given.id}`, name: `${this.manifest.name}: ${given.name}` };
    if (command.id in this.app.commands.commands) throw new Error(`The command ${command.id} exists already.`);
    this.app.commands.commands[command.id] = command;
    this.register(() => this.removeCommand(given.id));
    return command;
  }

  removeCommand(id: string) {
    delete this.app.commands.commands[`${this.manifest.id}:${id}`];
  }
  addRibbonIcon(icon: string, title: string, callback: (event: MouseEvent) => unknown) {
    return this.#own(this.app.shell.addRibbonIcon(icon, title, callback));
  }
  addStatusBarItem() {
    return this.#own(this.app.shell.statusBarEl.createDiv(`status-bar-item plugin-${this.manifest.id}`));
  }

  addSettingTab(content: api.PluginSettingTab) {
    const { setting } = this.app;
    setting.tab = { name: this.manifest.name, content };
    content.update();
    this.register(() => {
      setting.close();
      setting.tab = undefined;
    });
  }

  registerView(type: string, create: api.ViewCreator) {
    const { viewCreators, workspace } = this.app;
    if (viewCreators.has(type)) throw new Error(`Attempting to register an existing view type "${type}"`);
    viewCreators.set(type, create);
    workspace.layoutChanged();
    this.register(() => {
      viewCreators.delete(type);
      for (const leaf of workspace.getLeavesOfType(type)) void leaf.defer();
    });
  }

  registerMarkdownPostProcessor(processor: api.MarkdownPostProcessor) {
    const { postProcessors, workspace } = this.app;
    const rerender = () => workspace.iterateAllLeaves(({ view }) => view instanceof MarkdownView && view.rerender());
    postProcessors.push(processor);
    rerender();
    this.register(() => (postProcessors.remove(processor), rerender()));
    return processor;
  }

  async loadData() {
    const { adapter } = this.app.vault;
    const path = `${this.manifest.dir}/data.json`;
    return (await adapter.exists(path)) ? JSON.parse(await adapter.read(path)) : null;
  }

  async saveData(data: unknown) {
    const { adapter, configDir } = this.app.vault;
    const text = JSON.stringify(data, null, 2);
    // The folder is made only now, so that merely opening a vault leaves it as it was.
    for (const folder of [configDir, `${configDir}/plugins`, this.manifest.dir!])
      if (!(await adapter.exists(folder))) await adapter.mkdir(folder).catch(() => undefined);
    await adapter.write(`${this.manifest.dir}/data.json`, text);
  }

  #own(el: HTMLElement) {
    this.register(() => el.remove());
    return el;
  }
}

/** Runs a built main.js as CommonJS. */
function evaluate(source: string, id: string, obsidian: object): typeof Plugin {
  const require = (name: string) => {
    if (name !== "obsidian") throw new Error(`Cannot find module '${name}'`);
    return obsidian;
  };
  const module = { exports: {} as { default?: typeof Plugin } };
  window.eval(`(function (require, module, exports) {${source}\n})\n//# sourceURL=plugin:${id}`)(
    require,
    module,
    module.exports,
  );
  return module.exports.default ?? (module.exports as typeof Plugin);
}

export class Plugins {
  readonly plugins: Record<string, Plugin> = {};
  /** How long the latest load took, until `onload` had ended. */
  loadMs = 0;

  constructor(
    private readonly app: App,
    private readonly files: Boot["plugin"],
    private readonly obsidian: object,
  ) {}

  async enablePlugin() {
    const { manifest, main, styles } = this.files;
    if (!requireApiVersion(manifest.minAppVersion))
      throw new Error(`The plugin needs Obsidian ${manifest.minAppVersion}.`);
    if (manifest.isDesktopOnly && Platform.isMobile) throw new Error("The plugin does not run on a phone.");
    const dir = `${this.app.vault.configDir}/plugins/${manifest.id}`;
    const start = performance.now();
    const plugin = new (evaluate(main, manifest.id, this.obsidian))(this.app, { ...manifest, dir });
    const styleEl = document.head.createEl("style", { text: styles });
    plugin.register(() => styleEl.remove());
    await (this.plugins[manifest.id] = plugin).load();
    this.loadMs = performance.now() - start;
  }

  disablePlugin() {
    const { id } = this.files.manifest;
    this.plugins[id]?.unload();
    delete this.plugins[id];
  }
}
