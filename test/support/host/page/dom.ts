// What Obsidian adds to the built-in classes of each of its windows.
import { unimplemented } from "./declared";

type Members<T> = Partial<T> & ThisType<T>;
type Info = DomElementInfo | string;

function extend<T extends object>(target: T, members: Members<T>, missing: string[] = []) {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members)))
    Object.defineProperty(target, name, { ...descriptor, enumerable: false });
  for (const name of missing) Object.defineProperty(target, name, { value: () => unimplemented(name), writable: true });
}

function build<E extends Element>(el: E, info: Info = {}, parent?: Node, callback?: (el: E) => void) {
  const { cls, text, attr, prepend, parent: given, ...rest } = typeof info === "string" ? { cls: info } : info;
  if (cls) el.setAttribute("class", [cls].flat().join(" "));
  if (text !== undefined) el.setText(text);
  if (attr) el.setAttrs(attr);
  for (const [name, value] of Object.entries(rest)) if (value !== undefined) el.setAttribute(name, value);
  callback?.(el);
  parent ??= given;
  parent?.insertBefore(el, prepend ? parent.firstChild : null);
  return el;
}

function creators(place: (self: Node) => { doc: Document; parent?: Node }): Members<Node> {
  return {
    createEl(tag, info, callback) {
      const { doc, parent } = place(this);
      return build(doc.createElement(tag), info, parent, callback);
    },
    createDiv(info, callback) {
      const { doc, parent } = place(this);
      return build(doc.createElement("div"), info, parent, callback);
    },
    createSpan(info, callback) {
      const { doc, parent } = place(this);
      return build(doc.createElement("span"), info, parent, callback);
    },
    createSvg(tag, info, callback) {
      const { doc, parent } = place(this);
      return build(doc.createElementNS("http://www.w3.org/2000/svg", tag), info, parent, callback);
    },
  };
}

const node: Members<Node> = {
  ...creators((parent) => ({ doc: parent.doc, parent })),
  detach() {
    this.parentNode?.removeChild(this);
  },
  empty() {
    (this as Element).replaceChildren();
  },
  insertAfter(added, child) {
    return this.insertBefore(added, child ? child.nextSibling : this.firstChild);
  },
  indexOf(other) {
    return [...this.childNodes].indexOf(other as ChildNode);
  },
  setChildrenInPlace(children) {
    (this as Element).replaceChildren(...children);
  },
  appendText(text) {
    this.appendChild(this.doc.createTextNode(text));
  },
  instanceOf<T>(type: new () => T): this is T {
    return this instanceof type || this instanceof (Reflect.get(this.win, type.name) ?? type);
  },
  get doc() {
    return (this as Node).ownerDocument ?? (this as Document);
  },
  get win() {
    return (this as Node).doc.defaultView ?? window;
  },
};

const finders: Members<DocumentFragment> = {
  find(selector) {
    return this.querySelector<HTMLElement>(selector);
  },
  findAll(selector) {
    return [...this.querySelectorAll<HTMLElement>(selector)];
  },
};

const element: Members<Element> = {
  getText() {
    return this.textContent;
  },
  setText(text) {
    this.replaceChildren(...(text === "" ? [] : [text]));
  },
  addClass(...classes) {
    this.classList.add(...classes);
  },
  addClasses(classes) {
    this.classList.add(...classes);
  },
  removeClass(...classes) {
    this.classList.remove(...classes);
  },
  removeClasses(classes) {
    this.classList.remove(...classes);
  },
  toggleClass(classes, value) {
    for (const name of [classes].flat()) this.classList.toggle(name, !!value);
  },
  hasClass(name) {
    return this.classList.contains(name);
  },
  setAttr(name, value) {
    if (value === null) this.removeAttribute(name);
    else this.setAttribute(name, String(value));
  },
  setAttrs(attributes) {
    for (const [name, value] of Object.entries(attributes)) this.setAttr(name, value);
  },
  getAttr(name) {
    return this.getAttribute(name);
  },
  matchParent(selector, last) {
    const match = this.closest(selector);
    return !last || last.contains(match) ? match : null;
  },
  getCssPropertyValue(property, pseudo) {
    return this.win.getComputedStyle(this, pseudo).getPropertyValue(property);
  },
  isActiveElement() {
    return this.doc.activeElement === this;
  },
};

