import { ItemView, type Component } from "obsidian";
import type { Context } from "../context";

export interface ViewContent extends Component {
  /** Also called when the view comes into sight. */
  onResize(): void;
}

interface ViewKind {
  type: string;
  title: string;
  icon: string;
  content(el: HTMLElement): Promise<ViewContent>;
}

/** Registers a view whose code is loaded only when it opens. */
export function registerLazyView({ plugin, controls }: Context, kind: ViewKind): void {
  class LazyView extends ItemView {
    private content: ViewContent | undefined;

    getViewType(): string {
      return kind.type;
    }

    getDisplayText(): string {
      return kind.title;
    }

    override getIcon(): string {
      return kind.icon;
    }

    override async onOpen(): Promise<void> {
      const el = this.contentEl.createDiv({ cls: "insightmesh-view", attr: { tabindex: -1 } });
      const content = await kind.content(el);
      if (!controls.signal.aborted) this.content = this.addChild(content);
    }

    override onResize(): void {
      this.content?.onResize();
    }
  }
  plugin.registerView(kind.type, (leaf) => new LazyView(leaf));
}

/** Puts the keyboard into a view that a command has opened. */
export function focusView({ containerEl }: { containerEl: HTMLElement }): void {
  containerEl.querySelector<HTMLElement>(".insightmesh-view")?.focus();
}
