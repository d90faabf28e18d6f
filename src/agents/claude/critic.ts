import * as z from "zod";
import { UserError } from "../../errors";
import type { ModelClient } from "../../model/client";
import type { Answer, Passage } from "../engine";
import { asMessages, MATERIAL_RULE, oneOf, shown } from "./material";
import { askWhole, shownPage, type PageUnderReview, type ReviewedBlock } from "./page-under-review";

const MOST_FINDINGS = 10;

export const CRITIC_PROMPT = `You review one page of a personal wiki, which was written from its owner's chats with an AI assistant. You get today's date, the page's numbered blocks, and the numbered passages that they cite. Tell the owner where the page deserves less trust than its tone suggests.

${MATERIAL_RULE}

Kinds of finding:
- unsupported: the block says more than its passages do, or something else: another figure, a lost caveat, a suggestion told as a fact, a fix called working that was never tried. Only for a block that lists "passages". The sources of the others could not be shown to you.
- assumption: it holds only under a condition that nobody examined. Name the condition.
- perspective: it leaves out an alternative, a risk or an affected party that could change the reader's mind. Name it.
- framing: it presents a contested matter as settled, or repeats what the owner wanted to hear.
- outdated: it rests on a price, version, law or the like that may have changed between the block's date and today. Say what to check; do not guess the new value.

Rules:
- Report only what would change what the owner believes or does: at most ${MOST_FINDINGS} findings, the weightiest first. A sound page gets none, and that is a good answer.
- Be specific to this page. Never remark on style or length, and never advise "consult an expert" or "cite more sources".
- A passage shows what was said, not that it is true. Where you go by your own knowledge, say so.
- A passage with a web address and a short quote is only an excerpt of its source. A block may say more than it does.
- "note" is one or two plain sentences in the page's language, without Markdown, URLs, or numbers of blocks or passages: the reader sees none of those.
- "block" is the number of the one block that the finding concerns most.`;

const findingSchema = z.object({
  kind: oneOf("unsupported", "assumption", "perspective", "framing", "outdated"),
  note: z.string(),
  block: z.number(),
});
const replySchema = z.object({ findings: z.array(findingSchema) });

export interface Finding extends Omit<z.infer<typeof findingSchema>, "block"> {
  block: ReviewedBlock;
}

/** Reads a page beside `passages`, which are as many of its sources as could be shown. */
export async function critique(
  client: ModelClient,
  page: PageUnderReview,
  passages: Passage[],
): Promise<Answer<Finding[]>> {
  const numbers = new Map(passages.map(({ anchor }, position) => [anchor, position + 1]));
  // Any source that is missing might be the one that supports the block.
  const sourcesOf = ({ anchors }: ReviewedBlock): number[] | undefined => {
    const given = anchors.flatMap((anchor) => numbers.get(anchor) ?? []);
    return given.length > 0 && given.length === anchors.length ? given : undefined;
  };
  const material = { ...shownPage(page, (block) => ({ passages: sourcesOf(block) })), passages: passages.map(shown) };
  const call = { agent: "critic", system: CRITIC_PROMPT, messages: asMessages(material) };
  const answer = await askWhole(client, page, call, replySchema);

  const findings = answer.value.findings.flatMap(({ kind, note, block: number }) => {
    const block = page.blocks[number - 1];
    return block && note.trim() && (kind !== "unsupported" || sourcesOf(block)) ? { kind, note, block } : [];
  });
  if (findings.length === 0 && answer.value.findings.length > 0)
    throw new UserError("None of the Critic's findings fitted the page. Try again, or try another model.");
  return { ...answer, value: findings.slice(0, MOST_FINDINGS) };
}
