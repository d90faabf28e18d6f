import { combineItems } from "../../ledger/combine";
import { exchangeOfTurn, type SourceTurn } from "../../ledger/delta";
import type { Item } from "../../ledger/item";
import { outline } from "../ledgers";
import type { Ownership } from "../page/ownership";
import { processedAnchors, type SourceRecord } from "../source-record";

/** The exchanges that these turns of a conversation belong to. */
export function anchorsOfTurns(record: SourceRecord, turns: SourceTurn[]): string[] {
  const anchors = processedAnchors(record);
  return [...new Set(turns.flatMap(({ turnId }) => anchors[exchangeOfTurn(turnId)] ?? []))];
}

/** These conversations' ledger items, newest first. */
export const itemsOf = (records: SourceRecord[]): Item[] => combineItems(records.map(outline));

/** The items that come from the exchanges that fed a page. */
export function itemsOfPage(records: SourceRecord[], { contributions }: Ownership): Item[] {
  const cited = new Set(
    contributions.flatMap(({ contribution }) => contribution.blocks.flatMap(({ anchors }) => anchors)),
  );
  const anchors = new Map(records.map((record) => [record.conversationId, processedAnchors(record)]));
  return itemsOf(records).filter(({ conversation = "", sourceTurns }) =>
    sourceTurns.some(({ turnId }) => cited.has(anchors.get(conversation)?.[exchangeOfTurn(turnId)] ?? "")),
  );
}
