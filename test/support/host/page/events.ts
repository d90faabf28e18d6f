import type * as api from "obsidian";
import { declared } from "./declared";
import { pluginCaller, subscriptions } from "./leaks";

type Callback = (...data: never[]) => unknown;

interface Subscription {
  events: Events;
  name: string;
  callback: Callback;
  context: unknown;
}

/** Runs a plugin's callback. What it throws becomes a page error, and the host goes on. */
export function guarded(callback: () => unknown) {
  try {
    callback();
  } catch (error) {
    reportError(error);
  }
}

export class Events extends declared<api.Events>() {
  readonly #subscriptions = new Set<Subscription>();

  on(name: string, callback: Callback, context?: unknown): api.EventRef {
    const subscription = { events: this, name, callback, context };
    const where = pluginCaller();
    if (where) subscriptions.set(subscription, `${name} ${where}`);
    this.#subscriptions.add(subscription);
    return subscription;
  }

  off(name: string, callback: Callback) {
    for (const each of this.#subscriptions) if (each.name === name && each.callback === callback) this.offref(each);
  }

  offref(ref: api.EventRef) {
    subscriptions.delete(ref);
    this.#subscriptions.delete(ref as Subscription);
  }

  trigger(name: string, ...data: unknown[]) {
    for (const each of [...this.#subscriptions])
      if (each.name === name) guarded(() => Reflect.apply(each.callback, each.context, data));
  }
}

export class Component extends declared<api.Component>() {
  #loaded = false;
  readonly #children: api.Component[] = [];
  readonly #cleanups: (() => unknown)[] = [];

  /** Resolves when an async `onload` has. */
  load(): unknown {
    if (this.#loaded) return;
    this.#loaded = true;
    const loading = this.onload();
    for (const child of [...this.#children]) child.load();
    return loading;
  }

  unload() {
    if (!this.#loaded) return;
    this.#loaded = false;
    for (const child of this.#children.splice(0).reverse()) child.unload();
    for (const cleanup of this.#cleanups.splice(0).reverse()) guarded(cleanup);
    this.onunload();
  }

  onload() {}
  onunload() {}

  addChild<T extends api.Component>(child: T) {
    this.#children.push(child);
    if (this.#loaded) child.load();
    return child;
  }

  removeChild<T extends api.Component>(child: T) {
    if (!this.#children.includes(child)) return child;
    this.#children.remove(child);
    child.unload();
    return child;
  }

  register(cleanup: () => unknown) {
    this.#cleanups.push(cleanup);
  }

  registerEvent(ref: api.EventRef) {
    this.register(() => (ref as Subscription).events.offref(ref));
  }

  registerDomEvent(target: EventTarget, type: string, callback: Callback, options?: boolean | AddEventListenerOptions) {
    target.addEventListener(type, callback as EventListener, options);
    this.register(() => target.removeEventListener(type, callback as EventListener, options));
  }

  registerInterval(id: number) {
    this.register(() => window.clearInterval(id));
    return id;
  }
}
