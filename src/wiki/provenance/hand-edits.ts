// Between two checkpoints code changes a page too: it links pages, and takes back what was undone or withdrawn.
import { splitNote } from "../frontmatter";
import { withoutLinks } from "../links";
import { parseBlocks, RELATED, type Block } from "../page/blocks";
import type { Ownership } from "../page/ownership";
import type { SourceRecord } from "../source-record";
import { versionOf, type Change } from "./versions";

/** What the user did between two versions, in blocks. Its `change` shows that alone. */
export interface HandEdit {
  kind: "edit";
  changed: number;
  added: number;
  removed: number;
  change: Change;
}

/** A line of the related list that has a label is code's. */
const isContent = ({ kind, isStatement, title, raw }: Block): boolean =>
  isStatement || (kind === "heading" && title !== RELATED) || (kind === "link" && !raw.includes("|"));

const contentOf = (page: string): Block[] => parseBlocks(splitNote(page).body).blocks.filter(isContent);
const hashesOf = (blocks: Block[]): Set<string> => new Set(blocks.map(({ hash }) => hash));
const textOf = (blocks: Block[]): string => blocks.map(({ text }) => withoutLinks(text)).join("\n\n");

/** Tells the user's changes to one page from code's. */
export class HandEdits {
  /** All that the plugin is known to have written, in retired checkpoints too. */
  private readonly written: Set<string>;
  private readonly present: Set<string>;

  constructor(
    records: SourceRecord[],
    private readonly ownership: Ownership,
    now: string,
  ) {
    const contributions = records.flatMap(({ checkpoints }) => checkpoints.flatMap(({ pages }) => pages));
    this.written = new Set(
      contributions.flatMap(({ blocks, headings }) => [...blocks.map(({ hash }) => hash), ...headings]),
    );
    this.present = hashesOf(contentOf(now));
  }

  between(older: string, newer: string): HandEdit | null {
    if (splitNote(older).body === splitNote(newer).body) return null;
    const before = contentOf(older).filter((block) => !this.wasTakenBack(block));
    const had = hashesOf(before);
    const after = contentOf(newer).filter(
      (block) => had.has(block.hash) || !(this.written.has(block.hash) || this.wasTakenBack(block)),
    );
    const has = hashesOf(after);
    const gone = before.filter(({ hash }) => !has.has(hash)).length;
    const come = after.filter(({ hash }) => !had.has(hash)).length;
    if (gone + come === 0) return null;

    // Order proves nothing: undoing a reprocessing puts blocks back at the end of their section.
    const kept = after.filter(({ hash }) => had.has(hash));
    const aligned = before.flatMap((block) => (has.has(block.hash) ? (kept.shift() ?? []) : block));
    const changed = Math.min(gone, come);
    const change = { before: versionOf("Before", textOf(aligned)), after: versionOf("After", textOf(after)) };
    return { kind: "edit", changed, added: come - changed, removed: gone - changed, change };
  }

  /** True for a block that is gone because it was revised, or because the checkpoint that wrote it is. */
  private wasTakenBack(block: Block): boolean {
    const { ownership } = this;
    if (this.present.has(block.hash)) return false;
    if (block.kind === "heading") return !ownership.owns(block);
    if (this.written.has(block.hash)) return !ownership.wasWritten(block.hash);
    return block.anchors.length > 0 && !block.anchors.some((anchor) => ownership.sourceOf(anchor));
  }
}
