import { UserError } from "../../errors";
import type { RunLog } from "../../history/run-log";
import { describeRun } from "../../pipeline/describe";
import { Queue } from "../../pipeline/queue";
import { confirmTakeBack } from "../take-back";
import { addButton, addButtonRow, addList, addMessage, addNoteLink } from "../widgets";
import type { ImportModal } from "./modal";
import type { Outcome } from "./runner";

const TITLES: Record<RunLog["status"], string> = {
  completed: "Import finished",
  partial_failure: "Import finished with failures",
  interrupted: "Import stopped",
  failed: "Import failed",
};

const PANE_HINT = 'On a page, the command "Show provenance" tells where each statement came from.';

export function resultStep(el: HTMLElement, modal: ImportModal, outcome: Outcome): void {
  const body = el.createDiv();
  const buttons = addButtonRow(el);
  if (outcome.kind === "ended") {
    modal.setTitle(TITLES[outcome.log.status]);
    addReport(body, modal, outcome.log);
    addActions(buttons, modal, outcome.log);
  } else {
    modal.setTitle(TITLES.interrupted);
    addMessage(body, "error", outcome.message);
    addButton(buttons, "Try again", () => modal.runner.start(outcome.job));
  }
  addButton(buttons, "Done", () => modal.close()).setCta().buttonEl.autofocus = true;
}

function addReport(el: HTMLElement, modal: ImportModal, log: RunLog): void {
  const { status, message, failures, warnings, pages_created, pages_updated } = log;
  if (message) addMessage(el, status === "failed" ? "error" : "warning", message);
  el.createDiv({ cls: "insightmesh-summary", text: describeRun(log) });
  if (status !== "completed" && log.cost_usd > 0)
    el.createEl("p", { cls: "insightmesh-muted", text: "Replies that arrived are kept, and are not paid for again." });
  if (status === "completed" && log.exchanges_processed > 0 && pages_created.length + pages_updated.length === 0)
    el.createEl("p", { cls: "insightmesh-muted", text: "Small talk and one-off jobs make no page." });
  const link = (item: HTMLElement, path: string): HTMLElement =>
    addNoteLink(item, modal.context, path, { onLeave: () => modal.close() });
  const own = failures.filter((failure) => failure.message !== message);
  addList(el, "Failed", own, (item, failure) => item.setText(`${failure.title}: ${failure.message}`));
  addList(el, "New pages", pages_created, link);
  addList(el, "Updated pages", pages_updated, link);
  if (pages_created.length > 0) el.createEl("p", { cls: "insightmesh-muted", text: PANE_HINT });
  addList(el, "Warnings", warnings, (item, text) => item.setText(text));
}

function addActions(buttons: HTMLElement, modal: ImportModal, log: RunLog): void {
  const { context } = modal;
  const add = (label: string, job: () => unknown): unknown => addButton(buttons, label, () => context.attempt(job));
  const resume = async (newKey: boolean): Promise<void> => {
    const queue = (await Queue.pending(await context.wiki())).find(({ run }) => run === log.run);
    if (!queue) throw new UserError("Nothing is left of this import.");
    modal.resume(queue, { newKey });
  };
  if (log.exchanges_processed > 0 || log.reviewed)
    add("Undo import", () => confirmTakeBack(context, { run: log.run }, () => modal.close()));
  if (log.status === "failed" && log.engine === "claude") add("Change key", () => resume(true));
  if (log.status === "completed") add("Import more", () => modal.showFiles());
  else add(log.status === "partial_failure" ? "Retry failed" : "Resume", () => resume(false));
}
