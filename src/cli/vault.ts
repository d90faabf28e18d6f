import { accessSync, constants, readlinkSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, resolve } from "node:path";
import { UserError } from "../errors";
import { LEAVE } from "../model/stop";
import type { LockOwner } from "../pipeline/lock";
import type { Controls } from "../pipeline/session";
import { Wiki } from "../wiki/wiki";
import { FolderStore } from "./folder-store";
import { printWarning } from "./input";

function statOf(path: string): ReturnType<typeof statSync> {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** What keeps files from being written in a folder, which need not exist yet. */
export function writeProblems(path: string): string[] {
  let existing = resolve(path);
  while (!statOf(existing)) existing = dirname(existing);
  if (!statOf(existing)?.isDirectory()) return [`${existing} is a file, where a folder is needed.`];
  try {
    accessSync(existing, constants.W_OK);
    return [];
  } catch {
    return [`The folder ${existing} is not writable: change its permissions or choose another.`];
  }
}

export function vaultProblems(vault: string): string[] {
  const stats = statOf(vault);
  if (!stats) return [`The vault ${vault} does not exist: check the path, or make the folder first.`];
  return stats.isDirectory() ? [] : [`The vault ${vault} is not a directory: give the vault's folder.`];
}

export function openWiki(vault: string): Promise<Wiki> {
  const [problem] = vaultProblems(vault);
  if (problem) throw new UserError(problem);
  return Wiki.open(new FolderStore(resolve(vault)));
}

/** A process id means something only on its own machine, and there only in its own container. */
function lockOwner(): LockOwner {
  const namespace = statOf("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";
  const place = `@${hostname()}${namespace}`;
  return {
    name: `${process.pid}${place}`,
    isDead(other) {
      try {
        if (other.endsWith(place)) process.kill(parseInt(other), 0);
        return false;
      } catch (error) {
        return (error as NodeJS.ErrnoException).code === "ESRCH";
      }
    },
  };
}

/** The exit code after Ctrl-C. */
export const CANCELLED = 130;

/** Ctrl-C cancels. Being told to end, or losing the terminal, leaves a Message Batch running for the next run. */
export function processControls(): Controls & { signal: AbortSignal } {
  const controller = new AbortController();
  process.once("SIGINT", () => controller.abort());
  for (const name of ["SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort(LEAVE));
  return { signal: controller.signal, onWarning: printWarning, owner: lockOwner() };
}
