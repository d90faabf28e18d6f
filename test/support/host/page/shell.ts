import type { App } from "./app";
import { iconButton, Platform } from "./functions";
import { Menu } from "./menu";

/** The frame around the workspace: a ribbon and a status bar on a desktop, a navigation bar on a phone. */
export class Shell {
  readonly #appEl = document.body.createDiv("app-container");
  readonly workspaceEl = this.#appEl.createDiv("workspace");
  /** On a phone it is never attached. */
  readonly statusBarEl = createDiv("status-bar");
  readonly #ribbonEl = this.workspaceEl.createDiv("workspace-ribbon side-dock-ribbon mod-left");
  readonly #actionsEl = this.#ribbonEl.createDiv("side-dock-actions");
  readonly #actions = new WeakMap<Element, { icon: string; title: string }>();

  addRibbonIcon(icon: string, title: string, callback: (event: MouseEvent) => unknown) {
    const el = iconButton(this.#actionsEl, icon, title, callback);
    el.addClass("side-dock-ribbon-action");
    this.#actions.set(el, { icon, title });
    return el;
  }

  furnish({ workspace, commands, vault }: App) {
    const palette = () => commands.executeCommandById("command-palette:open");
    const footer = workspace.leftSplit.el.createDiv({ cls: "workspace-sidedock-vault-profile", text: vault.getName() });
    iconButton(footer, "settings", "Open settings", () => commands.executeCommandById("app:open-settings"));
    this.addRibbonIcon("terminal", "Open command palette", palette);
    if (Platform.isMobile) {
      const bar = this.#appEl.createDiv("mobile-navbar");
      iconButton(bar, "folder-closed", "Files", () => workspace.leftSplit.expand());
      iconButton(bar, "terminal", "Commands", palette);
      iconButton(bar, "menu", "Menu", (event) => this.#ribbonMenu().showAtMouseEvent(event));
      return;
    }
    this.#appEl.append(this.statusBarEl);
    this.#ribbonEl.prepend(
      iconButton(this.#ribbonEl, "panel-left", "Toggle left sidebar", () => workspace.leftSplit.toggle()),
    );
    iconButton(workspace.rootSplit.barEl, "panel-right", "Toggle right sidebar", () => workspace.rightSplit.toggle());
  }

  #ribbonMenu() {
    const menu = new Menu();
    for (const el of this.#actionsEl.children) {
      const { icon, title } = this.#actions.get(el)!;
      menu.addItem((item) =>
        item
          .setIcon(icon)
          .setTitle(title)
          .onClick(() => (el as HTMLElement).click()),
      );
    }
    return menu;
  }
}
