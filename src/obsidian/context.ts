import { type App, Keymap, type Modal, Notice, type OpenViewState, type Plugin, type UserEvent } from "obsidian";
import { messageOf, UserError } from "../errors";
import { LEAVE } from "../model/stop";
import type { ModelSettings } from "../pipeline/engines";
import type { Controls } from "../pipeline/session";
import type { Wiki } from "../wiki/wiki";
import { lockOwner } from "./lock-owner";
import { requestUrlFetch } from "./request-url-fetch";
import { DEFAULT_SETTINGS, type Settings } from "./settings";
import { VaultStore } from "./vault-store";

const NOTICE_MS = 12_000;

/** All that a feature gets from the plugin. Making it reads nothing from the vault. */
export class Context {
  readonly app: App;
  readonly store: VaultStore;
  /** For whatever changes the wiki or calls a model. The signal aborts when the plugin unloads. */
  readonly controls: Controls & { signal: AbortSignal };
  private opened: Promise<Wiki> | undefined;

  constructor(
    readonly plugin: Plugin,
    readonly settings: Settings,
  ) {
    this.app = plugin.app;
    this.store = new VaultStore(plugin.app);
    const unloaded = new AbortController();
    plugin.register(() => unloaded.abort(LEAVE));
    this.controls = { signal: unloaded.signal, owner: lockOwner(this.app), onWarning: (message) => this.tell(message) };
  }

  /** The one wiki that all features share, caught up with the vault. */
  async wiki(): Promise<Wiki> {
    const wiki = this.opened && (await this.opened.catch(() => undefined));
    if (!wiki) return (this.opened = this.ownWiki());
    await wiki.refresh();
    return wiki;
  }

  /** For a long run, whose catalog must not change under it when a view catches up. */
  async ownWiki(): Promise<Wiki> {
    return (await import("../wiki/wiki")).Wiki.open(this.store);
  }

  /** For a job that the user can cancel. It also aborts when the plugin unloads. */
  controller(): AbortController {
    const controller = new AbortController();
    this.plugin.register(() => controller.abort(LEAVE));
    return controller;
  }

  saveSettings(changes: Partial<Settings>): Promise<void> {
    return this.plugin.saveData(Object.assign(this.settings, changes));
  }

  modelSettings(): ModelSettings {
    const { apiKeySecret, mainModel, smallModel, prices, maxCostUsd, baseUrl } = this.settings;
    return {
      apiKey: (apiKeySecret && this.app.secretStorage.getSecret(apiKeySecret)?.trim()) || "",
      baseUrl,
      models: {
        main: mainModel.trim() || DEFAULT_SETTINGS.mainModel,
        small: smallModel.trim() || DEFAULT_SETTINGS.smallModel,
      },
      prices,
      maxCostUsd,
      fallbackFetch: requestUrlFetch,
    };
  }

  /** Why Claude cannot be called from this device, if it cannot. */
  keyProblem(): string | null {
    if (this.modelSettings().apiKey) return null;
    return this.settings.apiKeySecret
      ? "The API key is not on this device, because Obsidian never syncs secrets. Enter it here too."
      : "There is no API key yet. Enter one in the settings, or use the offline engine.";
  }

  /** Opens `Note.md` or `Note.md#^anchor`, in a new tab when the event asks for one. */
  async open(path: string, event?: UserEvent, state?: OpenViewState): Promise<void> {
    const note = path.replace(/\.md#.*/, ".md");
    // Obsidian would create a note that is missing.
    if (!this.app.vault.getFileByPath(note)) throw new UserError(`${note} has been moved or deleted.`);
    await this.app.workspace.openLinkText(path, "", Keymap.isModEvent(event), state);
  }

  /** Opens a modal that closes when the plugin unloads. */
  show(modal: Modal): void {
    const { signal } = this.controls;
    if (signal.aborted) return;
    const close = (): void => modal.close();
    signal.addEventListener("abort", close);
    modal.setCloseCallback(() => signal.removeEventListener("abort", close)).open();
  }

  /** A notice that stays long enough for a few sentences. */
  tell(text: string): void {
    if (!this.controls.signal.aborted) new Notice(text, NOTICE_MS);
  }

  /** Starts a job that nobody awaits, such as a click's. Its failure shows as a notice. */
  attempt(job: () => unknown): void {
    (async () => await job())().catch((error: unknown) => this.tell(messageOf(error)));
  }
}
