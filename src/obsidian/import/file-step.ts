import { Platform, setIcon, Setting } from "obsidian";
import { reviewersOf } from "../../agents/engine";
import type { ExportFile } from "../../exports/file";
import { discardImport } from "../../pipeline/import";
import { Queue } from "../../pipeline/queue";
import { fileNameOf } from "../../text/paths";
import { plural } from "../../text/plural";
import { addButton, addMessage, muted } from "../widgets";
import { droppedFiles, pickedFiles } from "./files";
import type { ImportModal } from "./modal";

const EXPORT_PAGES = [
  { name: "ChatGPT", href: "https://chatgpt.com/#settings/DataControls", way: "Settings → Data controls → Export" },
  { name: "Claude.ai", href: "https://claude.ai/settings/data-privacy-controls", way: "Settings → Privacy → Export" },
];

export function describeQueue({ entries, options, ended }: Queue): string {
  const last = reviewersOf(options).length > 0 ? "Reviews of the pages" : "Links between the pages";
  const left = entries.length === 0 ? last : plural(entries.length, "conversation");
  const which = `${left} from ${fileNameOf(options.exportPath)}`;
  return `${which} ${ended ? "failed" : "still to do"}.`;
}

export function fileStep(el: HTMLElement, modal: ImportModal, problem?: string): void {
  if (problem) addMessage(el, "error", problem);
  const unfinished = el.createDiv();
  modal.context.attempt(() => addUnfinished(unfinished, modal));
  addDropZone(el, modal);

  new Setting(el).setName("Where to get your export").setHeading();
  const ways = el.createEl("ul", "insightmesh-steps");
  for (const { name, href, way } of EXPORT_PAGES) {
    const item = ways.createEl("li");
    item.createEl("a", { text: name, href });
    item.appendText(`: ${way}`);
  }
  const text = "A download link comes by email. Choose the zip just as it is. Reading it sends nothing anywhere.";
  el.createEl("p", { cls: "insightmesh-muted", text });
}

function addDropZone(el: HTMLElement, modal: ImportModal): void {
  const take = (files: ExportFile[]): void => void (files.length > 0 && modal.read(files));
  const zone = el.createDiv("insightmesh-drop-zone");
  setIcon(zone.createDiv("insightmesh-drop-icon"), "file-archive");
  zone.createDiv({ text: `${Platform.isMobile ? "Choose" : "Drop"} your ChatGPT or Claude export` });
  muted(zone, "The zip, all of its parts, or conversations.json");
  const buttons = zone.createDiv("insightmesh-actions");
  const addChooser = (label: string, attribute: string): ReturnType<typeof addButton> => {
    const input = zone.createEl("input", { type: "file", attr: { [attribute]: true } });
    input.hide();
    input.addEventListener("change", () => take(pickedFiles(input)));
    return addButton(buttons, label, () => input.click());
  };
  addChooser("Choose files", "multiple").setCta().buttonEl.autofocus = true;
  if (!Platform.isMobile) addChooser("Choose folder", "webkitdirectory");

  for (const type of ["dragover", "dragleave", "drop"] as const) {
    zone.addEventListener(type, (event) => {
      event.preventDefault();
      zone.toggleClass("is-over", type === "dragover");
      const { dataTransfer } = event;
      if (type === "drop" && dataTransfer) modal.context.attempt(() => droppedFiles(dataTransfer).then(take));
    });
  }
}

async function addUnfinished(el: HTMLElement, modal: ImportModal): Promise<void> {
  const { context } = modal;
  const wiki = await context.wiki();
  for (const queue of await Queue.pending(wiki)) {
    const { controlEl } = new Setting(el).setName("Unfinished import").setDesc(describeQueue(queue));
    const discard = (): Promise<void> =>
      discardImport(wiki, queue, context.controls, context.modelSettings()).then(() => modal.showFiles());
    addButton(controlEl, "Discard", () => context.attempt(discard));
    addButton(controlEl, queue.ended ? "Retry" : "Resume", () => modal.resume(queue));
  }
}
