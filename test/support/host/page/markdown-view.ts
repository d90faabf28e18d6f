import { applyPatch, structuredPatch } from "diff";
import type * as api from "obsidian";
import { frontmatterOf, parseMetadata } from "../metadata";
import { Editor } from "./editor";
import { Component } from "./events";
import { setIcon } from "./functions";
import { Keymap } from "./keymap";
import type { WorkspaceLeaf } from "./leaf";
import { later } from "./leaks";
import { renderSections } from "./markdown";
import { ItemView } from "./views";

const SAVE_DELAY_MS = 2000;

function renderProperties(parent: HTMLElement, properties: object) {
  const box = parent.createDiv("metadata-container");
  box.createDiv({ cls: "metadata-properties-heading", text: "Properties" });
  for (const [key, value] of Object.entries(properties)) {
    const nested = [value].flat().some((item) => item && typeof item === "object");
    const row = box.createDiv({ cls: "metadata-property", attr: { "data-property-key": key } });
    const keyEl = row.createDiv("metadata-property-key");
    const byType = Array.isArray(value) ? "list" : typeof value === "number" ? "binary" : "text";
    setIcon(keyEl, { tags: "tags", aliases: "forward" }[key] ?? (nested ? "file-question" : byType));
    keyEl.createSpan({ text: key });
    const valueEl = row.createDiv("metadata-property-value");
    if (nested) valueEl.createSpan({ cls: "mod-unknown", text: JSON.stringify(value) });
    else if (!Array.isArray(value)) valueEl.setText(String(value ?? ""));
    else for (const item of value) valueEl.createSpan({ cls: "multi-select-pill", text: String(item) });
  }
}

export abstract class FileView extends ItemView {
  file: api.TFile | null = null;
  navigation = true;

  getDisplayText() {
    return this.file?.basename ?? "";
  }
}

export class MarkdownView extends FileView implements Partial<Omit<api.MarkdownView, "editor" | "onOpen" | "onClose">> {
  readonly editor: Editor;
  #mode: api.MarkdownViewModeType = "preview";
  /** The text as last read or written, and the editor's text at that moment. */
  data = "";
  #saved = "";
  #saving?: number;
  #rendering = new Component();
  #sections: ReturnType<typeof renderSections>["sections"] = [];
  readonly #sourceEl = this.contentEl.createDiv("markdown-source-view mod-cm6");
  readonly #readingEl = this.contentEl.createDiv("markdown-reading-view");
  readonly #previewEl = this.#readingEl.createDiv("markdown-preview-view markdown-rendered");

