// A patch as diff2html draws it. Handing over its text instead would bring a parser into main.js.
import type { StructuredPatch, StructuredPatchHunk } from "diff";
import { LineType, type DiffBlock, type DiffFile, type DiffLine } from "diff2html/lib/types";

function asBlock({ oldStart, oldLines, newStart, newLines, lines }: StructuredPatchHunk): DiffBlock {
  let [before, after] = [oldStart, newStart];
  const asLine = (content: string): DiffLine => {
    if (content.startsWith("+")) return { content, type: LineType.INSERT, oldNumber: undefined, newNumber: after++ };
    if (content.startsWith("-")) return { content, type: LineType.DELETE, oldNumber: before++, newNumber: undefined };
    return { content, type: LineType.CONTEXT, oldNumber: before++, newNumber: after++ };
  };
  const header = `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`;
  return { header, oldStartLine: oldStart, newStartLine: newStart, lines: lines.map(asLine) };
}

/** The file's header, which these fields fill, is not shown. */
const NO_HEADER = { oldName: "", newName: "", language: "", addedLines: 0, deletedLines: 0 };

export function asDiffFile({ hunks }: StructuredPatch): DiffFile {
  return { ...NO_HEADER, isCombined: false, isGitDiff: false, blocks: hunks.map(asBlock) };
}
