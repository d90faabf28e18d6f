import { addButton, onEnter } from "../widgets";

/** Shows the Refiner's questions until they are answered, skipped or cancelled. A skipped one has an empty reply. */
export function clarify(parent: HTMLElement, questions: string[], signal: AbortSignal): Promise<string[]> {
  const form = parent.createDiv({ cls: "insightmesh-ask-clarify", attr: { role: "group" } });
  const fields = questions.map((text) => form.createEl("label", { text }).createEl("input", { type: "text" }));
  return new Promise((resolve) => {
    const finish = (replies: string[]): void => {
      form.remove();
      resolve(replies);
    };
    const submit = (): void => finish(fields.map(({ value }) => value));
    const buttons = form.createDiv("insightmesh-actions");
    addButton(buttons, "Continue", submit).setCta();
    addButton(buttons, "Skip", () => finish([]));
    signal.addEventListener("abort", () => finish([]));
    for (const [place, field] of fields.entries()) {
      const next = fields[place + 1];
      onEnter(field, next ? () => next.focus() : submit);
    }
    fields[0]?.focus();
  });
}