  constructor(leaf: WorkspaceLeaf) {
    super(leaf);
    this.#sourceEl.createDiv("inline-title");
    this.editor = new Editor(this.#sourceEl, () => this.#edited());
    this.addAction("pen-line", "Toggle reading view", () => this.toggleMode());
    this.#previewEl.on("click", "a.internal-link", (event, link) => {
      if (event.defaultPrevented) return;
      event.preventDefault();
      void this.app.workspace.openLinkText(link.dataset.href!, this.file!.path, Keymap.isModEvent(event));
    });
    this.#previewEl.on("click", "a.footnote-link", (_event, link) =>
      this.#flash(this.#previewEl.find(link.getAttr("href")!)),
    );
  }

  onload() {
    const { vault } = this.app;
    this.registerEvent(vault.on("modify", (file) => file === this.file && this.#read()));
    this.registerEvent(vault.on("rename", (file) => file === this.file && this.rerender()));
    this.registerEvent(vault.on("delete", (file) => file === this.file && this.leaf.detach()));
  }

  protected async onClose() {
    if (this.file?.parent) await this.save();
    clearTimeout(this.#saving);
    this.editor.destroy();
  }

  getViewType() {
    return "markdown";
  }
  getMode() {
    return this.#mode;
  }
  getViewData() {
    return this.#dirty ? this.editor.getValue() : this.data;
  }
  getState() {
    return { file: this.file?.path, mode: this.#mode };
  }

  async setState({ file, mode }: { file?: string; mode?: api.MarkdownViewModeType }) {
    await this.save();
    this.#mode = mode ?? this.#mode;
    const next = file === undefined ? this.file : this.app.vault.getFileByPath(file);
    if (next === this.file) return this.rerender();
    this.file = next;
    await this.#read();
    this.editor.setCursor(0);
    this.#previewEl.scrollTop = 0;
  }

  setEphemeralState({ subpath, line, focus }: { subpath?: string; line?: number; focus?: boolean }) {
    if (focus && this.#mode === "source") this.editor.focus();
    if (subpath) {
      const { blocks, headings } = parseMetadata(this.data);
      const wanted = subpath.slice(1).toLowerCase();
      const target = wanted.startsWith("^")
        ? blocks?.[wanted.slice(1)]
        : headings?.find(({ heading }) => heading.toLowerCase() === wanted);
      line = target?.position.start.line;
    }
    if (line === undefined) return;
    if (this.#mode === "source") return this.editor.setCursor(line);
    // An anchor that stands alone under a block names that block.
    this.#flash(
      this.#sections.findLast(({ el, lineStart }) => lineStart >= 0 && lineStart <= line && el.innerText.trim())?.el,
    );
  }

  onPaneMenu(menu: api.Menu, source: string) {
    this.app.workspace.trigger("file-menu", menu, this.file, source, this.leaf);
  }

  toggleMode() {
    const state = { mode: this.#mode === "source" ? "preview" : "source" };
    return this.leaf.setViewState({ type: "markdown", state }, { focus: true });
  }

  async save() {
    clearTimeout(this.#saving);
    if (!this.file || !this.#dirty) return;
    this.data = this.#saved = this.editor.getValue();
    await this.app.vault.modify(this.file, this.data);
  }

  rerender() {
    const reading = this.#mode === "preview";
    this.containerEl.dataset.mode = this.#mode;
    // The other mode leaves the document, so that a test finds each text once.
    this.contentEl.append(...[reading ? this.#readingEl : this.#sourceEl].filter((el) => !el.parentNode));
    (reading ? this.#sourceEl : this.#readingEl).remove();
    this.#sourceEl.find(".inline-title").setText(this.getDisplayText());
    this.removeChild(this.#rendering);
    this.#rendering = this.addChild(new Component());
    const sizer = createDiv("markdown-preview-sizer markdown-preview-section");
    if (reading && this.file) {
      sizer.createDiv({ cls: "inline-title", text: this.getDisplayText() });
      const properties = frontmatterOf(this.data);
      if (properties) renderProperties(sizer, properties);
      this.#sections = renderSections(this.app, this.data, this.file.path, this.#rendering, true).sections;
      for (const { el } of this.#sections) sizer.append(el);
    }
    this.#previewEl.replaceChildren(sizer);
  }

  get #dirty() {
    return this.editor.getValue() !== this.#saved;
  }

  /** Typing that is not saved yet is merged with what changed on disk. */
  async #read() {
    const { file } = this;
    const text = file ? await this.app.vault.read(file).catch(() => null) : "";
    if (text === null || file !== this.file) return;
    const before = this.#saved;
    const typed = this.editor.getValue();
    this.data = text;
    this.#saved = text.replace(/\r\n?/g, "\n");
    const patch = () => structuredPatch("", "", before, this.#saved, "", "", { context: 0 });
    this.editor.setValue(typed === before ? text : applyPatch(typed, patch()) || typed);
    this.rerender();
  }

  #edited() {
    clearTimeout(this.#saving);
    if (!this.#dirty) return;
    this.#saving = later(() => this.save(), SAVE_DELAY_MS);
    this.app.workspace.trigger("editor-change", this.editor, this);
    this.app.workspace.trigger("quick-preview", this.file, this.editor.getValue());
  }

  #flash(el?: HTMLElement) {
    this.#previewEl.find(".is-flashing")?.removeClass("is-flashing");
    el?.addClass("is-flashing");
    el?.scrollIntoView({ block: "center" });
  }
}
