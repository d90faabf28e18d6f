import { type Notice, Platform } from "obsidian";
import { UserError } from "../../errors";
import { describeProgress, describeRun } from "../../pipeline/describe";
import { discardImport } from "../../pipeline/import";
import { Queue } from "../../pipeline/queue";
import type { Context } from "../context";
import { offer } from "../widgets";
import { describeQueue } from "./file-step";
import { ImportModal } from "./modal";
import { Runner } from "./runner";
import { markUnfinished } from "./unfinished";

const importers = new WeakMap<Context, Importer>();

export function importerOf(context: Context): Importer {
  const importer = importers.get(context) ?? new Importer(context);
  importers.set(context, importer);
  return importer;
}

/** The import commands, and the ways back to a run whose modal was closed. */
export class Importer {
  readonly runner: Runner;
  private modal: ImportModal | undefined;
  private notice: Notice | undefined;
  private readonly statusEl: HTMLElement | undefined;

  constructor(private readonly context: Context) {
    this.runner = new Runner(context);
    context.plugin.registerEvent(this.runner.on("change", () => this.report()));
    this.statusEl = Platform.isMobile ? undefined : context.plugin.addStatusBarItem();
    this.statusEl?.addClass("mod-clickable");
    this.statusEl?.addEventListener("click", () => this.open());
    this.statusEl?.hide();
  }

  open(): ImportModal {
    this.notice?.hide();
    if (this.modal) return this.modal;
    this.modal = new ImportModal(this.context, this.runner, () => {
      this.modal = undefined;
      if (this.runner.running) this.announce("The import goes on in the background.", "Show progress");
    });
    this.context.show(this.modal);
    return this.modal;
  }

  async resume(): Promise<void> {
    if (this.runner.running) return void this.open();
    const [queue] = await Queue.pending(await this.context.wiki());
    if (!queue) throw new UserError("There is no unfinished import.");
    this.open().resume(queue);
  }

  async offerResume(): Promise<void> {
    const { context } = this;
    const wiki = await context.wiki();
    const queue = (await Queue.pending(wiki)).find(({ ended }) => !ended);
    if (this.runner.state || context.controls.signal.aborted) return;
    if (!queue) return markUnfinished(context.app, false);
    this.notice = offer(context, `An import was interrupted. ${describeQueue(queue)}`, {
      Resume: () => this.open().resume(queue),
      Discard: () => discardImport(wiki, queue, context.controls, context.modelSettings()),
    });
  }

  private report(): void {
    const { state, running } = this.runner;
    this.statusEl?.toggle(running !== null);
    this.statusEl?.setText(running?.progress ? describeProgress(running.progress).join(" · ") : "Importing");
    if (this.modal || !state || state.kind === "running") return;
    const text = state.kind === "broken" ? state.message : (state.log.message ?? describeRun(state.log));
    this.announce(`The import has ended. ${text}`, "Show result");
  }

  private announce(text: string, label: string): void {
    this.notice?.hide();
    if (!this.context.controls.signal.aborted) this.notice = offer(this.context, text, { [label]: () => this.open() });
  }
}
