import type { App } from "obsidian";
import type { LockOwner } from "../pipeline/lock";

const KEY = "insightmesh-device";

/** A device has a vault open only once, so a lock from an earlier start of Obsidian on it has no run behind it. */
export function lockOwner(app: App): LockOwner {
  let known: string | undefined;
  const device = (): string => (known ??= deviceOf(app));
  return {
    get name(): string {
      return `${performance.timeOrigin}@${device()}`;
    },
    isDead(other): boolean {
      return other !== this.name && other.endsWith(`@${device()}`);
    },
  };
}

/** Asked for at the first lock, as Obsidian's start would wait for the storage. */
function deviceOf(app: App): string {
  const device = String(app.loadLocalStorage(KEY) ?? crypto.randomUUID());
  app.saveLocalStorage(KEY, device);
  return device;
}
