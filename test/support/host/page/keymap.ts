import type * as api from "obsidian";
import { declared } from "./declared";

const MODIFIERS = ["Alt", "Ctrl", "Shift"] as const;

export class Scope extends declared<api.Scope>() {
  readonly #handlers = new Map<api.KeymapEventHandler, api.KeymapEventListener>();
  readonly #parent?: Scope;

  constructor(parent?: Scope) {
    super();
    this.#parent = parent;
  }

  register(modifiers: api.Modifier[] | null, key: string | null, listener: api.KeymapEventListener) {
    const names = modifiers?.map((name) => (name === "Mod" || name === "Meta" ? "Ctrl" : name));
    const handler = { scope: this, key, modifiers: names?.sort().join() ?? null };
    this.#handlers.set(handler, listener);
    return handler;
  }

  unregister(handler: api.KeymapEventHandler) {
    this.#handlers.delete(handler);
  }

  /** False means that the key was used up. */
  handleKey(event: KeyboardEvent): unknown {
    const modifiers = MODIFIERS.filter((name) => Keymap.isModifier(event, name)).join();
    const key = event.key.toLowerCase();
    for (const [handler, listener] of this.#handlers)
      if ((handler.modifiers ?? modifiers) === modifiers && (handler.key?.toLowerCase() ?? key) === key)
        return listener(event, { modifiers, key: event.key, vkey: event.key });
    return this.#parent?.handleKey(event);
  }
}

/** Ctrl and Cmd are one key here, so that a test reads the same on every system. */
export class Keymap extends declared<api.Keymap>() {
  readonly #scopes: api.Scope[] = [];

  static isModifier(event: api.UserEvent, modifier: api.Modifier) {
    if (modifier === "Alt") return event.altKey;
    return modifier === "Shift" ? event.shiftKey : event.ctrlKey || event.metaKey;
  }

  static isModEvent(event?: api.UserEvent | null): api.PaneType | boolean {
    if (event && "button" in event && event.button === 1) return "tab";
    if (!event || !Keymap.isModifier(event, "Mod")) return false;
    if (!event.altKey) return "tab";
    return event.shiftKey ? "window" : "split";
  }

  pushScope(scope: api.Scope) {
    this.#scopes.push(scope);
  }

  popScope(scope: api.Scope) {
    this.#scopes.remove(scope);
  }

  listen(win: Window, baseScope: () => api.Scope) {
    const onKey = (event: KeyboardEvent) => {
      if (((this.#scopes.last() ?? baseScope()) as Scope).handleKey(event) !== false) return;
      event.preventDefault();
      event.stopPropagation();
    };
    win.addEventListener("keydown", onKey, true);
  }
}

export const keymap = new Keymap();
