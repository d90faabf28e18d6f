import * as z from "zod";
import { deltaSchema, type Delta } from "../ledger/delta";
import type { Batch } from "../ledger/files";
import { fileNameOf } from "../text/paths";
import { pageEditSchema } from "./page/edit";

export const RECORD_VERSION = 1;

/** A conversation's hold on one block. The block is the plugin's only while its hash is in such a claim. */
const claimSchema = z.object({
  hash: z.string(),
  anchors: z.array(z.string()),
  /** How many links code put in. The hash leaves links out, so more of them means that the user edited it. */
  links: z.number().optional(),
  /** The block, with its citations, that this one revised. */
  replaced: z.string().optional(),
  /**
   * Tells apart a conversation's claims from pages that have been merged: a letter for each merge since it was made,
   * the latest first. A revision took the place only of claims whose lineage starts with its own.
   */
  lineage: z.string().optional(),
  /** In a retired checkpoint: how to put the block back. Missing for a block that was not taken out. */
  restore: pageEditSchema.optional(),
});
export type Claim = z.infer<typeof claimSchema>;

/** What one checkpoint did to one page. */
const contributionSchema = z.object({
  pageId: z.string(),
  title: z.string(),
  gist: z.string(),
  tags: z.array(z.string()),
  action: z.enum(["created", "updated"]),
  confidence: z.enum(["high", "medium", "low"]),
  blocks: z.array(claimSchema),
  /** Hashes of the plugin's headings that these blocks stand under. */
  headings: z.array(z.string()),
  aliases: z.array(z.string()),
  /** Ids of the pages that it linked with, in both directions. */
  related: z.array(z.string()),
  /** The page that it was made on, when that has since been merged into this one. */
  mergedFrom: z.string().optional(),
  /** For a page from the Python program: its own properties as they were, for when all else is taken back. */
  inherited: z.record(z.string(), z.unknown()).optional(),
});
export type Contribution = z.infer<typeof contributionSchema>;

const citableSchema = z.object({
  anchor: z.string(),
  day: z.string().nullable(),
  /** A question without an answer yet. When a later export has one, the conversation has grown, not changed. */
  unanswered: z.literal(true).optional(),
  /** Only for a source on the web. */
  url: z.string().optional(),
});
export type Citable = z.infer<typeof citableSchema>;

const checkpointSchema = z.object({
  number: z.number(),
  run: z.string(),
  at: z.string(),
  engine: z.string(),
  /** The input file's name. Version 0.1.0 stored its whole path, which does not belong in a note. */
  source: z.string().transform(fileNameOf),
  /** The index of its first exchange, and how many the conversation had at the time. */
  from: z.number(),
  of: z.number(),
  exchanges: z.array(citableSchema),
  /** The length of their text, which the ledger's log reports. */
  chars: z.number(),
  pages: z.array(contributionSchema),
  deltas: z.array(deltaSchema),
  /** The run that processed the conversation again. Undoing that run brings this checkpoint back. */
  retiredBy: z.string().optional(),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

export const digestSchema = z.array(z.object({ title: z.string(), gist: z.string() }));

/** All that must reach a second device about one conversation. It travels inside a note. */
export const sourceRecordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  conversationId: z.string(),
  title: z.string(),
  provider: z.string().nullable(),
  url: z.string().nullable(),
  created: z.string().nullable(),
  /** Withdrawn, or marked private. */
  never: z.boolean(),
  /** The cursor's file name. */
  cursor: z.string().nullable(),
  /** Anchors of the exchanges that were processed before there was a record, as by the Python program. */
  adopted: z.array(z.string()),
  /** The pages that those exchanges fed, as their cursor had them. */
  adoptedDigest: digestSchema.optional(),
  /** Keeps rising when checkpoints are undone. */
  lastCheckpoint: z.number(),
  checkpoints: z.array(checkpointSchema),
  /** The user's own changes to the ledger: items marked done or dismissed. */
  marks: z.array(deltaSchema),
  /** Of the rest of the note, for as long as the user has not edited it. */
  textHash: z.string().optional(),
});
export type SourceRecord = z.infer<typeof sourceRecordSchema>;

