import { ButtonComponent, DropdownComponent, Keymap, Notice } from "obsidian";
import { dayOf, longDay } from "../text/dates";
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

export const muted = (parent: HTMLElement, text = ""): HTMLElement =>
  parent.createDiv({ cls: "insightmesh-muted", text });

/** A muted line whose changes a screen reader announces. */
export const addStatus = (parent: HTMLElement, text = ""): HTMLElement =>
  parent.createDiv({ cls: "insightmesh-muted", text, attr: { role: "status" } });

export type Tone = "plain" | "info" | "success" | "warning" | "error";

export const badge = (parent: HTMLElement, text: string, tone: Tone = "plain"): HTMLElement =>
  parent.createSpan({ cls: "insightmesh-badge", text, attr: { "data-tone": tone } });

export function addMessage(parent: HTMLElement, tone: Tone, text: string): HTMLElement {
  const role = tone === "plain" ? "note" : "alert";
  return parent.createDiv({ cls: "insightmesh-message", text, attr: { role, "data-tone": tone } });
}

/** "14 March 2026", or null for a time that is not known. */
export function dated(time: string | null): string | null {
  const day = dayOf(time);
  return day && longDay(day);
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

interface NoteLink {
  /** By default, the note's name. */
  text?: string;
  /** Counted from 0. */
  line?: number;
  /** Not called for a click that opens a new tab, so that several notes can be opened from one list. */
  onLeave?: () => void;
}

export function addNoteLink(parent: HTMLElement, context: Context, path: string, options: NoteLink = {}): HTMLElement {
  const { text = stemOf(path), line, onLeave } = options;
  const link = parent.createEl("a", { text, href: "#" });
  link.addEventListener("click", (event) => {
    event.preventDefault();
    if (!Keymap.isModEvent(event)) onLeave?.();
    context.attempt(() => context.open(path, event, line === undefined ? undefined : { eState: { line } }));
  });
  return link;
}

/** Not for the Enter that ends a composed word, nor for Shift+Enter. */
export function onEnter(field: HTMLElement, action: () => unknown): void {
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void action();
  });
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
