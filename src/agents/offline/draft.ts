import type { DraftRequest, Operation } from "../engine";

export function draftPage({ passages }: DraftRequest): Operation[] {
  return passages
    .filter(({ assistant }) => assistant)
    .map(({ assistant, anchor }, n) => ({
      op: "add",
      id: `new${n}`,
      section: "",
      markdown: assistant,
      anchors: [anchor],
    }));
}
