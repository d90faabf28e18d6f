import * as z from "zod";

const hash = z.string();
const anchors = z.array(z.string());
const day = z.string().nullable();

export const disputeKindSchema = z.enum(["disagreement", "changed", "web"]);
export type DisputeKind = z.infer<typeof disputeKindSchema>;

/**
 * One change to a page, as data. Blocks are named by hash, so an edit can be applied to the page
 * as it is at that instant: it does nothing when the user has changed its block, or when it is applied twice.
 */
export const pageEditSchema = z.discriminatedUnion("op", [
  /** Goes behind the block `after` when that is there, or else to the end of the section. */
  z.object({ op: z.literal("add"), text: z.string(), anchors, section: z.string(), after: hash.optional() }),
  z.object({ op: z.literal("cite"), hash, anchors }),
  z.object({ op: z.literal("uncite"), hash, anchors }),
  z.object({ op: z.literal("replace"), hash, text: z.string(), anchors }),
  z.object({ op: z.literal("remove"), hash }),
  /** `moveTarget` is false for a block of the user's, which stays outside the callout. */
  z.object({
    op: z.literal("dispute"),
    hash,
    kind: disputeKindSchema,
    targetDay: day,
    moveTarget: z.boolean(),
    text: z.string(),
    anchors,
    day,
    section: z.string(),
  }),
  /** Takes the one statement that is left out of its callout. */
  z.object({ op: z.literal("settle"), hash }),
  z.object({ op: z.literal("link"), link: z.string() }),
  /** Takes links to the note of that name out of the related list, and out of the named blocks. */
  z.object({ op: z.literal("unlink"), name: z.string(), title: z.string().optional(), blocks: z.array(hash) }),
  /** Points the named blocks' links to one target at another. */
  z.object({ op: z.literal("relink"), from: z.string(), to: z.string(), blocks: z.array(hash) }),
  /** Takes in the body of another page. `owned` names the plugin's blocks in it. */
  z.object({ op: z.literal("absorb"), body: z.string(), owned: z.array(hash) }),
  /** Sets a citation's footnote. Null removes it. */
  z.object({ op: z.literal("footnote"), anchor: z.string(), text: z.string().nullable() }),
  z.object({ op: z.literal("properties"), set: z.record(z.string(), z.unknown()), unset: z.array(z.string()) }),
]);
export type PageEdit = z.infer<typeof pageEditSchema>;
