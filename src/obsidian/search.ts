import { renderMatches, SuggestModal } from "obsidian";
import { messageOf } from "../errors";
import { WikiSearch, type Hit } from "../wiki/search/search";
import type { Context } from "./context";
import { badge } from "./widgets";

type Result = Hit & { preview: () => ReturnType<WikiSearch["preview"]> };

const RESULTS = 20;
/** The list waits for the previews of so many. Those further down are filled in once it shows. */
const IN_VIEW = 8;

class SearchModal extends SuggestModal<Result> {
  private readonly search: Promise<WikiSearch>;
  private latest: Promise<Result[]> = Promise.resolve([]);

  constructor(private readonly context: Context) {
    super(context.app);
    this.setPlaceholder("Search pages and chats…");
    this.inputEl.setAttr("aria-label", "Search wiki");
    this.modalEl.addClass("insightmesh-search");
    this.setInstructions([
      { command: "↑↓", purpose: "to navigate" },
      { command: "↵", purpose: "to open" },
      { command: "esc", purpose: "to dismiss" },
    ]);
    this.scope.register(["Mod"], "Enter", (event) => (this.selectActiveSuggestion(event), false));
    this.resultContainerEl.createDiv({ cls: "suggestion-empty", text: "Reading the wiki…" });
    this.search = context.wiki().then((wiki) => WikiSearch.of(wiki));
    context.attempt(async () => {
      const search = await this.search;
      if (!context.controls.signal.aborted) await search.saveCache();
    });
  }

  /** Obsidian shows answers as they arrive, so one that was overtaken gives the newest results too. */
  async getSuggestions(typed: string): Promise<Result[]> {
    const mine = (this.latest = this.resultsFor(typed).catch(() => []));
    let results = await mine;
    for (let awaited = mine; awaited !== this.latest;) results = await (awaited = this.latest);
    return results;
  }

  renderSuggestion({ entry, title, preview }: Result, el: HTMLElement): void {
    const heading = el.createDiv("insightmesh-search-title");
    heading.createSpan({ text: title, attr: { dir: "auto" } });
    badge(heading, entry.kind === "page" ? "Page" : "Chat");
    const snippet = el.createDiv({ cls: "insightmesh-search-snippet", attr: { dir: "auto" } });
    preview().then(
      ({ text, matches }) => renderMatches(snippet, text, matches),
      (error: unknown) => snippet.setText(messageOf(error)),
    );
  }

  onChooseSuggestion({ entry, preview }: Result, event: MouseEvent | KeyboardEvent): void {
    this.context.attempt(async () => {
      const anchor = (await preview().catch(() => null))?.anchor;
      await this.context.open(anchor ? `${entry.path}#^${anchor}` : entry.path, event);
    });
  }

  private async resultsFor(typed: string): Promise<Result[]> {
    const search = await this.search;
    if (typed !== this.inputEl.value) return [];
    if (search.isEmpty) this.emptyStateText = "The wiki is empty. Import some conversations first.";
    else this.emptyStateText = typed.trim() ? "Nothing in the wiki matches." : "Type a few words. Typos are fine.";
    const query = search.query([[typed, 1]]);
    const hits = search.find(query, RESULTS);
    const previews = hits.slice(0, IN_VIEW).map((hit) => search.preview(query, hit));
    await Promise.allSettled(previews);
    return hits.map((hit, place) => ({ ...hit, preview: () => (previews[place] ??= search.preview(query, hit)) }));
  }
}

export function showSearch(context: Context): void {
  context.show(new SearchModal(context));
}
