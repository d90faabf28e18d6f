import type * as api from "obsidian";
import { declared } from "./declared";
import { Component } from "./events";
import { setIcon } from "./functions";
import { keymap, Scope } from "./keymap";

export class MenuItem extends declared<api.MenuItem>() {
  readonly #el: HTMLElement;
  #onClick?: (event: MouseEvent) => unknown;

  constructor(menu: Menu, menuEl: HTMLElement) {
    super();
    this.#el = menuEl.createDiv("menu-item");
    this.#el.createDiv("menu-item-icon");
    this.#el.createDiv("menu-item-title");
    this.#el.onclick = (event) => {
      if (this.#el.matches(".is-disabled, .is-label")) return;
      menu.hide();
      this.#onClick?.(event);
    };
  }

  setTitle(title: string | DocumentFragment) {
    this.#el.find(".menu-item-title").setText(title);
    return this;
  }

  setIcon(icon: string | null) {
    const el = this.#el.find(".menu-item-icon");
    if (icon) setIcon(el, icon);
    else el.empty();
    return this;
  }

  setChecked(checked: boolean | null) {
    return this.#mark("mod-checked", !!checked);
  }
  setDisabled(disabled: boolean) {
    return this.#mark("is-disabled", disabled);
  }
  setWarning(isWarning: boolean) {
    return this.#mark("is-warning", isWarning);
  }
  setIsLabel(isLabel: boolean) {
    return this.#mark("is-label", isLabel);
  }

  setSection(section: string) {
    this.#el.dataset.section = section;
    return this;
  }

  onClick(callback: (event: MouseEvent) => unknown) {
    this.#onClick = callback;
    return this;
  }

  #mark(name: string, on: boolean) {
    this.#el.toggleClass(name, on);
    return this;
  }
}

export class Menu extends declared<api.Menu>(Component) {
  readonly #el = createDiv("menu");

  addItem(configure: (item: api.MenuItem) => unknown) {
    configure(new MenuItem(this, this.#el));
    return this;
  }

  addSeparator() {
    this.#el.createDiv("menu-separator");
    return this;
  }

  showAtMouseEvent(event: MouseEvent) {
    return this.showAtPosition({ x: event.clientX, y: event.clientY }, event.doc);
  }

  showAtPosition({ x, y }: api.MenuPositionDef, doc = activeDocument) {
    const el = doc.body.appendChild(this.#el);
    el.style.left = `${Math.min(x, doc.body.clientWidth - el.offsetWidth)}px`;
    el.style.top = `${Math.min(y, doc.body.clientHeight - el.offsetHeight)}px`;
    const scope = new Scope();
    scope.register([], "Escape", () => (this.hide(), false));
    scope.register([], "ArrowDown", () => this.#step(1));
    scope.register([], "ArrowUp", () => this.#step(-1));
    scope.register([], "Enter", () => (el.find(".selected")?.click(), false));
    keymap.pushScope(scope);
    this.load();
    this.register(() => (keymap.popScope(scope), el.remove()));
    this.registerDomEvent(doc, "pointerdown", (event) => el.contains(event.targetNode) || this.hide());
    return this;
  }

  hide() {
    this.unload();
    return this;
  }

  close() {
    this.hide();
  }
  onHide(callback: () => unknown) {
    this.register(callback);
  }

  #step(by: 1 | -1) {
    const items = this.#el.findAll(".menu-item:not(.is-disabled, .is-label)");
    if (by < 0) items.reverse();
    const next = (items.findIndex((item) => item.hasClass("selected")) + 1) % items.length;
    items.forEach((item, index) => item.toggleClass("selected", index === next));
    return false;
  }
}
