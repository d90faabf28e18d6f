import type { Catalog } from "../../wiki/catalog";
import { Ledgers, type VaultLedger } from "../../wiki/ledgers";
import type { Wiki } from "../../wiki/wiki";

interface Kept {
  ledgers: Ledgers;
  /** The source notes that `ledger` was made from. A note that has not changed keeps its entry. */
  sources: Catalog["entries"];
  ledger: VaultLedger;
}

const kept = new WeakMap<Wiki, Kept>();

/** Every conversation's items. It is the same object for as long as no source note changes. */
export async function vaultLedger(wiki: Wiki): Promise<VaultLedger> {
  const sources = wiki.catalog.entries.filter(({ kind }) => kind === "source");
  const last = kept.get(wiki);
  if (last?.sources.length === sources.length && last.sources.every((entry, place) => entry === sources[place]))
    return last.ledger;
  const ledgers = last?.ledgers ?? new Ledgers(wiki);
  const ledger = await ledgers.all();
  kept.set(wiki, { ledgers, sources, ledger });
  // The cache only shortens the next start, so once is enough and a failure is no matter.
  if (!last && ledger.items.length > 0) ledgers.saveCache().catch(() => undefined);
  return ledger;
}
