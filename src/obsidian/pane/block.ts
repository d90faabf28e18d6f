import { setIcon } from "obsidian";
import type { Authored } from "../../wiki/provenance/authorship";
import { excerpt, type Quotes } from "../../wiki/provenance/quotes";
import { describeAuthor } from "../../wiki/provenance/wording";
import type { Context } from "../context";
import type { Cursor } from "./cursor";
import { drawQuote, orNotice, paged, row } from "../views/parts";
import { badge, muted } from "../widgets";

const EXCERPT = 140;
const AUTHOR_ICONS: Record<Authored["author"], string> = {
  checkpoint: "git-commit-horizontal",
  edited: "pencil",
  user: "pencil",
  unknown: "help-circle",
};

async function drawBlock(context: Context, parent: HTMLElement, block: Authored, quotes: Quotes): Promise<void> {
  const el = parent.createDiv("insightmesh-block");
  el.createDiv({ cls: "insightmesh-excerpt", text: excerpt(block.text, EXCERPT) });
  if (block.disputed) badge(el, "In dispute", "warning");
  muted(row(el, AUTHOR_ICONS[block.author]), describeAuthor(block));
  if (block.anchors.length === 0) muted(el, "It cites no exchange.");
  const found = await Promise.all(block.anchors.map((anchor) => quotes.of(anchor, block.text)));
  paged(el, found, (list, quote) => drawQuote(context, list, quote));
}

/** The block at the cursor, with buttons that walk the page for a reader without one. */
export function drawBlockAtCursor(
  context: Context,
  parent: HTMLElement,
  { blocks, quotes, cursor }: { blocks: Authored[]; quotes: Quotes; cursor: Cursor },
): Promise<unknown> {
  const bar = parent.createDiv("insightmesh-block-bar");
  const place = muted(bar, "");
  const body = parent.createDiv({ attr: { "aria-live": "polite" } });
  const stepper = (label: string, icon: string, next: () => Authored | undefined): void => {
    const button = bar.createEl("button", { cls: "clickable-icon", attr: { "aria-label": label } });
    setIcon(button, icon);
    button.onclick = () => {
      const block = next();
      if (block) cursor.goTo(block.lines);
    };
  };
  stepper("Previous block", "arrow-up", () =>
    blocks.findLast(({ lines }) => lines[1] < (cursor.lines?.[0] ?? Infinity)),
  );
  stepper("Next block", "arrow-down", () => blocks.find(({ lines }) => lines[0] > (cursor.lines?.[1] ?? -1)));

  let shown: string | undefined;
  const show = async (): Promise<void> => {
    const [from, to] = cursor.lines ?? [-1, -1];
    const here = blocks.filter(({ lines }) => lines[0] <= to && lines[1] >= from);
    const numbers = here.map((block) => blocks.indexOf(block) + 1).join(", ");
    if (numbers === shown) return;
    shown = numbers;
    place.setText(numbers ? `${numbers} of ${blocks.length}` : "Click a paragraph to see its sources.");
    const el = createDiv();
    await orNotice(el, Promise.all(here.map((block) => drawBlock(context, el, block, quotes))));
    if (numbers === shown) body.replaceChildren(el);
  };
  cursor.onMove = () => void show();
  return show();
}
