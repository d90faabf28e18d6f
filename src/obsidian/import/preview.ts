import type { Conversation } from "../../exports/conversation";
import type { Status } from "../../pipeline/standing";
import { plural } from "../../text/plural";
import { addButton, muted } from "../widgets";

/** Enough to recognise a chat by, and little enough to draw between two key presses. */
const MOST_EXCHANGES = 12;
const MOST_CHARACTERS = 1200;

const MEANINGS: Record<Status, string> = {
  new: "Not imported yet.",
  grown: "It has grown since its import. Only the new exchanges are processed.",
  changed: "A part that was imported has changed since.",
  "partly done": "An import stopped partway. The next one goes on from there.",
  done: "Imported in full.",
  failed: "Its last import failed. The next one tries again.",
  never: "Marked never to be imported.",
};

/** A chat is shown as plain text: nothing in it can load or run. */
export function drawPreview(
  el: HTMLElement,
  { title, exchanges }: Conversation,
  status: Status,
  actions: Record<string, () => unknown>,
): void {
  el.empty();
  const head = el.createDiv("insightmesh-preview-head");
  head.createDiv({ cls: "insightmesh-preview-title", text: title });
  muted(head, MEANINGS[status]);
  const buttons = head.createDiv("insightmesh-actions");
  for (const [label, action] of Object.entries(actions)) addButton(buttons, label, action);

  const attr = { role: "region", "aria-label": "Preview", tabindex: 0 };
  const chat = el.createDiv({ cls: "insightmesh-chat", attr });
  for (const exchange of exchanges.slice(0, MOST_EXCHANGES)) {
    for (const role of ["user", "assistant"] as const) {
      const whole = exchange[role];
      const text = whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS)}…` : whole;
      if (text) chat.createDiv({ cls: `insightmesh-turn is-${role}`, text, attr: { dir: "auto" } });
    }
  }
  const more = exchanges.length - MOST_EXCHANGES;
  if (more > 0) muted(chat, `And ${plural(more, "more exchange")}.`);
}
