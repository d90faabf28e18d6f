import { MarkdownView } from "obsidian";
import { pastRuns } from "../../wiki/provenance/runs";
import { lostPageNotices, sourceNotice } from "../../wiki/provenance/notices";
import { pageProvenance } from "../../wiki/provenance/page";
import { sourceProvenance } from "../../wiki/provenance/source-note";
import type { Wiki } from "../../wiki/wiki";
import type { Context } from "../context";
import { Cursor } from "./cursor";
import { LiveContent } from "../views/live-content";
import { drawOtherNote, drawSourceNote } from "./notes";
import { drawPage } from "./page";
import { drawNotices, type Surface } from "../views/parts";
import { muted } from "../widgets";
import type { Rendered } from "./register";

/** What the pane would show, and the facts that it is made from. */
interface Picture {
  facts: unknown;
  /** Draws what is known at once. The promise is for the parts that must be read first. */
  draw(el: HTMLElement): unknown;
}

/** The provenance of the active note. It only ever reads. */
export class Pane extends LiveContent {
  private readonly cursor: Cursor;
  private surface: Surface;
  private shown: { path: string | undefined; facts: string } | undefined;

  constructor(context: Context, el: HTMLElement, rendered: Rendered) {
    super(context, el);
    this.cursor = this.addChild(new Cursor(rendered));
    this.surface = { context, choices: new Map() };
    muted(el, "Reading the vault…");
  }

  override onload(): void {
    super.onload();
    const { workspace } = this.context.app;
    this.registerEvent(workspace.on("file-open", () => this.update()));
    const follow = (): void => this.cursor.follow(this.noteView());
    this.registerEvent(workspace.on("active-leaf-change", follow));
    this.registerEvent(workspace.on("layout-change", follow));
    this.registerEvent(workspace.on("editor-change", this.updateSoon));
  }

  protected async draw(wiki: Wiki): Promise<void> {
    const path = this.context.app.workspace.getActiveFile()?.path;
    const isSameNote = this.shown !== undefined && this.shown.path === path;
    if (!isSameNote) this.surface = { context: this.context, choices: new Map() };
    this.cursor.follow(this.noteView());
    const picture = await this.pictureOf(wiki, path);
    const facts = JSON.stringify(picture.facts);
    if (isSameNote && facts === this.shown?.facts) return;

    const el = createDiv();
    const rest = picture.draw(el);
    // What the reader is looking at is replaced only when whole, so that it keeps its height and they their place.
    if (isSameNote) await rest;
    this.el.replaceChildren(el);
    if (!isSameNote) this.el.parentElement?.scrollTo(0, 0);
    this.shown = { path, facts };
  }

  protected override fail(error: unknown): void {
    this.shown = undefined;
    super.fail(error);
  }

  private async pictureOf(wiki: Wiki, path: string | undefined): Promise<Picture> {
    const { surface, cursor } = this;
    const entry = path === undefined ? null : wiki.catalog.at(path);
    if (entry?.kind === "page") {
      const view = this.noteView();
      const typed = view?.getMode() === "source" ? view.editor.getValue() : "";
      const page = await pageProvenance(wiki, entry, typed || ((await wiki.store.read(entry.path)) ?? ""));
      return {
        facts: [page.text, page.notices, page.checkpoints, page.items],
        draw: (el) => drawPage(surface, el, { wiki, title: entry.title, page, cursor }),
      };
    }
    if (entry?.kind === "source") {
      const note = await sourceProvenance(wiki, entry);
      if (note) return { facts: note, draw: (el) => drawSourceNote(surface, el, wiki, note) };
      const notice = sourceNotice(wiki, entry.path);
      return { facts: notice, draw: (el) => drawNotices(el, [notice]) };
    }
    const runs = await pastRuns(wiki);
    const notices = lostPageNotices((path?.endsWith(".md") && (await wiki.store.read(path))) || "");
    return { facts: [runs, notices], draw: (el) => drawOtherNote(surface, el, wiki, { runs, notices }) };
  }

  /** The active note's view, in any window, also while the focus is in a sidebar. */
  private noteView(): MarkdownView | null {
    const { workspace } = this.context.app;
    const view = workspace.getActiveViewOfType(MarkdownView) ?? workspace.getMostRecentLeaf()?.view;
    return view instanceof MarkdownView && view.file === workspace.getActiveFile() ? view : null;
  }
}
