import type * as api from "obsidian";
import { setIcon } from "./functions";
import { Keymap } from "./keymap";
import { later } from "./leaks";
import { Menu } from "./menu";
import { TFolder } from "./vault";
import { ItemView } from "./views";

/** Obsidian draws only the rows in sight. Here a folder shows its first rows, so that its size costs nothing. */
const MOST_ROWS = 60;

export class FileExplorer extends ItemView {
  icon = "folder-closed";
  readonly #expanded = new WeakSet<api.TFolder>();
  #drawing?: number;

  getViewType() {
    return "file-explorer";
  }
  getDisplayText() {
    return "Files";
  }

  protected async onOpen() {
    const { vault, workspace } = this.app;
    const drawSoon = () => (this.#drawing ??= later(() => this.#draw(), 200));
    for (const name of ["create", "delete", "rename"]) this.registerEvent((vault as api.Events).on(name, drawSoon));
    const reveal = (file: api.TFile | null) => {
      for (let folder = file?.parent; folder; folder = folder.parent) this.#expanded.add(folder);
      this.#draw();
    };
    this.registerEvent(workspace.on("file-open", reveal));
    this.contentEl.addClass("nav-files-container");
    this.#draw();
  }

  #draw() {
    this.#drawing = undefined;
    this.contentEl.empty();
    this.#drawFolder(this.app.vault.getRoot(), this.contentEl);
  }

  #drawFolder(folder: api.TFolder, parent: HTMLElement) {
    const { workspace } = this.app;
    const folders = folder.children.filter((child) => child instanceof TFolder);
    const files = folder.children.filter((child) => !(child instanceof TFolder)).slice(0, MOST_ROWS);
    for (const file of [folders, files].flatMap((group) => group.sort((a, b) => a.name.localeCompare(b.name)))) {
      const kind = file instanceof TFolder ? "nav-folder" : "nav-file";
      const item = parent.createDiv(`tree-item ${kind}`);
      const row = item.createDiv({
        cls: `tree-item-self is-clickable ${kind}-title`,
        attr: { "data-path": file.path },
      });
      row.createDiv({ cls: "tree-item-inner", text: file.name.replace(/\.md$/, "") });
      row.toggleClass("is-active", file === workspace.getActiveFile());
      row.oncontextmenu = (event) => {
        const menu = new Menu();
        workspace.trigger("file-menu", menu, file, "file-explorer-context-menu");
        menu.showAtMouseEvent(event);
        return false;
      };
      if (file instanceof TFolder) {
        const open = this.#expanded.has(file);
        setIcon(row.createDiv(`tree-item-icon collapse-icon${open ? "" : " is-collapsed"}`), "chevron-down");
        row.onclick = () => (this.#expanded[open ? "delete" : "add"](file), this.#draw());
        if (open) this.#drawFolder(file, item.createDiv("tree-item-children"));
      } else row.onclick = (event) => void workspace.getLeaf(Keymap.isModEvent(event)).openFile(file as api.TFile);
    }
  }
}