export type ConversationFacts = Pick<SourceRecord, "conversationId" | "title" | "provider" | "url" | "created">;

export function emptyRecord(facts: ConversationFacts): SourceRecord {
  const progress = { never: false, cursor: null, adopted: [], lastCheckpoint: 0, checkpoints: [], marks: [] };
  return { version: RECORD_VERSION, ...facts, ...progress };
}

export function activeCheckpoints(record: SourceRecord): Checkpoint[] {
  return record.checkpoints.filter((checkpoint) => checkpoint.retiredBy === undefined);
}

/** What was adopted stands until the conversation is processed from its start again. */
const buildsOnAdopted = (record: SourceRecord): boolean => activeCheckpoints(record).every(({ from }) => from > 0);

/** The anchors of the exchanges processed so far, on the branch that was imported last. */
export function processedAnchors(record: SourceRecord): string[] {
  const anchors = buildsOnAdopted(record) ? [...record.adopted] : [];
  for (const { from, exchanges } of activeCheckpoints(record)) {
    exchanges.forEach(({ anchor }, offset) => {
      if (anchors[from + offset] !== anchor) anchors.splice(from + offset, Infinity, anchor);
    });
  }
  return anchors;
}

/** True when every exchange was processed that the conversation had at its last import. */
export function isFinished(record: SourceRecord): boolean {
  return processedAnchors(record).length >= (activeCheckpoints(record).at(-1)?.of ?? Infinity);
}

/** The conversation's ledger, as the deltas to replay. */
export function deltasOf(record: SourceRecord): Delta[] {
  return batchesOf(record).flatMap(({ deltas }) => deltas);
}

/** The pages that the conversation has fed, oldest first. */
export function digestOf(record: SourceRecord): z.infer<typeof digestSchema> {
  const adopted = buildsOnAdopted(record) ? (record.adoptedDigest ?? []) : [];
  const pages = activeCheckpoints(record).flatMap((checkpoint) => checkpoint.pages);
  return [...adopted, ...pages].map(({ title, gist }) => ({ title, gist }));
}

/** One record from those that two devices wrote for the same conversation before they synced. */
export function mergeRecords(first: SourceRecord, twin: SourceRecord): SourceRecord {
  const distinct = <T>(items: T[], keyOf: (item: T) => string): T[] => [
    ...new Map(items.map((item) => [keyOf(item), item])).values(),
  ];
  const checkpoints = distinct([...twin.checkpoints, ...first.checkpoints], ({ run, number }) => `${run} ${number}`);
  return {
    ...first,
    never: first.never || twin.never,
    lastCheckpoint: Math.max(first.lastCheckpoint, twin.lastCheckpoint),
    checkpoints: checkpoints.sort((a, b) => a.at.localeCompare(b.at) || a.number - b.number),
    marks: distinct([...first.marks, ...twin.marks], (mark) => JSON.stringify(mark)),
  };
}

/** The ledger's deltas by checkpoint, as its log has them. Each of the user's marks stands where it was made. */
export function batchesOf(record: SourceRecord): Batch[] {
  let rawChars = 0;
  const batches = activeCheckpoints(record).map(({ deltas, at, from, exchanges, chars }) => ({
    deltas,
    timestamp: at,
    totalTurns: 2 * (from + exchanges.length),
    rawChars: (rawChars += chars),
  }));
  for (const mark of record.marks) {
    const position = Math.max(1, batches.findLastIndex(({ timestamp }) => timestamp <= mark.timestamp) + 1);
    const before = batches[position - 1];
    if (before) batches.splice(position, 0, { ...before, deltas: [mark], timestamp: mark.timestamp });
  }
  return batches;
}
