import * as z from "zod";
import { splitNote } from "./frontmatter";
import { replaceGenerated } from "./generated-lines";
import { pageEditSchema } from "./page/edit";
import { PageText } from "./page/page-text";
import { applySkippedChange, skippedChangeSchema } from "./skipped-note";
import { applySourceChange, sourceChangeSchema } from "./source-note";

const noteChangeSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("page"), edits: z.array(pageEditSchema) }),
  sourceChangeSchema,
  skippedChangeSchema,
  z.object({ kind: z.literal("index"), lines: z.array(z.string()) }),
]);
export type NoteChange = z.infer<typeof noteChangeSchema>;

/** One intended write to a note. Every change to a visible file takes this form. */
export const noteWriteSchema = z.object({
  /** The note's `insightmesh_id`, by which it is found again if it moves. */
  id: z.string(),
  path: z.string(),
  /** Null for a new note. */
  before: z.string().nullable(),
  /** Null sends the note to the trash. */
  after: z.string().nullable(),
  /** How `after` came from `before`, for when the user has edited the note since. Null: go ahead regardless. */
  change: noteChangeSchema.nullable(),
});
export type NoteWrite = z.infer<typeof noteWriteSchema>;

export function applyChange(text: string, change: NoteChange): string {
  switch (change.kind) {
    case "page": {
      const page = new PageText(text);
      for (const edit of change.edits) page.apply(edit);
      return page.toString();
    }
    case "source":
      return applySourceChange(text, change);
    case "skipped":
      return applySkippedChange(text, change);
    case "index": {
      const { head, body } = splitNote(text);
      return head + replaceGenerated(body, change.lines);
    }
  }
}
