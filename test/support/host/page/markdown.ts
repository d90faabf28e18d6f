import MarkdownIt from "markdown-it";
import footnotes from "markdown-it-footnote";
import type * as api from "obsidian";
import { BLOCK_ID, bodyOf, frontmatterOf, parseWikilink, TAG } from "../metadata";
import type { App } from "./app";
import { declared } from "./declared";
import { Component } from "./events";
import { getLinkpath, sanitizeHTMLToDom, setIcon } from "./functions";

const CALLOUT_ICONS: Record<string, string> = {
  abstract: "clipboard-list",
  summary: "clipboard-list",
  info: "info",
  todo: "circle-check",
  tip: "flame",
  success: "check",
  question: "circle-help",
  warning: "triangle-alert",
  failure: "x",
  danger: "zap",
  error: "zap",
  bug: "bug",
  example: "list",
  quote: "quote",
};

const md = new MarkdownIt({ html: true, breaks: true, linkify: true }).use(footnotes as never);
const escape = md.utils.escapeHtml;

function inlineRule(name: string, pattern: RegExp, toHtml: (match: RegExpExecArray) => string) {
  const sticky = new RegExp(pattern, "yu");
  md.inline.ruler.before("link", name, (state, silent) => {
    sticky.lastIndex = state.pos;
    const match = sticky.exec(state.src);
    if (!match || sticky.lastIndex > state.posMax) return false;
    if (!silent) state.push("html_inline", "", 0).content = toHtml(match);
    state.pos += match[0].length;
    return true;
  });
}

inlineRule("wikilink", /(!?)\[\[([^[\]\n]+)\]\]/, ([, embed, inner]) => {
  const { link, displayText } = parseWikilink(inner!);
  if (embed) return `<span class="internal-embed" src="${escape(link)}">${escape(displayText)}</span>`;
  return `<a class="internal-link" data-href="${escape(link)}" href="#">${escape(displayText)}</a>`;
});
inlineRule("tag", new RegExp(`(?<!\\S)${TAG.source}`, "u"), ([tag]) => `<a class="tag" href="${tag}">${tag}</a>`);
inlineRule("highlight", /==(\S.*?)==/, ([, text]) => `<mark>${escape(text!)}</mark>`);
inlineRule("comment", /%%[^]*?%%/, () => "");

// A comment that starts a line may span paragraphs.
md.block.ruler.before("paragraph", "comment", (state, first, end, silent) => {
  const start = state.bMarks[first]! + state.tShift[first]!;
  if (!state.src.startsWith("%%", start)) return false;
  const close = state.src.indexOf("%%", start + 2);
  let last = first;
  while (last < end - 1 && (close < 0 || state.eMarks[last]! < close)) last++;
  if (close >= 0 && state.src.slice(close + 2, state.eMarks[last]).trim()) return false;
  if (!silent) state.line = last + 1;
  return true;
});

md.core.ruler.before("inline", "block_id", ({ tokens }) => {
  for (const token of tokens) if (token.type === "inline") token.content = token.content.replace(BLOCK_ID, "");
});

md.renderer.rules.footnote_ref = (tokens, index) => {
  const { id, subId, label = "" } = tokens[index]!.meta as { id: number; subId: number; label?: string };
  const caption = subId > 0 ? `${id + 1}-${subId}` : id + 1;
  const link = `<a class="footnote-link" data-footref="${escape(label)}" href="#fn${id + 1}">[${caption}]</a>`;
  return `<sup class="footnote-ref">${link}</sup>`;
};
md.renderer.rules.footnote_block_open = () => `<section class="footnotes"><hr><ol>`;

