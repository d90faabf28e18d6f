import { lineBreaksIn, splitNote } from "../frontmatter";
import { parseBlocks, type Block } from "../page/blocks";
import { citationsIn } from "../page/citations";
import type { Ownership } from "../page/ownership";
import type { Wiki } from "../wiki";
import { isCheckpointOf, PYTHON, type PageCheckpoint } from "./checkpoints";
import { readSnapshot } from "./versions";

/** One statement on a page, and who stands behind it. */
export interface Authored {
  /** Its first and last line, counted from 0. */
  lines: [number, number];
  text: string;
  /** `edited`: the user's now, but it began as a checkpoint's. `unknown`: what would tell is not on this device. */
  author: "checkpoint" | "edited" | "user" | "unknown";
  /** The one that wrote it, then those that confirmed it. */
  checkpoints: PageCheckpoint[];
  anchors: string[];
  /** One side of a disagreement, or of a fact that changed. */
  disputed: boolean;
}

interface Evidence {
  ownership: Ownership;
  checkpoints: PageCheckpoint[];
  isPython: boolean;
  /** False when a source note is missing or cannot be read. */
  hasAllSources: boolean;
}

/** The Python program claims no blocks, so each goes to the first snapshot that has it. Null without snapshots. */
async function pythonAuthors(wiki: Wiki, checkpoints: PageCheckpoint[]): Promise<Map<string, PageCheckpoint> | null> {
  const authors = new Map<string, PageCheckpoint>();
  for (const checkpoint of checkpoints.filter(({ engine }) => engine === PYTHON).reverse()) {
    const text = checkpoint.recorded?.after && (await readSnapshot(wiki, checkpoint.recorded.after));
    for (const { hash } of parseBlocks(splitNote(text ?? "").body).blocks) authors.set(hash, checkpoint);
  }
  return authors.size > 0 ? authors : null;
}

export async function authorshipOf(wiki: Wiki, text: string, evidence: Evidence): Promise<Authored[]> {
  const { ownership, checkpoints, isPython, hasAllSources } = evidence;
  const byPython = await pythonAuthors(wiki, checkpoints);
  const attribute = (block: Block, anchors: string[]): Pick<Authored, "author" | "checkpoints"> => {
    const inherited = byPython?.get(block.hash);
    if (inherited) return { author: "checkpoint", checkpoints: [inherited] };
    if (anchors.length === 0) return { author: isPython && !byPython ? "unknown" : "user", checkpoints: [] };
    if (!hasAllSources && anchors.some((anchor) => !ownership.sourceOf(anchor)))
      return { author: "unknown", checkpoints: [] };
    if (!ownership.owns(block)) return { author: "edited", checkpoints: [] };
    const claims = ownership.claimsOn(block.hash);
    const inOrder = anchors.flatMap((anchor) => claims.filter(({ claim }) => claim.anchors.includes(anchor)));
    const found = inOrder.flatMap((held) => checkpoints.find((checkpoint) => isCheckpointOf(held, checkpoint)) ?? []);
    return { author: "checkpoint", checkpoints: [...new Set(found)] };
  };

  const { head, body } = splitNote(text);
  let line = lineBreaksIn(head);
  return parseBlocks(body).blocks.flatMap((block): Authored[] => {
    const lines: Authored["lines"] = [(line += lineBreaksIn(block.gap)), (line += lineBreaksIn(block.raw))];
    if (!block.isStatement) return [];
    const anchors = citationsIn(block.raw);
    return [{ lines, text: block.text, ...attribute(block, anchors), anchors, disputed: block.kind === "side" }];
  });
}
