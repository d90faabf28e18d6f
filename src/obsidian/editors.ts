import { type App, MarkdownView } from "obsidian";

/** Obsidian saves typing only after a pause. This saves it now, in one note or in all. */
export async function saveTyping({ workspace }: App, path?: string): Promise<void> {
  for (const { view } of workspace.getLeavesOfType("markdown")) {
    if (view instanceof MarkdownView && (path === undefined || view.file?.path === path)) await view.save();
  }
}
