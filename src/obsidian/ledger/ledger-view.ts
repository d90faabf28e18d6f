import type { Delta } from "../../ledger/delta";
import type { Item } from "../../ledger/item";
import { plural } from "../../text/plural";
import type { VaultLedger } from "../../wiki/ledgers";
import { unreadableSources } from "../../wiki/provenance/notices";
import type { Wiki } from "../../wiki/wiki";
import type { Context } from "../context";
import { LiveContent } from "../views/live-content";
import { drawNotices, paged, section, type Surface } from "../views/parts";
import { addButton, addStatus } from "../widgets";
import { Filters, KINDS } from "./filters";
import { drawItem } from "./item";
import { actionsFor } from "./marks";
import { MemoryModal } from "./memory";
import { vaultLedger } from "./vault-ledger";

/** What was decided, across all conversations. */
export class LedgerView extends LiveContent {
  private readonly surface: Surface;
  private readonly filters: Filters;
  private readonly count: HTMLElement;
  private shown: { wiki: Wiki; ledger: VaultLedger } | undefined;
  /** An item that was just marked stays in the list until the filters change, so that a slip can be taken back. */
  private readonly marked = new Set<string>();
  private toFocus: string | undefined;

  constructor(context: Context, parent: HTMLElement) {
    const [fields, bar] = [parent.createDiv("insightmesh-fields"), parent.createDiv("insightmesh-ledger-bar")];
    super(context, parent.createDiv());
    parent.addClass("insightmesh-ledger");
    this.surface = { context, choices: new Map() };
    this.filters = new Filters(fields, () => {
      this.marked.clear();
      this.drawList();
    });
    this.count = addStatus(bar, "Reading the source notes…");
    addButton(bar, "Memory suggestions", () => {
      const { wiki, ledger } = this.shown ?? {};
      if (wiki && ledger) context.show(new MemoryModal(context, wiki, this.filters.apply(ledger, new Set())));
    });
  }

  protected async draw(wiki: Wiki): Promise<void> {
    const ledger = await vaultLedger(wiki);
    if (ledger === this.shown?.ledger) return;
    this.shown = { wiki, ledger };
    this.drawList();
  }

  protected override fail(error: unknown): void {
    this.shown = undefined;
    super.fail(error);
  }

  private drawList(): void {
    if (!this.shown) return;
    const { wiki, ledger } = this.shown;
    const { surface, el } = this;
    const items = this.filters.apply(ledger, this.marked);
    this.count.setText(`${items.length.toLocaleString("en")} of ${plural(ledger.items.length, "item")}`);
    el.empty();
    drawNotices(el, unreadableSources(wiki));
    if (items.length === 0) {
      const none = "Nothing here yet. Goals, decisions, constraints and tasks appear when you import conversations.";
      el.createDiv({ cls: "pane-empty", text: ledger.items.length > 0 ? "No item passes these filters." : none });
    }
    const setting = { wiki, titles: ledger.titles, drawActions: this.drawActions.bind(this) };
    for (const [kind, title] of Object.entries(KINDS)) {
      const group = items.filter((item) => item.kind === kind);
      if (group.length === 0) continue;
      section(surface, el, { title, count: group.length }, (body) =>
        paged(body, group, (list, item) => drawItem(surface, list, item, setting)),
      );
    }
    if (this.toFocus) el.querySelector<HTMLElement>(`[data-item="${CSS.escape(this.toFocus)}"]`)?.focus();
    this.toFocus = undefined;
  }

  private drawActions(parent: HTMLElement, item: Item, mark: Delta | undefined): void {
    const buttons = parent.createEl("fieldset", "insightmesh-actions");
    for (const [text, act] of Object.entries(actionsFor(this.context, item, mark))) {
      addButton(buttons, text, () => {
        buttons.disabled = true;
        this.marked.add((this.toFocus = item.id));
        this.context.attempt(() =>
          act().catch((error: unknown) => {
            [buttons.disabled, this.toFocus] = [false, undefined];
            throw error;
          }),
        );
      });
    }
  }
}
