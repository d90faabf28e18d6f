import type { Delta } from "../../ledger/delta";
import { isOpen, type Item } from "../../ledger/item";
import { localId } from "../../ledger/outline";
import { amend, markItem } from "../../pipeline/amend";
import type { Context } from "../context";

/** The ledger's format lets only a task be resolved, so any other item is closed by superseding it. */
async function close(context: Context, item: Item, why: "done" | "dismissed"): Promise<void> {
  const shared = { timestamp: new Date().toISOString(), targetId: localId(item), sourceTurns: item.sourceTurns };
  const delta: Delta =
    item.kind === "task" && why === "done"
      ? { kind: "task_closed", resolution: why, ...shared }
      : { kind: "item_superseded", reason: why, ...shared };
  await markItem(await context.wiki(), item.conversation ?? "", delta, context.controls);
}

async function reopen(context: Context, { conversation = "" }: Item, mark: Delta): Promise<void> {
  await amend(await context.wiki(), context.controls, "ledger", async (changes) => {
    const known = await changes.wiki.record(conversation);
    const record = known && (await changes.record(known));
    if (record) record.marks = record.marks.filter((other) => JSON.stringify(other) !== JSON.stringify(mark));
  });
}

/** What the user can do to an item, by the button's label. */
export function actionsFor(context: Context, item: Item, mark: Delta | undefined): Record<string, () => Promise<void>> {
  if (!isOpen(item)) return mark ? { Reopen: () => reopen(context, item, mark) } : {};
  const dismiss = { Dismiss: () => close(context, item, "dismissed") };
  const canBeDone = item.kind === "task" || item.kind === "goal";
  return canBeDone ? { "Mark done": () => close(context, item, "done"), ...dismiss } : dismiss;
}
