import type * as api from "obsidian";
import type { App } from "./app";
import { SuggestModal } from "./modals";

export class Commands {
  readonly commands: Record<string, api.Command> = {};

  constructor(private readonly app: App) {}

  /** Those that can run now. */
  listCommands() {
    return Object.values(this.commands).filter((command) => this.#run(command, true));
  }

  executeCommandById(id: string) {
    const command = this.commands[id];
    if (!command || !this.#run(command, true)) return false;
    this.#run(command, false);
    return true;
  }

  #run({ callback, checkCallback, editorCallback, editorCheckCallback }: api.Command, checking: boolean): unknown {
    if (checkCallback) return checkCallback(checking);
    if (callback) return checking || callback();
    const view = this.app.workspace.activeEditor as api.MarkdownView | null;
    if (view?.getMode() !== "source") return false;
    return editorCheckCallback
      ? editorCheckCallback(checking, view.editor, view)
      : checking || editorCallback?.(view.editor, view);
  }
}

export class CommandPalette extends SuggestModal<api.Command> {
  declare app: App;
  emptyStateText = "No commands found.";

  constructor(app: App) {
    super(app);
    this.setPlaceholder("Select a command...");
    this.setInstructions([
      { command: "↑↓", purpose: "to navigate" },
      { command: "↵", purpose: "to use" },
      { command: "esc", purpose: "to dismiss" },
    ]);
  }

  getSuggestions(query: string) {
    const words = query.toLowerCase().split(" ");
    const matches = ({ name }: api.Command) => words.every((word) => name.toLowerCase().includes(word));
    const commands = this.app.commands.listCommands().filter(matches);
    return commands.sort((a, b) => (query ? a.name.length - b.name.length : a.name.localeCompare(b.name)));
  }

  renderSuggestion({ name }: api.Command, el: HTMLElement) {
    el.createDiv({ cls: "suggestion-title", text: name });
  }

  onChooseSuggestion({ id }: api.Command) {
    this.app.commands.executeCommandById(id);
  }
}
