import { Component, MarkdownRenderer } from "obsidian";
import { citationLabel, MARK, OWN_KNOWLEDGE, withNotice, type CitedAnswer } from "../../agents/ask/cited-answer";
import type { Citation } from "../../agents/ask/evidence";
import type { Context } from "../context";
import { addNoteLink, badge } from "../widgets";

/** One answer, with its citations as links. */
export class AnswerView extends Component {
  private waiting: CitedAnswer | undefined;
  private drawn: Promise<void> = Promise.resolve();
  private rendered = new Component();

  constructor(
    private readonly context: Context,
    private readonly el: HTMLElement,
    private readonly onLeave: () => void,
  ) {
    super();
  }

  /** Of the versions that arrive while one is being drawn, only the last is drawn next. */
  show(answer: CitedAnswer): Promise<void> {
    this.waiting = answer;
    return (this.drawn = this.drawn.then(() => this.drawWaiting()));
  }

  private async drawWaiting(): Promise<void> {
    const answer = this.waiting;
    this.waiting = undefined;
    if (!answer) return;
    const [body, owner] = [
      createDiv({ cls: "markdown-rendered", attr: { dir: "auto" } }),
      this.addChild(new Component()),
    ];
    await MarkdownRenderer.render(this.context.app, withNotice(answer), body, "", owner);
    this.replaceMarks(body, answer.citations);
    this.removeChild(this.rendered);
    this.rendered = owner;
    this.el.replaceChildren(body);
    if (answer.citations.length === 0) return;

    const sources = this.el.createDiv("insightmesh-ask-sources");
    const list = sources.createEl("ol", { attr: { "aria-label": "Sources" } });
    for (const citation of answer.citations) this.addLink(list.createEl("li"), citation, citationLabel(citation));
    if (answer.pages.length === 0) return;
    const pages = sources.createDiv({
      cls: "insightmesh-ask-pages",
      text: answer.pages.length > 1 ? "Pages:" : "Page:",
    });
    for (const page of answer.pages) this.addLink(pages, page, page.title);
  }

  private replaceMarks(parent: Node, citations: Citation[]): void {
    for (const node of Array.from(parent.childNodes)) {
      const pieces = node.nodeValue?.split(MARK) ?? [];
      if (pieces.length > 1)
        node.replaceWith(...pieces.map((piece, place) => (place % 2 === 0 ? piece : this.mark(piece, citations))));
      else this.replaceMarks(node, citations);
    }
  }

  private mark(label: string, citations: Citation[]): HTMLElement {
    const citation = citations[Number(label) - 1];
    if (!citation) return badge(createSpan(), OWN_KNOWLEDGE, "warning");
    const mark = createEl("sup");
    this.addLink(mark, citation, `[${label}]`).setAttr("aria-label", `Source ${label}: ${citationLabel(citation)}`);
    return mark;
  }

  private addLink(parent: HTMLElement, { path, anchor }: Citation, text: string): HTMLElement {
    return addNoteLink(parent, this.context, anchor ? `${path}#^${anchor}` : path, { text, onLeave: this.onLeave });
  }
}
