import type * as api from "obsidian";
import { declared } from "./declared";
import { setIcon, setTooltip } from "./functions";

export class BaseComponent extends declared<api.BaseComponent>() {
  disabled = false;

  then(callback: (component: this) => unknown) {
    callback(this);
    return this;
  }

  setDisabled(disabled: boolean) {
    this.disabled = disabled;
    return this;
  }
}

export class ValueComponent extends BaseComponent {}

export class ButtonComponent extends declared<api.ButtonComponent>(BaseComponent) {
  constructor(containerEl: HTMLElement) {
    super();
    this.buttonEl = containerEl.createEl("button");
  }

  setDisabled(disabled: boolean) {
    return super.setDisabled((this.buttonEl.disabled = disabled));
  }
  setClass(name: string) {
    return this.then(() => this.buttonEl.addClass(name));
  }
  setCta() {
    return this.setClass("mod-cta");
  }
  removeCta() {
    return this.then(() => this.buttonEl.removeClass("mod-cta"));
  }
  setWarning() {
    return this.setClass("mod-warning");
  }
  setDestructive() {
    return this.setClass("mod-destructive");
  }
  removeDestructive() {
    return this.then(() => this.buttonEl.removeClass("mod-destructive"));
  }
  setTooltip(tooltip: string) {
    return this.then(() => setTooltip(this.buttonEl, tooltip));
  }
  setButtonText(text: string) {
    return this.then(() => this.buttonEl.setText(text));
  }
  setIcon(icon: string) {
    return this.then(() => setIcon(this.buttonEl, icon));
  }
  onClick(callback: (event: MouseEvent) => unknown) {
    return this.then(() => (this.buttonEl.onclick = (event) => void callback(event)));
  }
}

/** A plain div: the keyboard cannot reach it unless the plugin sees to that. */
export class ExtraButtonComponent extends declared<api.ExtraButtonComponent>(BaseComponent) {
  constructor(containerEl: HTMLElement) {
    super();
    this.extraSettingsEl = containerEl.createDiv("clickable-icon extra-setting-button");
    this.setIcon("settings");
  }

  setDisabled(disabled: boolean) {
    this.extraSettingsEl.toggleClass("is-disabled", disabled);
    return super.setDisabled(disabled);
  }

  setTooltip(tooltip: string) {
    return this.then(() => setTooltip(this.extraSettingsEl, tooltip));
  }
  setIcon(icon: string) {
    return this.then(() => setIcon(this.extraSettingsEl, icon));
  }
  onClick(callback: () => unknown) {
    return this.then(() => (this.extraSettingsEl.onclick = () => void (this.disabled || callback())));
  }
}

type Field = HTMLInputElement | HTMLTextAreaElement;

export class AbstractTextComponent extends declared<api.AbstractTextComponent<Field>>(ValueComponent) {
  #onChange?: (value: string) => unknown;

  constructor(inputEl: Field) {
    super();
    this.inputEl = inputEl;
    inputEl.spellcheck = false;
    inputEl.oninput = () => this.onChanged();
  }

