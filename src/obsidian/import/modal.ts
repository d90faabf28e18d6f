import { Modal } from "obsidian";
import { messageOf } from "../../errors";
import type { ExportFile } from "../../exports/file";
import { resumeImport } from "../../pipeline/import";
import type { Queue } from "../../pipeline/queue";
import type { Context } from "../context";
import { Archive } from "./archive";
import { fileStep } from "./file-step";
import { keyStep, type KeyWays } from "./key-step";
import { Picker } from "./picker";
import { progressStep } from "./progress-step";
import { resultStep } from "./result-step";
import { ReviewStep, type Request } from "./review-step";
import type { Runner } from "./runner";

/** Draws itself into an element. The signal aborts when the modal moves on or closes. */
type Step = (el: HTMLElement, signal: AbortSignal) => void;

/** Leads from the file through the picker, the key and the price to the run and its result. */
export class ImportModal extends Modal {
  private step = new AbortController();
  private picker: Picker | undefined;
  private shown: Runner["state"] = null;

  constructor(
    readonly context: Context,
    readonly runner: Runner,
    private readonly onClosed: () => void,
  ) {
    super(context.app);
    this.modalEl.addClass("insightmesh-import");
  }

  override onOpen(): void {
    this.runner.on("change", this.followRun);
    if (this.runner.state) this.followRun();
    else this.showFiles();
  }

  override onClose(): void {
    this.runner.off("change", this.followRun);
    this.step.abort();
    this.picker?.archive.close();
    if (!this.runner.running) this.runner.state = null;
    this.onClosed();
  }

  showFiles(problem?: string): void {
    this.picker?.archive.close();
    this.show("Import conversations", (el) => fileStep(el, this, problem));
  }

  read(files: ExportFile[]): void {
    const archive = new Archive(this.context, files);
    this.picker = new Picker(this, archive);
    this.showPicker();
    archive.read().catch((error: unknown) => archive.signal.aborted || this.showFiles(messageOf(error)));
  }

  showPicker(): void {
    this.show("Choose conversations", (el) => this.picker?.mount(el));
  }

  /** A first import asks here for the key, or for the offline engine. */
  review(request: Request): void {
    const again = (): void => this.review(request);
    const offline = (): Promise<void> => this.context.saveSettings({ engine: "offline" }).then(again);
    if (this.context.settings.engine === "claude" && this.context.keyProblem())
      this.askForKey({ onKey: again, onOffline: offline, onBack: () => this.showPicker() });
    else this.show("Review the import", (el, signal) => new ReviewStep(el, signal, this, request));
  }

  resume(queue: Queue, { newKey = false } = {}): void {
    const start = (): void => this.runner.start((wiki, controls) => resumeImport(wiki, queue, controls));
    if (queue.options.engine === "claude" && (newKey || this.context.keyProblem()))
      this.askForKey({ onKey: start, onBack: () => this.showFiles() });
    else start();
  }

  private askForKey(ways: KeyWays): void {
    this.show("Connect to Claude", (el, signal) => keyStep(el, signal, this.context, ways));
  }

  private readonly followRun = (): void => {
    const { state } = this.runner;
    if (!state || state === this.shown) return;
    this.shown = state;
    if (state.kind === "running") this.show("Importing", (el, signal) => progressStep(el, signal, this));
    else this.show("Import", (el) => resultStep(el, this, state));
  };

  private show(title: string, step: Step): void {
    this.step.abort();
    this.step = new AbortController();
    this.setTitle(title).contentEl.empty();
    this.modalEl.removeClass("mod-picker");
    step(this.contentEl, this.step.signal);
    this.contentEl.querySelector<HTMLElement>("[autofocus]")?.focus();
  }
}
