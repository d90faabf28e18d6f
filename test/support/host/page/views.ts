import type * as api from "obsidian";
import type { App } from "./app";
import { declared } from "./declared";
import { Component } from "./events";
import { iconButton, Platform } from "./functions";
import type { WorkspaceLeaf } from "./leaf";
import { Menu } from "./menu";

export abstract class View extends declared<api.View>(Component) {
  declare app: App;
  icon = "file";
  navigation = false;
  scope: api.Scope | null = null;

  constructor(leaf: WorkspaceLeaf) {
    super();
    this.app = leaf.app;
    this.leaf = leaf;
    // Asked before a subclass has set its fields, as in Obsidian.
    this.containerEl = createDiv({ cls: "workspace-leaf-content", attr: { "data-type": this.getViewType() } });
  }

  /** Obsidian has undeclared members named `open` and `close` too, so a view must not take these names. */
  async open(parent: HTMLElement) {
    parent.append(this.containerEl);
    this.load();
    await this.onOpen();
  }

  async close() {
    this.containerEl.remove();
    this.unload();
    await this.onClose();
  }

  protected async onOpen() {}
  protected async onClose() {}
  getState(): Record<string, unknown> {
    return {};
  }
  getEphemeralState() {
    return {};
  }
  getIcon() {
    return this.icon;
  }
  onResize() {}
}

// These do nothing until a subclass overrides them.
Object.assign(View.prototype, { async setState() {}, setEphemeralState() {}, onPaneMenu() {} });

export abstract class ItemView extends View implements api.ItemView {
  contentEl: HTMLElement;
  readonly #actions: HTMLElement;

  constructor(leaf: WorkspaceLeaf) {
    super(leaf);
    const header = this.containerEl.createDiv("view-header");
    const { leftSplit, rightSplit } = this.app.workspace;
    if (Platform.isMobile) iconButton(header, "panel-left", "Open left sidebar", () => leftSplit.expand());
    header.createDiv("view-header-title");
    this.#actions = header.createDiv("view-actions");
    if (Platform.isMobile) this.addAction("panel-right", "Open right sidebar", () => rightSplit.expand());
    this.addAction("ellipsis-vertical", "More options", (event) => {
      const menu = new Menu();
      this.onPaneMenu(menu, "more-options");
      menu.showAtMouseEvent(event);
    });
    this.contentEl = this.containerEl.createDiv("view-content");
  }

  addAction(icon: string, title: string, callback: (event: MouseEvent) => unknown) {
    const el = iconButton(this.#actions, icon, title, callback);
    el.addClass("view-action");
    this.#actions.prepend(el);
    return el;
  }
}

export class EmptyView extends ItemView {
  navigation = true;

  getViewType() {
    return "empty";
  }
  getDisplayText() {
    return "New tab";
  }

  protected async onOpen() {
    this.contentEl.createDiv({ cls: "empty-state", text: "No file is open" });
  }
}