function makeCallout(quote: HTMLElement) {
  const lead = quote.firstElementChild;
  const opening = lead?.tagName === "P" && lead.firstChild?.nodeType === Node.TEXT_NODE ? lead.firstChild : null;
  const [marker, name, fold] = /^\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?) */.exec(opening?.textContent ?? "") ?? [];
  if (!lead || !opening || !marker || !name) return;
  opening.textContent = opening.textContent!.slice(marker.length);
  const type = name.toLowerCase();
  const callout = createDiv({ cls: "callout", attr: { "data-callout": type, "data-callout-fold": fold! } });
  const title = callout.createDiv("callout-title");
  setIcon(title.createDiv("callout-icon"), CALLOUT_ICONS[type] ?? "pencil");
  const inner = title.createDiv("callout-title-inner");
  while (lead.firstChild && lead.firstChild.nodeName !== "BR") inner.append(lead.firstChild);
  if (!inner.textContent) inner.setText(type[0]!.toUpperCase() + type.slice(1));
  (lead.firstChild ?? lead).remove();
  if (quote.firstElementChild) callout.createDiv("callout-content").append(...quote.childNodes);
  if (fold) {
    setIcon(title.createDiv("callout-fold"), "chevron-down");
    callout.addClass("is-collapsible");
    callout.toggleClass("is-collapsed", fold === "-");
    title.onclick = () => void callout.classList.toggle("is-collapsed");
  }
  quote.replaceWith(callout);
}

function decorate(app: App, el: HTMLElement, sourcePath: string) {
  for (const quote of el.findAll("blockquote")) makeCallout(quote);
  for (const link of el.findAll("a[href]:not([class])")) {
    const href = link.getAttr("href")!;
    if (/^[a-z]+:/i.test(href)) link.addClass("external-link");
    else link.setAttrs({ class: "internal-link", "data-href": md.normalizeLinkText(href) });
  }
  for (const link of el.findAll("a.internal-link")) {
    const target = link.dataset.href ?? "";
    link.setAttr("href", target);
    link.toggleClass("is-unresolved", !app.metadataCache.getFirstLinkpathDest(getLinkpath(target), sourcePath));
  }
  for (const item of el.findAll("li")) {
    const [box, mark] = /^\[(.)\] /.exec(item.firstChild?.nodeValue ?? "") ?? [];
    if (!box) continue;
    item.firstChild!.nodeValue = item.firstChild!.nodeValue!.slice(box.length);
    item.addClass("task-list-item");
    item.createEl("input", { cls: "task-list-item-checkbox", type: "checkbox", prepend: true }).checked = mark !== " ";
  }
}

/** Renders each top-level block into an element of its own, and hands each to the post-processors. */
export function renderSections(app: App, text: string, sourcePath: string, owner: api.Component, inView: boolean) {
  const env = {};
  const tokens = md.parse(bodyOf(text), env);
  const frontmatter = frontmatterOf(text);
  const sections: { el: HTMLElement; lineStart: number; lineEnd: number }[] = [];
  let from = 0;
  let depth = 0;
  tokens.forEach((token, index) => {
    if ((depth += token.nesting) > 0) return;
    const { map, tag, type } = tokens[from]!;
    const el = createDiv(`el-${type === "fence" ? "pre" : tag || "section"}`);
    el.append(sanitizeHTMLToDom(md.renderer.render(tokens.slice(from, index + 1), md.options, env)));
    decorate(app, el, sourcePath);
    sections.push({ el, lineStart: map?.[0] ?? -1, lineEnd: (map?.[1] ?? 0) - 1 });
    from = index + 1;
  });

  const getSectionInfo = (el: HTMLElement) => {
    const section = inView ? sections.find((each) => each.el.contains(el)) : undefined;
    return section && section.lineStart >= 0 ? { text, lineStart: section.lineStart, lineEnd: section.lineEnd } : null;
  };
  const addChild = (child: api.Component) => void owner.addChild(child);
  const context = { docId: sourcePath, sourcePath, frontmatter, addChild, getSectionInfo };
  // The elements are not yet in the document when a post-processor sees them.
  const work = sections.flatMap(({ el }) => app.postProcessors.map(async (process) => process(el, context)));
  return { sections, processed: Promise.all(work) };
}

export class MarkdownRenderChild extends declared<api.MarkdownRenderChild>(Component) {
  constructor(containerEl: HTMLElement) {
    super();
    this.containerEl = containerEl;
  }
}

export class MarkdownRenderer extends MarkdownRenderChild {
  /** Links in the result do nothing when clicked, unless the plugin sees to that. */
  static async render(app: App, markdown: string, el: HTMLElement, sourcePath: string, component: api.Component) {
    await Promise.resolve();
    const { sections, processed } = renderSections(app, markdown, sourcePath, component, false);
    for (const section of sections) el.append(...section.el.childNodes);
    await processed;
  }
}
