import type { MarkdownPostProcessorContext } from "obsidian";
import type { Context } from "../context";
import { focusView, registerLazyView } from "../views/lazy-view";

const PANE = "insightmesh-provenance";

/** What reading mode has rendered. Only a post-processor learns which lines an element came from. */
export type Rendered = WeakMap<HTMLElement, MarkdownPostProcessorContext>;

export function registerPane(context: Context): void {
  const rendered: Rendered = new WeakMap();
  context.plugin.registerMarkdownPostProcessor((el, processing) => void rendered.set(el, processing));
  registerLazyView(context, {
    type: PANE,
    title: "Provenance",
    icon: "history",
    content: async (el) => new (await import("./pane")).Pane(context, el, rendered),
  });
}

export async function showPane({ app }: Context): Promise<void> {
  focusView((await app.workspace.ensureSideLeaf(PANE, "right", { active: true, reveal: true })).view);
}
