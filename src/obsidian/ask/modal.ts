import { type ButtonComponent, Component, Modal } from "obsidian";
import { messageOf, UserError } from "../../errors";
import { Dialogue } from "../../pipeline/ask";
import { describeRun } from "../../pipeline/describe";
import type { ImportControls } from "../../pipeline/tally";
import { dollars } from "../../text/amounts";
import type { Context } from "../context";
import { addButton, addList, addMessage, addNoteLink, addStatus, onEnter } from "../widgets";
import { AnswerView } from "./answer-view";
import { clarify } from "./clarify";

const WHERE_IT_GOES = {
  claude: "Your question and the matching passages of the wiki go to Anthropic. Your own notes do not.",
  offline: "Offline: the answer is the wiki's best passages, and nothing is sent.",
};

/** It keeps its dialogue while it is closed, so that following a citation loses nothing. */
class AskModal extends Modal {
  private dialogue: Dialogue | undefined;
  private savedTurns = 0;
  private running: AbortController | undefined;
  private readonly answers = new Component();
  private views: AnswerView[] = [];
  private readonly logEl = this.contentEl.createDiv({ cls: "insightmesh-ask-log", attr: { role: "log" } });
  private readonly noticeEl = this.contentEl.createDiv();
  private readonly field = this.contentEl.createEl("textarea", {
    attr: { rows: 2, dir: "auto", "aria-label": "Question" },
  });
  private readonly statusEl = addStatus(this.contentEl);
  private readonly buttons: Record<"ask" | "cancel" | "save" | "restart", ButtonComponent>;

  constructor(private readonly context: Context) {
    super(context.app);
    this.setTitle("Ask a question").modalEl.addClass("insightmesh-ask");
    context.plugin.addChild(this.answers);
    const row = this.contentEl.createDiv("insightmesh-actions insightmesh-ask-buttons");
    this.buttons = {
      restart: addButton(row, "New question", () => this.restart()),
      save: addButton(row, "Save to wiki", () => this.save()),
      cancel: addButton(row, "Cancel", () => this.running?.abort()),
      ask: addButton(row, "Ask", () => this.ask()).setCta(),
    };
    onEnter(this.field, () => this.ask());
  }

  override onOpen(): void {
    this.update();
    this.field.focus();
    this.scrollToLast();
  }

  private async ask(): Promise<void> {
    const question = this.field.value.trim();
    if (!question) return;
    await this.run("Searching the wiki…", async (controls) => {
      const wiki = await this.context.wiki();
      const turnEl = this.logEl.createDiv("insightmesh-ask-turn");
      turnEl.createDiv({ cls: "insightmesh-ask-question", text: question, attr: { dir: "auto" } });
      const view = this.answers.addChild(new AnswerView(this.context, turnEl.createDiv(), () => this.close()));
      this.views.push(view);
      this.field.value = "";
      this.scrollToLast();
      try {
        const turn = await (this.dialogue ??= new Dialogue(wiki)).ask(question, {
          ...controls,
          engine: this.context.settings.engine,
          onNotice: (notice) => this.update(notice ?? "Answering…"),
          clarify: (questions) => this.clarify(turnEl, questions, controls.signal),
          onAnswer: (sofar) => {
            this.update("Answering…");
            this.context.attempt(() => view.show(sofar));
          },
        });
        await view.show(turn);
        this.scrollToLast();
      } catch (error) {
        turnEl.remove();
        this.field.value ||= question;
        throw error;
      }
    });
  }

  private async clarify(turnEl: HTMLElement, questions: string[], signal: AbortSignal): Promise<string[]> {
    this.update("The answer depends on this. You can skip it.");
    this.field.hide();
    const replies = await clarify(turnEl, questions, signal);
    this.field.show();
    this.field.focus();
    this.update("Answering…");
    return replies;
  }

  private save(): Promise<void> {
    return this.run("Saving…", async (controls) => {
      const { context, dialogue } = this;
      if (!dialogue) return;
      const log = await dialogue.save(context.settings.engine, controls);
      this.savedTurns = dialogue.worthSaving.length;
      const el = this.logEl.createDiv("insightmesh-ask-saved");
      el.createDiv({ text: `Saved. ${describeRun(log)} "Undo last import" takes it back.` });
      addList(el, "Notes", [log.note, ...log.pages_created, ...log.pages_updated], (item, path) =>
        addNoteLink(item, context, path, { onLeave: () => this.close() }),
      );
      this.scrollToLast();
    });
  }

  private restart(): void {
    for (const view of this.views.splice(0)) this.answers.removeChild(view);
    this.dialogue = undefined;
    this.savedTurns = 0;
    this.logEl.empty();
    this.noticeEl.empty();
    this.onOpen();
  }

  /** One job at a time. Its failure shows above the field. */
  private async run(
    status: string,
    job: (controls: ImportControls & { signal: AbortSignal }) => Promise<void>,
  ): Promise<void> {
    if (this.running) return;
    const { context } = this;
    const { signal } = (this.running = context.controller());
    this.noticeEl.empty();
    this.field.focus();
    this.update(status);
    try {
      const problem = context.settings.engine === "claude" && context.keyProblem();
      if (problem) throw new UserError(problem);
      await job({ ...context.controls, signal, settings: context.modelSettings() });
    } catch (error) {
      if (signal.aborted) addMessage(this.noticeEl, "warning", "Cancelled.");
      else addMessage(this.noticeEl, "error", messageOf(error));
    }
    this.running = undefined;
    if (this.buttons.cancel.buttonEl.isActiveElement()) this.field.focus();
    this.update();
  }

  private update(status?: string): void {
    const { buttons, dialogue, running } = this;
    const hasTurns = Boolean(dialogue?.turns.length);
    buttons.cancel.buttonEl.toggle(Boolean(running));
    buttons.ask.buttonEl.toggle(!running);
    buttons.restart.buttonEl.toggle(!running && hasTurns);
    buttons.save.buttonEl.toggle(!running && (dialogue?.worthSaving.length ?? 0) > this.savedTurns);
    this.field.placeholder = hasTurns ? "Ask a follow-up…" : "What do you want to know from your wiki?";
    if (running && !status) return;
    const spent = dialogue?.spentUsd ? `${dollars(dialogue.spentUsd)} spent in all.` : undefined;
    this.statusEl.setText(status ?? spent ?? WHERE_IT_GOES[this.context.settings.engine]);
  }

  /** The start of the last turn, from where one reads on. */
  private scrollToLast(): void {
    this.logEl.lastElementChild?.scrollIntoView({ block: "start" });
  }
}

const modals = new WeakMap<Context, AskModal>();

export function showAsk(context: Context): void {
  const modal = modals.get(context) ?? new AskModal(context);
  modals.set(context, modal);
  context.show(modal);
}
