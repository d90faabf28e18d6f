import { DropdownComponent, sanitizeHTMLToDom } from "obsidian";
import { diffOf, type Change, type Version } from "../../wiki/provenance/versions";
import { labelled, orNotice, type Surface } from "../views/parts";
import { muted } from "../widgets";
import { asDiffFile } from "./diff-file";

/** Marking the words that changed takes time with the square of a line's length. */
const LONGEST_MARKED_LINE = 2000;

export async function drawDiff(parent: HTMLElement, change: Change): Promise<void> {
  const [patch, { html }] = await Promise.all([diffOf(change), import("diff2html")]);
  if (!patch) return void muted(parent, "These versions read the same.");
  const drawn = html([asDiffFile(patch)], { drawFileList: false, maxLineLengthHighlight: LONGEST_MARKED_LINE });
  parent.createDiv("insightmesh-diff").append(sanitizeHTMLToDom(drawn));
}

/** Any two versions, starting with the last stored one against the page now. */
export function drawComparison({ choices }: Surface, parent: HTMLElement, versions: Version[]): Promise<unknown> {
  const fields = parent.createDiv("insightmesh-fields");
  const result = parent.createDiv();
  const chooser = (name: string, usual: Version | undefined): (() => Version | undefined) => {
    const dropdown = new DropdownComponent(labelled(fields, name));
    const chosen = (): Version | undefined => versions.find(({ label }) => label === choices.get(name)) ?? usual;
    for (const { label } of versions) dropdown.addOption(label, label);
    dropdown.setValue(chosen()?.label ?? "").onChange((label) => {
      choices.set(name, label);
      void show();
    });
    return chosen;
  };
  const [from, to] = [chooser("From", versions.at(-2)), chooser("To", versions.at(-1))];
  const show = async (): Promise<void> => {
    const [before, after, el] = [from(), to(), createDiv()];
    if (before && after) await orNotice(el, drawDiff(el, { before, after }));
    if (before === from() && after === to()) result.replaceChildren(el);
  };
  return show();
}
