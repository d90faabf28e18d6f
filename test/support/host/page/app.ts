import type * as api from "obsidian";
import type { Boot } from "../protocol";
import { onOutsideChanges } from "./bridge";
import { CommandPalette, Commands } from "./commands";
import { declared } from "./declared";
import { FileExplorer } from "./file-explorer";
import { FileManager } from "./file-manager";
import { keymap, Scope } from "./keymap";
import type { WorkspaceLeaf } from "./leaf";
import { MarkdownView } from "./markdown-view";
import { MetadataCache } from "./metadata-cache";
import { Plugins } from "./plugin";
import { SecretStorage } from "./secrets";
import { SettingsWindow } from "./settings-window";
import { Shell } from "./shell";
import { Vault } from "./vault";
import { EmptyView } from "./views";
import { Workspace } from "./workspace";

export class App extends declared<api.App>() {
  declare vault: Vault;
  declare workspace: Workspace;
  declare metadataCache: MetadataCache;
  keymap = keymap;
  scope = new Scope();
  secretStorage = new SecretStorage();
  fileManager: api.FileManager = new FileManager(this);
  readonly commands: Commands = new Commands(this);
  readonly setting: SettingsWindow = new SettingsWindow(this);
  readonly plugins: Plugins;
  readonly shell = new Shell();
  readonly postProcessors: api.MarkdownPostProcessor[] = [];
  readonly viewCreators = new Map<string, (leaf: WorkspaceLeaf) => api.View>([
    ["empty", (leaf) => new EmptyView(leaf)],
    ["markdown", (leaf) => new MarkdownView(leaf)],
    ["file-explorer", (leaf) => new FileExplorer(leaf)],
  ]);

  constructor(boot: Boot, obsidian: object) {
    super();
    this.vault = new Vault(boot.vaultName, boot.configDir);
    this.metadataCache = new MetadataCache(this.vault);
    this.workspace = new Workspace(this, this.shell.workspaceEl);
    this.plugins = new Plugins(this, boot.plugin, obsidian);
    this.shell.furnish(this);
    const note = () => this.workspace.getActiveViewOfType(MarkdownView);
    this.#addCommand("command-palette:open", "Open command palette", "p", () => new CommandPalette(this).open());
    this.#addCommand("app:open-settings", "Open settings", ",", () => this.setting.open());
    this.#addCommand("markdown:toggle-preview", "Toggle reading view", "e", () => note()?.toggleMode());
    this.#addCommand("editor:save-file", "Save current file", "s", () => note()?.save());
  }

  /** The plugin loads into an empty vault, and then sees `create` for every file. */
  async start(entries: Boot["entries"]) {
    await this.plugins.enablePlugin().catch(reportError);
    this.vault.apply(entries);
    this.metadataCache.restore(entries);
    onOutsideChanges((changes) => this.vault.apply(changes));
    await this.workspace.restore();
    this.metadataCache.trigger("resolved");
  }

  isDarkMode() {
    return document.body.hasClass("theme-dark");
  }
  loadLocalStorage(key: string) {
    return JSON.parse(localStorage.getItem(`vault-${key}`) ?? "null");
  }
  saveLocalStorage(key: string, data: unknown) {
    localStorage.setItem(`vault-${key}`, JSON.stringify(data ?? null));
  }

  #addCommand(id: string, name: string, key: string, callback: () => unknown) {
    this.commands.commands[id] = { id, name, callback };
    this.scope.register(["Mod"], key, () => (callback(), false));
  }
}
