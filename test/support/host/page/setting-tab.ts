import type * as api from "obsidian";
import * as controls from "./controls";
import { declared, unimplemented } from "./declared";
import { iconButton, setIcon, setTooltip } from "./functions";
import { SecretComponent } from "./secrets";
import { Setting, SettingGroup } from "./setting";

const valueOf = <T>(given: T | (() => T)) => (given instanceof Function ? given() : given);
const isGroup = (item: api.SettingDefinitionItem): item is api.SettingDefinitionGroup =>
  "type" in item && item.type !== "page";

export class SettingTab extends declared<api.SettingTab>() {
  containerEl: HTMLElement = createDiv("vertical-tab-content");
  settingItems: api.SettingDefinitionItem[] = [];
  /** The names of the pages that the user has stepped into. */
  readonly #trail: string[] = [];
  readonly #refreshers: (() => void)[] = [];
  readonly #cleanups: (() => void)[] = [];

  getSettingDefinitions(): api.SettingDefinitionItem[] {
    return [];
  }
  display() {}
  hide() {
    this.#trail.length = 0;
    this.#clear();
  }
  refreshDomState() {
    for (const refresh of this.#refreshers) refresh();
  }

  update() {
    this.settingItems = this.getSettingDefinitions();
    if (!this.containerEl.isConnected) return;
    if (this.settingItems.length === 0) return this.display();
    this.#clear();
    let items = this.settingItems;
    for (const name of this.#trail) {
      const rows = items.flatMap((item) => (isGroup(item) ? (item.items ?? []) : [item as api.SettingGroupItem]));
      const page = rows.find((row) => row.name === name) as api.SettingDefinitionPage | undefined;
      items = page?.items ?? unimplemented("a settings page without items");
    }
    if (this.#trail.length > 0) {
      const bar = this.containerEl.createDiv({ cls: "setting-page-titlebar", text: this.#trail.last() });
      bar.prepend(iconButton(bar, "arrow-left", "Back", () => (this.#trail.pop(), this.update())));
    }
    let loose: SettingGroup | undefined;
    for (const item of items) {
      if (isGroup(item)) loose = void this.#group(item);
      else this.#row(item as api.SettingGroupItem, (loose ??= new SettingGroup(this.containerEl)));
    }
    this.refreshDomState();
  }

  #clear() {
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
    this.#refreshers.length = 0;
    this.containerEl.empty();
  }

  #group({ type, heading, cls, search, extraButtons = [], items = [], visible = true }: api.SettingDefinitionGroup) {
    if (type === "list" || search) unimplemented("lists or search in settings");
    const group = new SettingGroup(this.containerEl);
    if (heading) group.setHeading(heading);
    if (cls) group.addClass(...cls.split(" "));
    for (const button of extraButtons) group.addExtraButton(button);
    for (const item of items) this.#row(item, group);
    this.#refreshers.push(() => group.listEl.parentElement!.toggle(valueOf(visible)));
  }

  #row(item: api.SettingGroupItem, group: SettingGroup) {
    const index = group.listEl.childElementCount;
    const setting = new Setting(group.listEl).setName(item.name).setDesc(item.desc ?? "");
    const el = setting.settingEl;
    const act = (action: () => void) => {
      el.addClass("mod-action");
      el.setAttrs({ role: "button", tabindex: 0 });
      el.onclick = () => void (el.hasClass("is-disabled") || action());
      el.onkeydown = ({ key }) => void ((key === "Enter" || key === " ") && el.click());
    };
    this.#refreshers.push(() => el.toggle(valueOf(item.visible ?? true)));
    if ("type" in item) {
      setting.addDisplayValue((shown) =>
        shown.setValue(valueOf(item.displayValue ?? "")).setStatus(valueOf(item.status ?? null)),
      );
      setIcon(setting.controlEl.createDiv("clickable-icon"), "chevron-right");
      act(() => (this.#trail.push(item.name), this.update()));
    } else if (item.action) {
      act(() => item.action(el, index));
      this.#refreshers.push(() => setting.setDisabled(valueOf(item.disabled ?? false)));
    } else if (item.render) {
      const cleanup = item.render(setting, group);
      if (cleanup) this.#cleanups.push(cleanup);
    } else if (item.control) {
      this.#control(setting, item.control);
      for (const field of setting.controlEl.findAll("input, select, textarea")) setTooltip(field, item.name);
      this.#refreshers.push(() => setting.setDisabled(valueOf(item.control.disabled ?? false)));
    }
  }

  #control(setting: Setting, control: api.SettingControl) {
    const value = this.getControlValue(control.key) ?? control.defaultValue;
    const isValid = async (candidate: unknown) => {
      const message = await control.validate?.(candidate as never);
      setting.setErrorMessage(message || null);
      return !message;
    };
    const save = async (candidate: unknown) => {
      if (!(await isValid(candidate))) return;
      await this.setControlValue(control.key, candidate);
      this.refreshDomState();
    };
    void isValid(value);
    const text = String(value ?? "");
    const placeholder = ("placeholder" in control && control.placeholder) || "";
    setting.addComponent((el): api.BaseComponent => {
      switch (control.type) {
        case "toggle":
          setting.setClass("mod-toggle");
          return new controls.ToggleComponent(el).setValue(!!value).onChange(save);
        case "dropdown":
          return new controls.DropdownComponent(el).addOptions(control.options).setValue(text).onChange(save);
        case "text":
          return new controls.TextComponent(el).setPlaceholder(placeholder).setValue(text).onChange(save);
        case "textarea":
          return new controls.TextAreaComponent(el).setPlaceholder(placeholder).setValue(text).onChange(save);
        case "secret":
          return new SecretComponent(this.app, el).setValue(text).onChange((id) => save(id ?? ""));
        case "number": {
          // The bounds only guide the spinner: nothing says that a typed value is held to them.
          const field = new controls.TextComponent(el).setPlaceholder(placeholder).setValue(text);
          const { min = null, max = null, step = null, defaultValue = 0 } = control;
          field.inputEl.setAttrs({ type: "number", min, max, step });
          return field.onChange((typed) => save(typed === "" ? defaultValue : Number(typed)));
        }
        default:
          return unimplemented(`the ${control.type} control`);
      }
    });
  }
}

export class PluginSettingTab extends SettingTab {
  readonly #plugin: api.Plugin;

  constructor(app: api.App, plugin: api.Plugin) {
    super();
    this.app = app;
    this.#plugin = plugin;
  }

  getControlValue(key: string): unknown {
    return Reflect.get(this.#plugin.settings ?? {}, key);
  }

  setControlValue(key: string, value: unknown) {
    return this.#plugin.saveData(Object.assign(this.#plugin.settings as object, { [key]: value }));
  }
}
