import type { App } from "obsidian";
import type { LockOwner } from "../pipeline/lock";

const KEY = "insightmesh-device";

/** A device has a vault open only once, so a lock from an earlier start of Obsidian on it has no run behind it. */
export function lockOwner(app: App): LockOwner {
  const device = String(app.loadLocalStorage(KEY) ?? crypto.randomUUID());
  app.saveLocalStorage(KEY, device);
  const name = `${performance.timeOrigin}@${device}`;
  return { name, isDead: (other) => other !== name && other.endsWith(`@${device}`) };
}
