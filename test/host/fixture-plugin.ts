import { ConfirmationModal, ItemView, Notice, Plugin, PluginSettingTab, Setting } from "obsidian";
import { VaultStore } from "../../src/obsidian/vault-store";

class Pane extends ItemView {
  icon = "history";

  getViewType() {
    return "fixture-pane";
  }
  getDisplayText() {
    return "Fixture";
  }

  async onOpen() {
    const show = () => this.contentEl.setText(`Showing ${this.app.workspace.getActiveFile()?.basename}`);
    this.registerEvent(this.app.workspace.on("file-open", show));
    show();
  }
}

class Tab extends PluginSettingTab {
  getSettingDefinitions() {
    const validate = (cap) => (cap > 0 ? undefined : "Must be above zero.");
    return [
      { name: "Key", desc: "Kept in secret storage.", control: { type: "secret", key: "key" } },
      { name: "Size", control: { type: "dropdown", key: "size", options: { s: "Small", l: "Large" } } },
      { type: "group", heading: "Limits", items: [{ name: "Cap", control: { type: "number", key: "cap", validate } }] },
      { type: "page", name: "Advanced", items: [{ name: "Label", control: { type: "text", key: "label" } }] },
    ];
  }
}

export default class Fixture extends Plugin {
  store = new VaultStore(this.app);
  seen = { created: [], deferred: [], node: [typeof Buffer, typeof process, typeof global] };
  require = require;

  async onload() {
    const { vault, workspace } = this.app;
    this.settings = { size: "s", cap: 10, ...(await this.loadData()) };
    this.addSettingTab(new Tab(this.app, this));
    this.registerView("fixture-pane", (leaf) => new Pane(leaf));
    this.registerEvent(vault.on("create", (file) => this.seen.created.push(file.path)));
    this.registerEvent(
      workspace.on("file-menu", (menu, file) =>
        menu.addItem((item) => item.setTitle("Greet").onClick(() => new Notice(`Hello, ${file.name}`))),
      ),
    );
    this.registerInterval(window.setInterval(() => undefined, 1000));
    this.registerDomEvent(document, "click", () => undefined);
    this.registerMarkdownPostProcessor((el, context) =>
      el.setAttr("data-line", context.getSectionInfo(el)?.lineStart ?? null),
    );
    this.addStatusBarItem().setText("Fixture is ready");
    this.addRibbonIcon("import", "Ask", () => this.ask());
    this.addCommand({ id: "ask", name: "Ask", callback: () => this.ask() });
    this.addCommand({
      id: "show",
      name: "Show pane",
      callback: () => workspace.ensureSideLeaf("fixture-pane", "right"),
    });
    this.addCommand({
      id: "leak",
      name: "Leak",
      checkCallback: (checking) => (checking ? !!workspace.getActiveFile() : this.leak()),
    });
    workspace.onLayoutReady(
      () => (this.seen.deferred = workspace.getLeavesOfType("fixture-pane").map((leaf) => leaf.isDeferred)),
    );
  }

  ask() {
    const modal = new ConfirmationModal(this.app).setTitle("Go ahead?");
    new Setting(modal.contentEl).setName("Find").addSearch((search) => search.setPlaceholder("Search..."));
    new Setting(modal.contentEl)
      .setName("Everything")
      .setDesc("Also the old ones.")
      .addToggle((toggle) => toggle.setValue(true));
    new Setting(modal.contentEl).setName("Progress").addProgressBar((bar) => bar.setValue(40));
    modal.addButton((button) =>
      button
        .setButtonText("Go")
        .setCta()
        .onClick(() => void new Notice("Gone ahead")),
    );
    modal.addCancelButton().open();
  }

  leak() {
    window.setInterval(() => undefined, 5000);
    document.addEventListener("selectionchange", () => undefined);
    this.app.workspace.on("layout-change", () => undefined);
  }
}
