// Pieces that the pane and the ledger share. All that they are given is shown as text.
import { setIcon } from "obsidian";
import { messageOf } from "../../errors";
import type { Notice } from "../../wiki/provenance/notices";
import type { Quote } from "../../wiki/provenance/quotes";
import type { Source } from "../../wiki/provenance/sources";
import { describeSource } from "../../wiki/provenance/wording";
import type { Context } from "../context";
import { addButton, addMessage, addNoteLink, muted } from "../widgets";

const FIRST_ROWS = 20;
const MORE_ROWS = 100;
const SOURCE_ICONS: Record<Source["kind"], string> = { chat: "message-square", web: "globe", model: "sparkles" };

/** What the reader has opened or chosen, by key, which outlasts a redrawing. */
type Choices = Map<string, string>;

export interface Surface {
  context: Context;
  choices: Choices;
}

function icon(parent: HTMLElement, name: string): void {
  setIcon(parent.createSpan({ cls: "insightmesh-icon", attr: { "aria-hidden": true } }), name);
}

/** An icon with room for a few lines beside it, which it returns. */
export function row(parent: HTMLElement, iconName: string, cls = ""): HTMLElement {
  const el = parent.createDiv(`insightmesh-entry ${cls}`.trim());
  icon(el, iconName);
  return el.createDiv("insightmesh-entry-body");
}

export function drawNotices(parent: HTMLElement, notices: Notice[]): void {
  for (const { level, text } of notices) addMessage(parent, level === "warning" ? level : "plain", text);
}

/** Fills an element when the job is done, or says there why it failed. */
export function orNotice(el: HTMLElement, job: Promise<unknown>): Promise<unknown> {
  return job.catch((error: unknown) => drawNotices(el, [{ level: "warning", text: messageOf(error) }]));
}

export function noteLink(context: Context, parent: HTMLElement, text: string, path: string | null): void {
  if (path) addNoteLink(parent, context, path, { text });
  else parent.createSpan({ text });
}

/** Something that folds out. Its body is drawn when it is first open. */
export function disclosure(
  { choices }: Surface,
  parent: HTMLElement,
  { key, cls, open = false }: { key: string; cls: string; open?: boolean },
  drawBody: (body: HTMLElement) => unknown,
): HTMLElement {
  const details = parent.createEl("details", cls);
  const summary = details.createEl("summary");
  icon(summary, "chevron-right");
  let body: HTMLElement | undefined;
  const toggled = (): void => {
    choices.set(key, String(details.open));
    if (details.open && !body) void orNotice((body = details.createDiv()), Promise.resolve(drawBody(body)));
  };
  details.open = (choices.get(key) ?? String(open)) === "true";
  details.ontoggle = toggled;
  toggled();
  return summary;
}

export function section(
  surface: Surface,
  parent: HTMLElement,
  { title, count, open = true }: { title: string; count?: number; open?: boolean },
  drawBody: (body: HTMLElement) => unknown,
): void {
  const summary = disclosure(surface, parent, { key: title, cls: "insightmesh-section", open }, drawBody);
  summary.createSpan({ text: title });
  if (count !== undefined) summary.createSpan({ cls: "tree-item-flair", text: count.toLocaleString("en") });
}

/** Draws the start of a list, and the rest on request. */
export function paged<T>(parent: HTMLElement, all: T[], drawOne: (parent: HTMLElement, one: T) => void): void {
  const drawFrom = (start: number, count: number): HTMLElement => {
    const batch = parent.createDiv({ attr: { tabindex: -1 } });
    for (const one of all.slice(start, start + count)) drawOne(batch, one);
    const left = all.length - start - count;
    if (left <= 0) return batch;
    const more = addButton(parent, `Show more (${left.toLocaleString("en")})`, () => {
      more.buttonEl.remove();
      drawFrom(start + count, MORE_ROWS).focus({ preventScroll: true });
    }).setClass("insightmesh-more");
    return batch;
  };
  drawFrom(0, FIRST_ROWS);
}

export function labelled(parent: HTMLElement, text: string): HTMLElement {
  const label = parent.createEl("label", "insightmesh-field");
  label.createSpan({ text });
  return label;
}

/** With an anchor, its title opens the source note at that exchange. */
export function drawSource(context: Context, parent: HTMLElement, source: Source, anchor?: string): HTMLElement {
  const { title, kind, path, url } = source;
  const el = row(parent, SOURCE_ICONS[kind], `is-${kind}`);
  noteLink(context, el, title, path && anchor ? `${path}#^${anchor}` : path);
  const facts = muted(el, describeSource(source));
  if (url && (kind === "web" || !anchor)) {
    facts.appendText(" · ");
    const text = kind === "web" ? url.replace(/^https?:\/\/([^/?#]*@)?|[/?#].*/gi, "") : "Original chat";
    facts.createEl("a", { cls: "external-link", text, href: url, attr: { target: "_blank", rel: "noopener" } });
  }
  return el;
}

export function drawQuote(context: Context, parent: HTMLElement, quote: Quote | null): void {
  if (!quote) return void muted(parent, "It cites an exchange that is not in this vault.");
  const { source, anchor, asker, said } = quote;
  const el = drawSource(context, parent, source, anchor);
  if (!said) return void muted(el, "The source note no longer has this exchange.");
  const quoted = el.createEl("blockquote", "insightmesh-quote");
  const turns = { [asker]: said.question, [source.kind === "chat" ? "Reply" : "Text"]: said.answer };
  for (const [speaker, text] of Object.entries(turns).filter(([, words]) => words)) {
    const turn = quoted.createDiv();
    turn.createEl("b", { text: `${speaker}: ` });
    turn.createEl("bdi", { text });
  }
}
