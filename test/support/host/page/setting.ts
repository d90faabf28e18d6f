import type * as api from "obsidian";
import * as controls from "./controls";
import { declared } from "./declared";
import { setTooltip } from "./functions";

type Configure<T> = (component: T) => unknown;

export class Setting extends declared<api.Setting>() {
  components: api.BaseComponent[] = [];
  errorEl: HTMLElement | null = null;

  constructor(containerEl: HTMLElement) {
    super();
    this.settingEl = containerEl.createDiv("setting-item");
    this.infoEl = this.settingEl.createDiv("setting-item-info");
    this.nameEl = this.infoEl.createDiv("setting-item-name");
    this.descEl = this.infoEl.createDiv("setting-item-description");
    this.controlEl = this.settingEl.createDiv("setting-item-control");
  }

  then(callback: (setting: this) => unknown) {
    callback(this);
    return this;
  }

  setName(name: string | DocumentFragment) {
    return this.then(() => this.nameEl.setText(name));
  }
  setDesc(description: string | DocumentFragment) {
    return this.then(() => this.descEl.setText(description));
  }
  setClass(name: string) {
    return this.then(() => this.settingEl.addClass(name));
  }
  setTooltip(tooltip: string) {
    return this.then(() => setTooltip(this.nameEl, tooltip));
  }
  setHeading() {
    return this.setClass("setting-item-heading");
  }

  setErrorMessage(message: string | null) {
    this.errorEl?.remove();
    this.errorEl = message ? this.settingEl.createDiv({ cls: "setting-item-error", text: message }) : null;
    return this;
  }

  setDisabled(disabled: boolean) {
    this.settingEl.toggleClass("is-disabled", disabled);
    for (const component of this.components) component.setDisabled(disabled);
    return this;
  }

  clear() {
    this.components = [];
    this.controlEl.empty();
    return this.setErrorMessage(null);
  }

  addComponent<T extends api.BaseComponent>(create: (el: HTMLElement) => T) {
    return this.then(() => this.components.push(create(this.controlEl)));
  }
  addButton(configure: Configure<api.ButtonComponent>) {
    return this.#add(controls.ButtonComponent, configure);
  }
  addExtraButton(configure: Configure<api.ExtraButtonComponent>) {
    return this.#add(controls.ExtraButtonComponent, configure);
  }
  addToggle(configure: Configure<api.ToggleComponent>) {
    return this.setClass("mod-toggle").#add(controls.ToggleComponent, configure);
  }
  addText(configure: Configure<api.TextComponent>) {
    return this.#add(controls.TextComponent, configure);
  }
  addSearch(configure: Configure<api.SearchComponent>) {
    return this.#add(controls.SearchComponent, configure);
  }
  addTextArea(configure: Configure<api.TextAreaComponent>) {
    return this.#add(controls.TextAreaComponent, configure);
  }
  addDropdown(configure: Configure<api.DropdownComponent>) {
    return this.#add(controls.DropdownComponent, configure);
  }
  addProgressBar(configure: Configure<api.ProgressBarComponent>) {
    return this.#add(controls.ProgressBarComponent, configure);
  }
  addDisplayValue(configure: Configure<api.DisplayValueComponent>) {
    return this.then(() => configure(new controls.DisplayValueComponent(this.controlEl)));
  }

  #add<T extends api.BaseComponent>(Control: new (el: HTMLElement) => T, configure: Configure<T>) {
    return this.addComponent((el) => new Control(el).then(configure));
  }
}

export class SettingGroup extends declared<api.SettingGroup>() {
  readonly #el: HTMLElement;
  readonly #heading: Setting;

  constructor(containerEl: HTMLElement) {
    super();
    this.#el = containerEl.createDiv("setting-group");
    this.#heading = new Setting(this.#el).setHeading();
    this.#heading.settingEl.hide();
    this.listEl = this.#el.createDiv("setting-items");
  }

  setHeading(text: string | DocumentFragment) {
    this.#heading.setName(text).settingEl.show();
    return this;
  }

  addClass(...classes: string[]) {
    this.#el.addClass(...classes);
    return this;
  }

  addSetting(configure: Configure<api.Setting>) {
    configure(new Setting(this.listEl));
    return this;
  }

  addExtraButton(configure: Configure<api.ExtraButtonComponent>) {
    this.#heading.addExtraButton(configure).settingEl.show();
    return this;
  }
}