const styled: Members<HTMLElement | SVGElement> = {
  setCssStyles(styles) {
    Object.assign(this.style, styles);
  },
  setCssProps(props) {
    for (const [name, value] of Object.entries(props)) this.style.setProperty(name, value);
  },
};

const htmlElement: Members<HTMLElement> = {
  show() {
    this.toggle(true);
  },
  hide() {
    this.toggle(false);
  },
  toggle(show) {
    this.style.display = show ? "" : "none";
  },
  toggleVisibility(visible) {
    this.style.visibility = visible ? "" : "hidden";
  },
  isShown() {
    return this.checkVisibility();
  },
  onClickEvent(listener, options) {
    for (const type of ["click", "auxclick"] as const) this.addEventListener(type, listener, options);
  },
  trigger(type) {
    this.dispatchEvent(new Event(type, { bubbles: true }));
  },
};

const delegation: Members<HTMLElement> = {
  on(type, selector, listener, options) {
    const callback = (event: Event) => {
      const target = (event.target as Element).matchParent?.(selector, this);
      if (target) Reflect.apply(listener, this, [event, target]);
    };
    (((this._EVENTS ??= {})[type] ??= []) as EventListenerInfo[]).push({ selector, listener, options, callback });
    this.addEventListener(type, callback, options);
  },
  off(type, selector, listener, options) {
    for (const info of this._EVENTS?.[type] ?? [])
      if (info.selector === selector && info.listener === listener)
        this.removeEventListener(type, info.callback as EventListener, options);
  },
};

const uiEvent: Members<UIEvent> = {
  get targetNode() {
    return (this as UIEvent).target as Node | null;
  },
  get win() {
    return (this as UIEvent).view ?? window;
  },
  get doc() {
    return (this as UIEvent).win.document;
  },
  instanceOf: node.instanceOf as UIEvent["instanceOf"],
};

const array: Partial<Omit<unknown[], number>> & ThisType<unknown[]> = {
  first() {
    return this[0];
  },
  last() {
    return this.at(-1);
  },
  contains(item) {
    return this.includes(item);
  },
  remove(item) {
    while (this.includes(item)) this.splice(this.indexOf(item), 1);
  },
  unique() {
    return [...new Set(this)];
  },
};

let active: Window = window;

export function activateWindow(win: Window) {
  active = win;
}

export function extendWindow(win: typeof window) {
  extend(win.Node.prototype, node);
  extend(win.Element.prototype, element, ["findAllSelf"]);
  extend(win.HTMLElement.prototype, htmlElement, ["onNodeInserted", "onWindowMigrated"]);
  for (const type of [win.Element, win.DocumentFragment]) extend<object>(type.prototype, finders);
  for (const type of [win.HTMLElement, win.SVGElement]) extend<object>(type.prototype, styled);
  for (const type of [win.HTMLElement, win.Document]) extend<object>(type.prototype, delegation);
  extend(win.UIEvent.prototype, uiEvent);
  extend<object>(win.Array.prototype, array, ["shuffle"]);
  extend<object>(win.String.prototype, { contains: String.prototype.includes }, ["format"]);
  extend(win.Math, { clamp: (value, min, max) => Math.min(Math.max(value, min), max) }, ["square"]);
  extend<object>(
    win,
    creators(() => ({ doc: win.document })),
  );
  const globals: Members<typeof window> = {
    createFragment(callback) {
      const fragment = win.document.createDocumentFragment();
      callback?.(fragment);
      return fragment;
    },
    sleep: (ms) => new Promise((resolve) => win.setTimeout(resolve, ms)),
    nextFrame: () => new Promise((resolve) => win.requestAnimationFrame(() => resolve())),
    get activeWindow() {
      return active.closed ? window : active;
    },
    get activeDocument() {
      return win.activeWindow.document;
    },
  };
  extend(win, globals, ["fish", "fishAll", "ajax", "ajaxPromise", "ready"]);
  for (const type of ["focus", "pointerdown", "keydown"]) win.addEventListener(type, () => activateWindow(win), true);
}
