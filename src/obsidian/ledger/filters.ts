import { DropdownComponent, SearchComponent } from "obsidian";
import { matcher } from "../../exports/search";
import { isOpen, type Item, type ItemKind } from "../../ledger/item";
import type { VaultLedger } from "../../wiki/ledgers";
import { labelled } from "../views/parts";

/** The kinds that an import makes, in the order shown. */
export const KINDS = {
  goal: "Goals",
  decision: "Decisions",
  constraint: "Constraints",
  task: "Tasks",
  hypothesis: "Unresolved",
  fact: "Facts",
} satisfies Partial<Record<ItemKind, string>>;

/** The controls above the ledger, and the items that they let through. */
export class Filters {
  private readonly search: SearchComponent;
  private readonly kind: DropdownComponent;
  private readonly status: DropdownComponent;
  private readonly since: HTMLInputElement;

  constructor(parent: HTMLElement, onChange: () => void) {
    this.search = new SearchComponent(labelled(parent, "Search")).setPlaceholder("Any word");
    this.kind = new DropdownComponent(labelled(parent, "Kind")).addOptions({ any: "All kinds", ...KINDS });
    this.status = new DropdownComponent(labelled(parent, "Status"));
    this.status.addOptions({ open: "Active", closed: "Closed", any: "Any status" });
    for (const control of [this.search, this.kind, this.status]) control.onChange(onChange);
    this.since = labelled(parent, "Changed since").createEl("input", { type: "date" });
    this.since.onchange = () => {
      // What was closed or replaced is a change too.
      if (this.since.value) this.status.setValue("any");
      onChange();
    };
  }

  /** `spared` are the ids of items that pass whatever their status. */
  apply({ items, titles }: VaultLedger, spared: Set<string>): Item[] {
    const [kind, status, since] = [this.kind.getValue(), this.status.getValue(), this.since.value];
    const query = this.search.getValue().trim();
    const matches = matcher(query);
    return items.filter(
      (item) =>
        (kind === "any" || item.kind === kind) &&
        (status === "any" || isOpen(item) === (status === "open") || spared.has(item.id)) &&
        item.lastTouched >= since &&
        (!query || matches(`${item.summary} ${titles.get(item.conversation ?? "") ?? ""}`)),
    );
  }
}
