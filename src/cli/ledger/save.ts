import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { messageOf, UserError } from "../../errors";
import { readSnapshot, snapshotText } from "../../ledger/files";
import type { State } from "../../ledger/item";
import { replay, type Ledger } from "../../ledger/reconcile";
import { plural } from "../../text/plural";
import { printResult } from "../output";
import { findFolder, FOLDER_NAME, hasSnapshot, readFolder, writeFolder } from "./folder";
import { openLedger, type SourceOptions } from "./source";

export async function save(options: SourceOptions & { fromStdin?: boolean }): Promise<void> {
  if ((options.vault === undefined) !== (options.conversation === undefined)) {
    throw new UserError("To save a ledger from a vault, give both --vault and --conversation.");
  }
  const fromVault = options.vault !== undefined;
  const dir = (!fromVault && findFolder()) || resolve(FOLDER_NAME);
  const { items, seq } = fromVault
    ? write(dir, (await openLedger(options)).ledger)
    : options.fromStdin
      ? await savePiped(dir)
      : saveInPlace(dir);
  const saved = { dir, totalItems: items.length, seq };
  printResult(options, saved, () => `Saved ${plural(items.length, "item")} to ${dir}`);
}

function write(dir: string, ledger: Ledger, snapshot = snapshotText(ledger)): State {
  writeFolder(dir, ledger, snapshot);
  return ledger;
}

/** A folder that lacks its snapshot gets the one that its log gives: an empty one, if it is new. */
function saveInPlace(dir: string): State {
  const ledger = readFolder(dir);
  if (hasSnapshot(dir)) return ledger;
  const { events } = ledger;
  return write(dir, { ...replay(events.flatMap((event) => (event.type === "accepted" ? [event.delta] : []))), events });
}

async function savePiped(dir: string): Promise<State> {
  const snapshot = process.stdin.isTTY ? "" : await text(process.stdin);
  const state = readPiped(snapshot);
  const old = readFolder(dir);
  const added = replay(state.deltaLog).events.slice(old.deltaLog.length);
  return write(dir, { ...state, events: [...old.events, ...added] }, snapshot);
}

/** Bad input is a usage error: exit code 2 speaks of the folder. */
function readPiped(snapshot: string): State {
  if (!snapshot.trim()) throw new UserError("Nothing was piped in. Try: insightmesh save --from-stdin < snapshot.json");
  try {
    return readSnapshot("The piped snapshot", snapshot);
  } catch (error) {
    throw new UserError(messageOf(error));
  }
}
