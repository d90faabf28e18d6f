import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../errors";
import { LOG, logText, readLedgerFiles, SNAPSHOT } from "../../ledger/files";
import type { Ledger } from "../../ledger/reconcile";

export const FOLDER_NAME = ".deltamind";

const readIfThere = (file: string): string | null => (existsSync(file) ? readFileSync(file, "utf8") : null);

/** The nearest `.deltamind/` at or above a folder, as git finds `.git/`. */
export function findFolder(from = process.cwd()): string | null {
  const folder = join(from, FOLDER_NAME);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  return dirname(from) === from ? null : findFolder(dirname(from));
}

export const hasSnapshot = (folder: string): boolean => existsSync(join(folder, SNAPSHOT));

/** Empty when the files are not there. */
export function readFolder(folder: string): Ledger {
  return readLedgerFiles(folder, readIfThere(join(folder, SNAPSHOT)), readIfThere(join(folder, LOG)));
}

/** Brings a folder up to `ledger`, which must carry on from what is there: nothing is lost, and the log only grows. */
export function writeFolder(folder: string, ledger: Ledger, snapshot: string): void {
  const old = readFolder(folder);
  const ids = new Set(ledger.items.map(({ id }) => id));
  const carriesOn =
    startsWith(ledger.deltaLog, old.deltaLog) &&
    startsWith(ledger.events, old.events) &&
    old.items.every(({ id }) => ids.has(id));
  if (!carriesOn) {
    throw new UserError(`${folder} holds a different ledger, so nothing was saved. Move it away, or save elsewhere.`);
  }
  mkdirSync(folder, { recursive: true });
  const log = join(folder, LOG);
  const isUnended = /[^\n]/.test(readIfThere(log)?.at(-1) ?? "");
  appendFileSync(log, (isUnended ? "\n" : "") + logText(ledger.events.slice(old.events.length)));
  const spare = join(folder, `${SNAPSHOT}.tmp`);
  writeFileSync(spare, snapshot);
  renameSync(spare, join(folder, SNAPSHOT));
}

const startsWith = <T>(list: T[], start: T[]): boolean => isDeepStrictEqual(list.slice(0, start.length), start);
