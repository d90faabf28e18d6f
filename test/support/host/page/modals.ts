import type * as api from "obsidian";
import { ButtonComponent } from "./controls";
import { declared } from "./declared";
import { iconButton } from "./functions";
import { keymap, Scope } from "./keymap";
import { later } from "./leaks";

export class Modal extends declared<api.Modal>() {
  #focusBefore: Element | null = null;
  #onClosed?: () => unknown;

  constructor(app: api.App) {
    super();
    this.app = app;
    this.shouldRestoreSelection = true;
    this.scope = new Scope();
    this.scope.register([], "Escape", () => (this.close(), false));
    this.containerEl = activeDocument.createElement("div");
    this.containerEl.addClass("modal-container", "mod-dim");
    this.containerEl.createDiv("modal-bg").onclick = () => this.close();
    this.modalEl = this.containerEl.createDiv({ cls: "modal", attr: { tabindex: -1 } });
    iconButton(this.modalEl, "x", "Close", () => this.close()).addClass("modal-close-button");
    this.titleEl = this.modalEl.createDiv("modal-header").createDiv("modal-title");
    this.contentEl = this.modalEl.createDiv("modal-content");
  }

  open() {
    if (this.containerEl.isConnected) return;
    this.#focusBefore = activeDocument.activeElement;
    activeDocument.body.append(this.containerEl);
    this.containerEl.doc.addEventListener("keydown", this.#keepFocusInside);
    keymap.pushScope(this.scope);
    void this.onOpen();
    if (!this.modalEl.contains(this.modalEl.doc.activeElement)) (this.#focusable()[0] ?? this.modalEl).focus();
  }

  close() {
    if (!this.containerEl.isConnected) return;
    keymap.popScope(this.scope);
    this.containerEl.doc.removeEventListener("keydown", this.#keepFocusInside);
    this.containerEl.remove();
    if (this.shouldRestoreSelection) (this.#focusBefore as HTMLElement | null)?.focus();
    this.onClose();
    this.#onClosed?.();
  }

  onOpen(): Promise<void> | void {}
  onClose() {}

  setTitle(title: string) {
    this.titleEl.setText(title);
    return this;
  }

  setContent(content: string | DocumentFragment) {
    this.contentEl.setText(content);
    return this;
  }

  setCloseCallback(callback: () => unknown) {
    this.#onClosed = callback;
    return this;
  }

  #focusable() {
    const candidates = this.modalEl.findAll("a[href], button, input, select, textarea, summary, [tabindex]");
    return candidates.filter((el) => el.tabIndex >= 0 && !el.matches(":disabled") && el.isShown());
  }

  readonly #keepFocusInside = (event: KeyboardEvent) => {
    const { doc } = this.modalEl;
    if (event.key !== "Tab" || doc.body.findAll(".modal-container").last() !== this.containerEl) return;
    const order = event.shiftKey ? this.#focusable().reverse() : this.#focusable();
    if (this.modalEl.contains(doc.activeElement) && doc.activeElement !== order.last()) return;
    event.preventDefault();
    order[0]?.focus();
  };
}

export class ConfirmationButton extends declared<api.ConfirmationButton>(ButtonComponent) {
  #handler?: (event: MouseEvent) => unknown;

  constructor(modal: api.ConfirmationModal) {
    super(modal.buttonContainerEl);
    super.onClick(async (event) => (await this.#handler?.(event)) || modal.close());
  }

  onClick(handler: (event: MouseEvent) => unknown) {
    return this.then(() => (this.#handler = handler));
  }
  setInitialFocus() {
    return this.setClass("mod-initial-focus");
  }
  setSecondary() {
    return this.setClass("mod-secondary");
  }
  setCancel() {
    return this.setClass("mod-cancel");
  }
}

export class ConfirmationModal extends declared<api.ConfirmationModal>(Modal) {
  constructor(app: api.App) {
    super(app);
    this.containerEl.addClass("mod-confirmation");
    this.buttonContainerEl = this.modalEl.createDiv("modal-button-container");
  }

  open() {
    super.open();
    this.buttonContainerEl.findAll(".mod-initial-focus").last()?.focus();
  }

  addClass(name: string) {
    this.modalEl.addClass(name);
    return this;
  }

  addCheckbox(label: string, onChange: (value: boolean) => unknown) {
    const labelEl = this.buttonContainerEl.createEl("label", { cls: "mod-checkbox", text: label, prepend: true });
    const box = labelEl.createEl("input", { type: "checkbox", prepend: true });
    box.onchange = () => void onChange(box.checked);
    return this;
  }

  addButton(configure: (button: api.ConfirmationButton) => unknown) {
    configure(new ConfirmationButton(this));
    return this;
  }

  addCancelButton(text = "Cancel") {
    return this.addButton((button) => button.setButtonText(text).setCancel());
  }
}

export abstract class SuggestModal<T> extends declared<api.SuggestModal<unknown>>(Modal) {
  limit = 100;
  emptyStateText = "No results found.";
  #items: T[] = [];
  #selected = 0;

  abstract getSuggestions(query: string): T[] | Promise<T[]>;

  constructor(app: api.App) {
    super(app);
    this.modalEl.className = "prompt";
    this.modalEl.empty();
    this.inputEl = this.modalEl
      .createDiv("prompt-input-container")
      .createEl("input", { cls: "prompt-input", type: "text" });
    this.inputEl.oninput = () => void this.#suggest();
    this.resultContainerEl = this.modalEl.createDiv("prompt-results");
    this.scope.register([], "ArrowDown", () => this.#select(this.#selected + 1));
    this.scope.register([], "ArrowUp", () => this.#select(this.#selected - 1));
    this.scope.register([], "Enter", (event) => (this.selectActiveSuggestion(event), false));
  }

  /** A subclass that overrides this without calling it gets no first suggestions. */
  onOpen() {
    void this.#suggest();
  }
  setPlaceholder(placeholder: string) {
    this.inputEl.placeholder = placeholder;
  }

  setInstructions(instructions: api.Instruction[]) {
    this.modalEl.find(".prompt-instructions")?.remove();
    const row = this.modalEl.createDiv("prompt-instructions");
    for (const { command, purpose } of instructions) {
      const el = row.createDiv("prompt-instruction");
      el.createSpan({ cls: "prompt-instruction-command", text: command });
      el.createSpan({ text: purpose });
    }
  }

  onNoSuggestion() {
    this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: this.emptyStateText });
  }

  selectSuggestion(item: T, event: MouseEvent | KeyboardEvent) {
    this.close();
    this.onChooseSuggestion(item, event);
  }

  selectActiveSuggestion(event: MouseEvent | KeyboardEvent) {
    if (this.#items.length > 0) this.selectSuggestion(this.#items[this.#selected]!, event);
  }

  /** Answers are shown as they arrive, so a slow one can replace a newer one. */
  async #suggest() {
    this.#items = (await this.getSuggestions(this.inputEl.value)).slice(0, this.limit);
    this.resultContainerEl.empty();
    for (const item of this.#items) {
      const el = this.resultContainerEl.createDiv("suggestion-item");
      el.onclick = (event) => this.selectSuggestion(item, event);
      this.renderSuggestion(item, el);
    }
    if (this.#items.length === 0) this.onNoSuggestion();
    this.#select(0);
  }

  #select(position: number) {
    const rows = this.resultContainerEl.findAll(":scope > .suggestion-item");
    this.#selected = (position + rows.length) % rows.length;
    rows.forEach((row, index) => row.toggleClass("is-selected", index === this.#selected));
    rows[this.#selected]?.scrollIntoView({ block: "nearest" });
    return false;
  }
}

export class Notice extends declared<api.Notice>() {
  constructor(message: string | DocumentFragment, duration = 5000) {
    super();
    const { body } = activeDocument;
    this.containerEl = (body.find(".notice-container") ?? body.createDiv("notice-container")).createDiv("notice");
    this.noticeEl = this.messageEl = this.containerEl.createDiv({ cls: "notice-message", text: message });
    this.containerEl.onclick = () => this.hide();
    if (duration > 0) later(() => this.hide(), duration);
  }

  setMessage(message: string | DocumentFragment) {
    this.messageEl.setText(message);
    return this;
  }

  hide() {
    this.containerEl.remove();
  }
}
