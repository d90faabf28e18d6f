import { ButtonComponent, DropdownComponent, Keymap, Notice } from "obsidian";
import { stemOf } from "../text/paths";
import type { Context } from "./context";

/** A longer list would freeze the interface, and nobody would read it. */
const MOST_LISTED = 100;

export function addButton(parent: HTMLElement, text: string, onClick: () => unknown): ButtonComponent {
  return new ButtonComponent(parent).setButtonText(text).onClick(() => void onClick());
}

export const addButtonRow = (parent: HTMLElement): HTMLElement => parent.createDiv("modal-button-container");

export function addDropdown(parent: HTMLElement, label: string): DropdownComponent {
  return new DropdownComponent(parent).then(({ selectEl }) => selectEl.setAttr("aria-label", label));
}

export function addMessage(parent: HTMLElement, kind: "warning" | "error", text: string): HTMLElement {
  return parent.createDiv({ cls: ["insightmesh-message", `is-${kind}`], text, attr: { role: "alert" } });
}

/** A list under a heading that folds it. An empty one is left out. */
export function addList<T>(
  parent: HTMLElement,
  heading: string,
  items: T[],
  draw: (el: HTMLElement, item: T) => void,
  { open = true } = {},
): void {
  if (items.length === 0) return;
  const details = parent.createEl("details", "insightmesh-list");
  details.open = open;
  details.createEl("summary", { text: `${heading} (${items.length.toLocaleString("en")})` });
  const list = details.createEl("ul");
  for (const item of items.slice(0, MOST_LISTED)) draw(list.createEl("li"), item);
  if (items.length > MOST_LISTED)
    list.createEl("li", { text: `and ${(items.length - MOST_LISTED).toLocaleString("en")} more` });
}

/** `onLeave` is not called for a click that opens a new tab, so that several notes can be opened from one list. */
export function addNoteLink(parent: HTMLElement, context: Context, path: string, onLeave?: () => void): HTMLElement {
  const link = parent.createEl("a", { text: stemOf(path), href: "#" });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    if (!Keymap.isModEvent(event)) onLeave?.();
    context.attempt(() => context.open(path, event));
  });
  return link;
}

/** A notice that stays until it is clicked, hidden, or the plugin unloads. */
export function offer(context: Context, text: string, actions: Record<string, () => unknown>): Notice {
  const content = createFragment();
  content.createDiv({ text });
  const buttons = content.createDiv("insightmesh-actions");
  for (const [label, action] of Object.entries(actions)) addButton(buttons, label, () => context.attempt(action));
  const notice = new Notice(content, 0);
  context.plugin.register(() => notice.hide());
  return notice;
}
