import { messageOf } from "../errors";
import { ledgerFolder } from "../history/checkpoint-record";
import { ledgerFiles, LOG, readLedgerFiles, SNAPSHOT } from "../ledger/files";
import { sideBySide } from "../side-by-side";
import { batchesOf, deltasOf, type SourceRecord } from "../wiki/source-record";
import type { Files } from "./commits";
import type { Session } from "./session";

/** The DeltaMind folders of these conversations, as they follow from their records. A damaged one is left as it is. */
export async function ledgerWrites({ wiki, warn }: Session, records: Iterable<SourceRecord>): Promise<Files> {
  const writes = await sideBySide(records, async (record): Promise<Files> => {
    const folder = ledgerFolder(record.conversationId);
    const onDisk = `${wiki.historyFolder}/${folder}`;
    try {
      const [snapshot, log] = [
        await wiki.store.read(`${onDisk}/${SNAPSHOT}`),
        await wiki.store.read(`${onDisk}/${LOG}`),
      ];
      readLedgerFiles(onDisk, snapshot, log);
      const texts = deltasOf(record).length > 0 ? ledgerFiles(batchesOf(record)) : null;
      if (texts ?? snapshot ?? log)
        return ([SNAPSHOT, LOG] as const).map((name) => [`${folder}/${name}`, texts?.[name] ?? null]);
    } catch (error) {
      warn(`[provenance] ${messageOf(error)}`);
    }
    return [];
  });
  return writes.flat();
}
