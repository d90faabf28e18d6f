import type * as api from "obsidian";
import type { App } from "./app";
import { declared } from "./declared";
import { Events } from "./events";
import { iconButton, setIcon } from "./functions";
import type { Split } from "./split";
import { EmptyView, View } from "./views";

export interface SavedLeaf extends api.ViewState {
  icon: string;
  title: string;
}

/** Holds the place of a restored view until it is first seen, and of a view whose plugin is off. */
class DeferredView extends View {
  constructor(
    leaf: WorkspaceLeaf,
    readonly saved: SavedLeaf,
  ) {
    super(leaf);
    this.containerEl.dataset.type = saved.type;
  }

  getViewType() {
    return this.saved?.type;
  }
  getDisplayText() {
    return this.saved.title;
  }
  getIcon() {
    return this.saved.icon;
  }
  getState() {
    return this.saved.state ?? {};
  }
}

export class WorkspaceLeaf extends declared<api.WorkspaceLeaf>(Events) {
  declare view: View;
  readonly el = createDiv("workspace-leaf");
  readonly tabEl = createDiv("workspace-tab-header");
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly app: App,
    readonly split: Split,
    saved?: SavedLeaf,
  ) {
    super();
    this.view = saved ? new DeferredView(this, saved) : new EmptyView(this);
    void this.view.open(this.el);
    this.tabEl.onclick = () => void app.workspace.revealLeaf(this).then(() => app.workspace.setActiveLeaf(this));
    // Working in a sidebar makes its leaf the active one, and the note's view is then no longer active.
    for (const type of ["pointerdown", "focusin"])
      this.el.addEventListener(type, () => app.workspace.setActiveLeaf(this));
    new ResizeObserver(() => this.view.onResize()).observe(this.el);
    split.add(this);
  }

  getRoot() {
    return this.split;
  }
  getIcon() {
    return this.view.getIcon();
  }
  getDisplayText() {
    return this.view.getDisplayText();
  }
  getViewState() {
    return { type: this.view.getViewType(), state: this.view.getState() };
  }
  setEphemeralState(state: unknown) {
    this.view.setEphemeralState(state);
  }
  toSaved(): SavedLeaf {
    return { ...this.getViewState(), icon: this.getIcon(), title: this.getDisplayText() };
  }

  async loadIfDeferred() {
    const state = this.getViewState();
    if (this.view instanceof DeferredView && this.app.viewCreators.has(state.type)) await this.setViewState(state);
  }

  /** For when the view's plugin is unloaded. */
  defer() {
    return this.#replace(new DeferredView(this, this.toSaved()));
  }

  openFile(file: api.TFile, { state, eState, active = true }: api.OpenViewState = {}) {
    return this.setViewState({ type: "markdown", state: { ...state, file: file.path }, active }, eState);
  }

  setViewState({ type, state = {}, active }: api.ViewState, eState?: unknown) {
    const change = async () => {
      const create = this.app.viewCreators.get(type);
      if (!create) throw new Error(`No view of the type "${type}" is registered.`);
      if (this.view instanceof DeferredView || type !== this.view.getViewType())
        await this.#replace(create(this) as View);
      await this.view.setState(state, { history: false });
      if (active) this.app.workspace.setActiveLeaf(this, { focus: true });
      if (eState) this.setEphemeralState(eState);
      this.app.workspace.layoutChanged();
    };
    const turn = this.#turn.then(change);
    this.#turn = turn.catch(() => undefined);
    return turn;
  }

  detach() {
    void this.view.close();
    this.split.remove(this);
    this.app.workspace.layoutChanged();
  }

  drawTitle() {
    const title = this.getDisplayText();
    this.view.containerEl.find(":scope > .view-header > .view-header-title")?.setText(title);
    if (this.tabEl.ariaLabel === title && this.tabEl.dataset.tab === this.view.getViewType()) return;
    this.tabEl.empty();
    this.tabEl.setAttrs({ "aria-label": title, "data-tab": this.view.getViewType() });
    setIcon(this.tabEl.createDiv("workspace-tab-header-inner-icon"), this.getIcon());
    this.tabEl.createDiv({ cls: "workspace-tab-header-inner-title", text: title });
    iconButton(this.tabEl, "x", "Close tab", (event) => (event.stopPropagation(), this.detach()));
  }

  async #replace(view: View) {
    await this.view.close();
    await (this.view = view).open(this.el);
  }
}

Object.defineProperty(WorkspaceLeaf.prototype, "isDeferred", {
  get(this: WorkspaceLeaf) {
    return this.view instanceof DeferredView;
  },
});
