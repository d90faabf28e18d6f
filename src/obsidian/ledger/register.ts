import type { Context } from "../context";
import { focusView, registerLazyView } from "../views/lazy-view";

const LEDGER = "insightmesh-ledger";

export function registerLedger(context: Context): void {
  registerLazyView(context, {
    type: LEDGER,
    title: "Ledger",
    icon: "list-checks",
    content: async (el) => new (await import("./ledger-view")).LedgerView(context, el),
  });
}

export async function showLedger({ app: { workspace } }: Context): Promise<void> {
  const [open] = workspace.getLeavesOfType(LEDGER);
  const leaf = open ?? workspace.getLeaf("tab");
  if (!open) await leaf.setViewState({ type: LEDGER });
  await workspace.revealLeaf(leaf);
  workspace.setActiveLeaf(leaf, { focus: true });
  focusView(leaf.view);
}
