import type * as api from "obsidian";
import { declared } from "./declared";
import { Events } from "./events";
import type { WorkspaceLeaf } from "./leaf";

const NARROWEST = 200;

/** One group of tabs: the main area, or a sidebar, which is a drawer on a phone. */
export class Split extends declared<api.WorkspaceSidedock & api.WorkspaceRoot>(Events) {
  readonly leaves: WorkspaceLeaf[] = [];
  current?: WorkspaceLeaf;
  collapsed = false;
  win = window as Window;
  doc = document;
  readonly el: HTMLElement;
  readonly barEl: HTMLElement;
  readonly #tabsEl: HTMLElement;
  readonly #onChange: () => void;

  constructor(parent: HTMLElement, side: "left" | "right" | "root", onChange: () => void) {
    super();
    this.#onChange = onChange;
    this.el = parent.createDiv(`workspace-split ${side === "root" ? "mod-root" : `mod-sidedock mod-${side}-split`}`);
    this.barEl = this.el.createDiv("workspace-tab-header-container");
    this.#tabsEl = this.barEl.createDiv("workspace-tab-header-container-inner");
    if (side === "root") return;
    parent.createDiv("workspace-drawer-backdrop").onclick = () => this.collapse();
    const handle = this.el.createDiv("workspace-leaf-resize-handle");
    handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
    handle.onpointermove = ({ pointerId, clientX }) => {
      const { left, right } = this.el.getBoundingClientRect();
      if (handle.hasPointerCapture(pointerId)) this.setSize(side === "left" ? clientX - left : right - clientX);
    };
  }

  setSize(width: number) {
    this.el.style.width = `${Math.max(width, NARROWEST)}px`;
  }
  expand() {
    if (this.collapsed) this.toggle();
  }
  collapse() {
    if (!this.collapsed) this.toggle();
  }

  toggle() {
    this.el.toggleClass("is-sidedock-collapsed", (this.collapsed = !this.collapsed));
    this.#onChange();
  }

  add(leaf: WorkspaceLeaf) {
    this.leaves.push(leaf);
    this.#tabsEl.append(leaf.tabEl);
    this.el.append(leaf.el);
    this.select(this.current ?? leaf);
  }

  remove(leaf: WorkspaceLeaf) {
    this.leaves.remove(leaf);
    leaf.tabEl.remove();
    leaf.el.remove();
    if (this.current === leaf) this.select(this.leaves.last());
  }

  select(current?: WorkspaceLeaf) {
    this.current = current;
    for (const leaf of this.leaves) {
      leaf.el.toggle(leaf === current);
      leaf.tabEl.toggleClass("is-active", leaf === current);
    }
    this.#onChange();
  }
}