  setDisabled(disabled: boolean) {
    return super.setDisabled((this.inputEl.disabled = disabled));
  }
  getValue() {
    return this.inputEl.value;
  }
  setValue(value: string) {
    return this.then(() => (this.inputEl.value = value));
  }
  setPlaceholder(placeholder: string) {
    return this.then(() => (this.inputEl.placeholder = placeholder));
  }
  onChanged() {
    this.#onChange?.(this.getValue());
  }
  onChange(callback: (value: string) => unknown) {
    return this.then(() => (this.#onChange = callback));
  }
}

export class TextComponent extends declared<api.TextComponent>(AbstractTextComponent) {
  constructor(containerEl: HTMLElement) {
    super(containerEl.createEl("input", { type: "text" }));
  }
}

export class TextAreaComponent extends declared<api.TextAreaComponent>(AbstractTextComponent) {
  constructor(containerEl: HTMLElement) {
    super(containerEl.createEl("textarea"));
  }
}

export class SearchComponent extends declared<api.SearchComponent>(AbstractTextComponent) {
  constructor(containerEl: HTMLElement) {
    const box = containerEl.createDiv("search-input-container");
    setIcon(box, "search");
    super(box.createEl("input", { type: "search", placeholder: "" }));
    this.clearButtonEl = box.createDiv("search-input-clear-button");
    setIcon(this.clearButtonEl, "circle-x");
    this.clearButtonEl.onclick = () => {
      this.setValue("").onChanged();
      this.inputEl.focus();
    };
  }
}

export class DropdownComponent extends declared<api.DropdownComponent>(ValueComponent) {
  constructor(containerEl: HTMLElement) {
    super();
    this.selectEl = containerEl.createEl("select", "dropdown");
  }

  setDisabled(disabled: boolean) {
    return super.setDisabled((this.selectEl.disabled = disabled));
  }
  addOption(value: string, text: string) {
    return this.then(() => this.selectEl.createEl("option", { value, text }));
  }

  addOptions(options: Record<string, string>) {
    for (const [value, text] of Object.entries(options)) this.addOption(value, text);
    return this;
  }

  getValue() {
    return this.selectEl.value;
  }
  setValue(value: string) {
    return this.then(() => (this.selectEl.value = value));
  }
  onChange(callback: (value: string) => unknown) {
    return this.then(() => (this.selectEl.onchange = () => void callback(this.getValue())));
  }
}

export class ToggleComponent extends declared<api.ToggleComponent>(ValueComponent) {
  readonly #checkbox: HTMLInputElement;
  #onChange?: (value: boolean) => unknown;

  constructor(containerEl: HTMLElement) {
    super();
    this.toggleEl = containerEl.createEl("label", "checkbox-container");
    this.#checkbox = this.toggleEl.createEl("input", { type: "checkbox" });
    this.#checkbox.onchange = () => this.onClick();
  }

  setDisabled(disabled: boolean) {
    this.toggleEl.toggleClass("is-disabled", disabled);
    return super.setDisabled((this.#checkbox.disabled = disabled));
  }

  getValue() {
    return this.toggleEl.hasClass("is-enabled");
  }

  /** Unlike the other controls, a toggle also reports a change that code made. */
  setValue(on: boolean) {
    if (on === this.getValue()) return this;
    this.toggleEl.toggleClass("is-enabled", (this.#checkbox.checked = on));
    this.#onChange?.(on);
    return this;
  }

  setTooltip(tooltip: string) {
    return this.then(() => setTooltip(this.toggleEl, tooltip));
  }
  onClick() {
    if (!this.disabled) this.setValue(!this.getValue());
  }
  onChange(callback: (value: boolean) => unknown) {
    return this.then(() => (this.#onChange = callback));
  }
}

export class ProgressBarComponent extends declared<api.ProgressBarComponent>(ValueComponent) {
  readonly #bar: HTMLElement;
  #value = 0;

  constructor(containerEl: HTMLElement) {
    super();
    this.#bar = containerEl.createDiv("setting-progress-bar").createDiv("setting-progress-bar-inner");
  }

  getValue() {
    return this.#value;
  }

  setValue(value: number) {
    if (!(value >= 0 && value <= 100)) throw new RangeError(`A progress bar takes 0 to 100, not ${value}.`);
    this.#bar.style.width = `${(this.#value = value)}%`;
    return this;
  }
}

export class DisplayValueComponent extends declared<api.DisplayValueComponent>() {
  constructor(containerEl: HTMLElement) {
    super();
    this.valueEl = containerEl.createDiv("setting-item-display-value");
  }

  setValue(value: string | null) {
    this.valueEl.setText(value ?? "");
    return this;
  }

  setStatus(status: "warning" | null) {
    this.valueEl.toggleClass("mod-warning", status === "warning");
    return this;
  }
}
