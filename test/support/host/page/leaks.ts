// Keeps a record of the timers and listeners that plugin code starts, to tell which of them outlive it.

/** The host's own timer, which is never on the record. */
export const later = window.setTimeout.bind(window);

interface Listener {
  target: WeakRef<EventTarget>;
  type: string;
  callback: WeakRef<object>;
  capture: boolean;
  where: string;
}

const timers = new Map<number, string>();
const listeners = new Set<Listener>();
const listenersOf = new WeakMap<EventTarget, Listener[]>();
export const subscriptions = new Map<object, string>();

/** The plugin's frame among the nearest callers of the function that asks, if there is one. */
export function pluginCaller(depth = 1) {
  const frames = new Error().stack!.split("\n").slice(3, 3 + depth);
  return frames.find((frame) => frame.includes("plugin:"))?.trim();
}

export function recordLeaks(win: typeof window) {
  for (const name of ["setTimeout", "setInterval"] as const) {
    const start = win[name].bind(win) as Window["setTimeout"];
    const recorded = (callback: (...args: unknown[]) => void, ms?: number, ...args: unknown[]) => {
      const id = start(() => {
        if (name === "setTimeout") timers.delete(id);
        callback(...args);
      }, ms);
      // Deep enough to see through `debounce` and `sleep`.
      const where = pluginCaller(4);
      if (where) timers.set(id, `${name} of ${ms} ms ${where}`);
      return id;
    };
    Object.assign(win, { [name]: recorded });
  }
  const stop = win.clearTimeout.bind(win);
  const clear = (id: number) => (timers.delete(id), stop(id));
  Object.assign(win, { clearTimeout: clear, clearInterval: clear });

  const { addEventListener, removeEventListener } = win.EventTarget.prototype;
  const captures = (options?: boolean | EventListenerOptions) => options === true || !!(options && options.capture);
  win.EventTarget.prototype.addEventListener = function (type, callback, options) {
    const target = this ?? win;
    addEventListener.call(target, type, callback, options);
    const where = pluginCaller();
    if (!where || !callback) return;
    const capture = captures(options);
    const listener = { target: new WeakRef(target), type, callback: new WeakRef(callback), capture, where };
    const forget = () => listeners.delete(listener);
    listeners.add(listener);
    listenersOf.set(target, [...(listenersOf.get(target) ?? []), listener]);
    if (typeof options !== "object") return;
    if (options.once) addEventListener.call(target, type, forget, { once: true });
    options.signal?.addEventListener("abort", forget);
  };
  win.EventTarget.prototype.removeEventListener = function (type, callback, options) {
    const target = this ?? win;
    removeEventListener.call(target, type, callback, options);
    for (const listener of listenersOf.get(target) ?? [])
      if (listener.type === type && listener.callback.deref() === callback && listener.capture === captures(options))
        listeners.delete(listener);
  };
}

/** A listener counts only while its window or element is still there to fire it. */
export function leaks() {
  const isLive = (target?: EventTarget & { isConnected?: boolean; closed?: boolean }) =>
    target?.isConnected ?? target?.closed === false;
  const live = [...listeners].filter(({ target }) => isLive(target.deref()));
  return {
    timers: [...timers.values()],
    listeners: [...live.map(({ type, where }) => `${type} ${where}`), ...subscriptions.values()],
  };
}
