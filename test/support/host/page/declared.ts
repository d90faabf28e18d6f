declare const DECLARED_MEMBERS: Record<string, string[]>;

/**
 * A base class that has the type of a class in obsidian.d.ts. The compiler then checks each member of the double
 * against the real declaration, and `strict` makes those that the double lacks throw.
 */
export function declared<Api>(base: unknown = class {}) {
  return base as new (...args: unknown[]) => Api;
}

/** Reported as well as thrown, so that a plugin's `catch` cannot hide it from the test. */
export function unimplemented(what: string): never {
  const error = new Error(`The test host does not implement ${what}.`);
  reportError(error);
  throw error;
}

/** The `obsidian` module, in which every export or member that is not implemented throws. */
export function strict<Module extends object>(module: Module) {
  const classes = Object.entries(module).filter(([name]) => name in DECLARED_MEMBERS);
  for (const [className, double] of classes) {
    for (const member of DECLARED_MEMBERS[className]!) {
      const name = member.replace("static ", "");
      const owner = name === member ? double.prototype : double;
      if (name in owner) continue;
      Object.defineProperty(owner, name, {
        get: () => unimplemented(`${className}.${name}`),
        set(value) {
          Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
        },
      });
    }
  }
  return new Proxy(module, {
    get: (target, name) =>
      name in target || typeof name === "symbol" || name === "__esModule" || name === "then"
        ? Reflect.get(target, name)
        : unimplemented(name),
  });
}
