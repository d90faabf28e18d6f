import * as z from "zod";
import { noteName } from "../text/file-name";
import { stemOf } from "../text/paths";
import { shortId } from "../text/hash";
import { hasNewerRecord, recordsIn } from "./embedded-record";
import { readProperties, splitNote } from "./frontmatter";
import { linksIn, nameKey } from "./links";
import { SKIPPED_ID } from "./skipped-note";
import { activeCheckpoints, type SourceRecord } from "./source-record";

export const INDEX_ID = "index";
export const WIKI_TAG = "insightmesh";

const everyEntry = {
  id: z.string(),
  path: z.string(),
  /** False when its YAML is broken. */
  readable: z.boolean(),
};
const strings = z.array(z.string());

const pageEntrySchema = z.object({
  kind: z.literal("page"),
  ...everyEntry,
  /** The name in the file explorer, or the fuller title that it was made from. */
  title: z.string(),
  aliases: strings,
  gist: z.string(),
  tags: strings,
  keywords: strings,
  /** Of its body, in characters. */
  size: z.number(),
  conversationIds: strings,
  /** The name keys of the notes that it links to or cites. */
  links: strings,
});
export type PageEntry = z.infer<typeof pageEntrySchema>;

const recordSummarySchema = z.object({
  conversationId: z.string(),
  pageIds: strings,
  /** When each run that has not been undone last added to it. */
  runs: z.record(z.string(), z.string()),
});

/** A source note, or the list of skipped conversations. */
const sourceEntrySchema = z.object({
  kind: z.enum(["source", "skipped"]),
  ...everyEntry,
  records: z.array(recordSummarySchema),
  /** Written by a later version of the plugin. */
  newer: z.boolean(),
});
export type SourceEntry = z.infer<typeof sourceEntrySchema>;

/** Null for a note of the user's own. */
export const entrySchema = z
  .discriminatedUnion("kind", [
    pageEntrySchema,
    sourceEntrySchema,
    z.object({ kind: z.literal("index"), ...everyEntry }),
  ])
  .nullable();
export type Entry = NonNullable<z.infer<typeof entrySchema>>;

/** Properties as people leave them: one value for a list, a number for a text, anything for anything. */
const text = z.union([z.string(), z.number().transform(String)]);
export const textList = z.union([text.transform((one) => [one]), z.array(text.catch(""))]).catch([]);
const pagePropertiesSchema = z.object({
  title: text.catch(""),
  gist: text.catch(""),
  aliases: textList,
  tags: textList,
  keywords: textList,
  provenance: z.object({ conversations: textList }).catch({ conversations: [] }),
});

function summarise(record: SourceRecord): z.infer<typeof recordSummarySchema> {
  return {
    conversationId: record.conversationId,
    pageIds: [...new Set(record.checkpoints.flatMap(({ pages }) => pages.map(({ pageId }) => pageId)))],
    runs: Object.fromEntries(activeCheckpoints(record).map(({ run, at }) => [run, at])),
  };
}

/** What a note is to the wiki, from its text alone: its place in the vault plays no part. */
export function describeNote(note: string, path: string): Entry | null {
  const { head, body } = splitNote(note);
  if (!head.includes(WIKI_TAG)) return null;
  // Read without the YAML parser, so that a note keeps its identity while its YAML is broken.
  const id = /^insightmesh_id: *["']?([\w-]+)/m.exec(head)?.[1];
  const properties = readProperties(head);
  const readable = properties !== null;
  if (id?.startsWith(INDEX_ID) && /^index(-|$)/.test(id)) return { kind: "index", id, path, readable };
  if (id === SKIPPED_ID || id?.startsWith("source-")) {
    const records = [...recordsIn(body).values()].map(summarise);
    return { kind: id === SKIPPED_ID ? "skipped" : "source", id, path, readable, records, newer: hasNewerRecord(body) };
  }

  const { title, aliases, gist, tags, keywords, provenance } = pagePropertiesSchema.parse(properties ?? {});
  const fromPython =
    tags.includes(WIKI_TAG) && ["title", "created", "updated", "source"].every((key) => properties?.[key]);
  if (!id && !fromPython) return null;
  const name = stemOf(path);
  const renamed = !nameKey(name).startsWith(nameKey(noteName(title)));
  return {
    kind: "page",
    id: id ?? shortId(title, String(properties?.created)),
    path,
    title: renamed ? name : title,
    aliases: renamed && title ? [title, ...aliases] : aliases,
    gist,
    tags: tags.filter((tag) => tag !== WIKI_TAG),
    keywords,
    size: body.length,
    conversationIds: provenance.conversations,
    links: [...new Set(linksIn(body).map(({ target }) => nameKey(target)))],
    readable,
  };
}
