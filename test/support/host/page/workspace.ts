import type * as api from "obsidian";
import type { App } from "./app";
import { declared, unimplemented } from "./declared";
import { Events, guarded } from "./events";
import { parseLinktext, Platform } from "./functions";
import { type SavedLeaf, WorkspaceLeaf } from "./leaf";
import { later } from "./leaks";
import { FileView, MarkdownView } from "./markdown-view";
import { Split } from "./split";

interface SavedSplit {
  leaves: SavedLeaf[];
  current: number;
  collapsed: boolean;
}

const FILES = { type: "file-explorer", icon: "folder-closed", title: "Files" };
const FIRST_LAYOUT: SavedSplit[] = [
  { leaves: [FILES], current: 0, collapsed: false },
  { leaves: [], current: 0, collapsed: false },
  { leaves: [], current: 0, collapsed: true },
];

export class Workspace extends declared<api.Workspace>(Events) {
  declare leftSplit: Split;
  declare rootSplit: Split;
  declare rightSplit: Split;
  activeLeaf: WorkspaceLeaf | null = null;
  layoutReady = false;
  readonly #app: App;
  readonly #whenReady: (() => unknown)[] = [];
  #announced: { leaf?: WorkspaceLeaf | null; file?: api.TFile | null } = {};
  #announcing?: number;

  constructor(app: App, containerEl: HTMLElement) {
    super();
    this.#app = app;
    this.containerEl = containerEl;
    for (const side of ["left", "root", "right"] as const)
      this[`${side}Split`] = new Split(containerEl, side, () => this.layoutChanged());
    Object.defineProperty(this, "activeEditor", { get: () => this.getActiveViewOfType(MarkdownView) });
    app.vault.on("rename", () => this.layoutChanged());
    window.addEventListener("resize", () => this.trigger("resize"));
  }

  /** Every restored leaf is still deferred when the `onLayoutReady` callbacks run, except the open note's. */
  async restore() {
    const layout: SavedSplit[] = JSON.parse(localStorage.getItem("layout") ?? "null") ?? FIRST_LAYOUT;
    this.#splits.forEach((split, index) => {
      const { leaves, current, collapsed } = layout[index]!;
      split.select(leaves.map((saved) => new WorkspaceLeaf(this.#app, split, saved))[current]);
      if (collapsed || (Platform.isMobile && split !== this.rootSplit)) split.collapse();
    });
    this.activeLeaf = this.getLeaf();
    await this.activeLeaf.loadIfDeferred();
    this.layoutReady = true;
    for (const callback of this.#whenReady.splice(0)) guarded(callback);
    await this.#announce();
  }

  /** Events follow on a later task, as in Obsidian. */
  layoutChanged() {
    if (this.layoutReady) this.#announcing ??= later(() => this.#announce());
  }

  onLayoutReady(callback: () => unknown) {
    if (this.layoutReady) callback();
    else this.#whenReady.push(callback);
  }

  getLeaf(newLeaf?: api.PaneType | boolean) {
    if (newLeaf === "window") unimplemented("popout leaves");
    const { current } = this.rootSplit;
    const reusable = current && (current.view.navigation || current.isDeferred);
    return !newLeaf && reusable ? current : new WorkspaceLeaf(this.#app, this.rootSplit);
  }

  getLeftLeaf() {
    return new WorkspaceLeaf(this.#app, this.leftSplit);
  }
  getRightLeaf() {
    return new WorkspaceLeaf(this.#app, this.rightSplit);
  }
  getMostRecentLeaf(root: api.WorkspaceParent = this.rootSplit) {
    return (root as Split).current ?? null;
  }
  getLeavesOfType(type: string) {
    return this.#leaves.filter((leaf) => leaf.view.getViewType() === type);
  }
  detachLeavesOfType(type: string) {
    for (const leaf of this.getLeavesOfType(type)) leaf.detach();
  }
  iterateAllLeaves(visit: (leaf: api.WorkspaceLeaf) => unknown) {
    for (const leaf of this.#leaves) visit(leaf);
  }
  iterateRootLeaves(visit: (leaf: api.WorkspaceLeaf) => unknown) {
    for (const leaf of [...this.rootSplit.leaves]) visit(leaf);
  }

  getActiveViewOfType<T>(type: api.Constructor<T>) {
    const view = this.activeLeaf?.view;
    return view instanceof type ? (view as T) : null;
  }

  getActiveFile() {
    const view = this.rootSplit.current?.view;
    return view instanceof FileView ? view.file : null;
  }

  setActiveLeaf(leaf: WorkspaceLeaf, options?: { focus?: boolean } | boolean) {
    if (leaf !== this.activeLeaf || leaf !== leaf.split.current) leaf.split.select((this.activeLeaf = leaf));
    if (typeof options !== "object" || !options.focus) return;
    if (Platform.isMobile && leaf.split === this.rootSplit)
      for (const drawer of [this.leftSplit, this.rightSplit]) drawer.collapse();
    if (leaf.view instanceof MarkdownView) leaf.setEphemeralState({ focus: true });
  }

  async revealLeaf(leaf: WorkspaceLeaf) {
    leaf.split.select(leaf);
    leaf.split.expand();
    await leaf.loadIfDeferred();
  }

  async ensureSideLeaf(type: string, side: api.Side, options: Parameters<api.Workspace["ensureSideLeaf"]>[2] = {}) {
    const { active, reveal = true, state } = options;
    const [existing] = this.getLeavesOfType(type);
    const leaf = existing ?? (side === "left" || side === "primary" ? this.getLeftLeaf() : this.getRightLeaf());
    if (!existing || state) await leaf.setViewState({ type, state });
    if (reveal) await this.revealLeaf(leaf);
    if (active) this.setActiveLeaf(leaf, { focus: true });
    return leaf;
  }

  /** A link that leads nowhere makes an empty note, as in Obsidian. */
  async openLinkText(linktext: string, sourcePath = "", newLeaf?: api.PaneType | boolean, open?: api.OpenViewState) {
    const { path, subpath } = parseLinktext(linktext);
    const { metadataCache, vault } = this.#app;
    const file =
      metadataCache.getFirstLinkpathDest(path, sourcePath) ?? (await vault.create(path.replace(/(\.md)?$/, ".md"), ""));
    await this.getLeaf(newLeaf).openFile(file, { ...open, eState: { subpath, ...open?.eState } });
  }

  get #splits() {
    return [this.leftSplit, this.rootSplit, this.rightSplit];
  }
  get #leaves() {
    return this.#splits.flatMap((split) => split.leaves);
  }

  async #announce() {
    this.#announcing = undefined;
    const main = this.rootSplit.current ?? this.getLeaf();
    if (!this.activeLeaf?.el.isConnected) this.activeLeaf = main;
    for (const leaf of this.#leaves) leaf.drawTitle();
    const layout = this.#splits.map(({ leaves, current, collapsed }) => ({
      leaves: leaves.map((leaf) => leaf.toSaved()),
      current: leaves.indexOf(current!),
      collapsed,
    }));
    localStorage.setItem("layout", JSON.stringify(layout));

    const before = this.#announced;
    const { leaf, file } = (this.#announced = { leaf: this.activeLeaf, file: this.getActiveFile() });
    if (leaf !== before.leaf || file !== before.file) this.trigger("active-leaf-change", leaf);
    if (file !== before.file) this.trigger("file-open", file);
    this.trigger("layout-change");
    await Promise.all(this.#splits.map((split) => split.collapsed || split.current?.loadIfDeferred()));
  }
}
