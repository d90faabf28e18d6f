import { ProgressBarComponent } from "obsidian";
import { describeProgress } from "../../pipeline/describe";
import { addButton, addButtonRow, muted } from "../widgets";
import type { ImportModal } from "./modal";

export function progressStep(el: HTMLElement, signal: AbortSignal, modal: ImportModal): void {
  const { runner } = modal;
  const stageEl = el.createDiv({ cls: "insightmesh-summary", attr: { role: "status" } });
  const barEl = el.createDiv({ cls: "insightmesh-progress", attr: { role: "progressbar", "aria-label": "Import" } });
  const bar = new ProgressBarComponent(barEl);
  const factsEl = muted(el);
  const noticeEl = el.createEl("p", { attr: { role: "status" } });
  const buttons = addButtonRow(el);
  const cancel = addButton(buttons, "Cancel import", () => runner.cancel());
  addButton(buttons, "Run in background", () => modal.close()).setCta().buttonEl.autofocus = true;

  const draw = (): void => {
    if (!runner.running) return;
    const { progress, controller } = runner.running;
    const [stage = "Starting", ...facts] = progress ? describeProgress(progress) : [];
    const percent = Math.round((progress?.fraction ?? 0) * 100);
    stageEl.setText(controller.signal.aborted ? "Cancelling…" : `${stage}…`);
    bar.setValue(percent);
    barEl.setAttr("aria-valuenow", percent);
    factsEl.setText(facts.join(" · "));
    noticeEl.setText(progress?.notice ?? "");
    cancel.setDisabled(controller.signal.aborted);
  };
  draw();
  const watching = runner.on("change", draw);
  signal.addEventListener("abort", () => runner.offref(watching));
}
