// A page's checkpoints. The source notes name them on every device, and `.history` adds the rest where it exists.
import * as z from "zod";
import {
  checkpointId,
  checkpointRecordSchema,
  commitTag,
  recordNumbers,
  recordPath,
  SCHEMA_VERSION,
  snapshotPath,
  type CheckpointRecord,
  type Decision,
} from "../../history/checkpoint-record";
import { parseJson } from "../../text/json";
import type { PageEntry } from "../catalog-entry";
import { nameKey } from "../links";
import type { Held } from "../page/ownership";
import type { SourceRecord } from "../source-record";
import type { Wiki } from "../wiki";
import { recordedSource, sourceOf, type Source } from "./sources";

export const PYTHON = "python";

/** Where git keeps one version of a page: a blob, or for the Python program a file in a tagged commit. */
export type Snapshot = { blob: string } | { tag: string; path: string };

export interface PageCheckpoint extends Pick<Decision, "action" | "confidence"> {
  kind: "checkpoint";
  id: string;
  at: string;
  source: Source;
  engine: string;
  /** Counted from 0. */
  exchanges: number[];
  /** Its record, within the history folder. */
  record: string;
  /** Null where this device cannot read that record. */
  recorded: Recorded | null;
}

interface Recorded extends Pick<Decision, "file" | "rationale" | "signals"> {
  models: string[];
  cost_usd: number | null;
  before: Snapshot | null;
  after: Snapshot | null;
  /** True when these are versions of another page, which has since been merged into this one. */
  isMerged: boolean;
}

export interface Unreadable {
  record: string;
  why: "newer" | "damaged";
}

/** What one conversation is to a page. */
export interface Feed {
  id: string;
  record: SourceRecord | null;
  held: Held[];
}

const versionedSchema = z.object({ schema_version: z.number() });

/** The Python program left these signs out of a file's name, and sometimes the extension too. */
const pythonKey = (name: string): string => nameKey(name.replace(/[/\\<>:"|?*]/g, ""));

function decisionOn(page: PageEntry, pageId: string, { editor, details }: CheckpointRecord): Decision | undefined {
  if (details) return editor.decisions.find(({ file }) => file === details.pages.find(({ id }) => id === pageId)?.file);
  const names = [nameKey(page.path), ...[page.title, ...page.aliases.slice(0, 1)].map(pythonKey)];
  return editor.decisions.find(({ file }) => names.includes(nameKey(file)));
}

function fromRecord(wiki: Wiki, page: PageEntry, feed: Feed, record: CheckpointRecord): PageCheckpoint[] {
  const { details, checkpoint_number: number } = record;
  const pageId = feed.held.find(({ checkpoint }) => checkpoint.number === number)?.contribution.mergedFrom ?? page.id;
  const decision = decisionOn(page, pageId, record);
  if (!decision) return [];
  const { file, action, confidence, rationale, signals } = decision;
  const blobs = details?.pages.find(({ id }) => id === pageId);
  const committed = { tag: commitTag(feed.id, number), path: snapshotPath(file.replace(/(\.md)?$/, ".md")) };
  return [
    {
      kind: "checkpoint",
      id: checkpointId(number),
      at: record.timestamp,
      source: feed.record ? sourceOf(wiki, feed.record) : recordedSource(feed.id, record),
      action,
      confidence,
      engine: details?.engine ?? PYTHON,
      exchanges: decision.exchange_indices,
      record: recordPath(feed.id, number),
      recorded: {
        file,
        rationale,
        signals,
        models: details?.models ?? [],
        cost_usd: details?.cost_usd ?? null,
        before: blobs?.before ? { blob: blobs.before } : null,
        after: blobs ? { blob: blobs.after } : action === "skipped" ? null : committed,
        isMerged: pageId !== page.id,
      },
    },
  ];
}

function fromSourceNote(wiki: Wiki, { record, checkpoint, contribution }: Held): PageCheckpoint {
  const cited = new Set(contribution.blocks.flatMap(({ anchors }) => anchors));
  return {
    kind: "checkpoint",
    id: checkpointId(checkpoint.number),
    at: checkpoint.at,
    source: sourceOf(wiki, record),
    action: contribution.action,
    confidence: contribution.confidence,
    engine: checkpoint.engine,
    exchanges: checkpoint.exchanges.flatMap(({ anchor }, offset) =>
      cited.has(anchor) ? checkpoint.from + offset : [],
    ),
    record: recordPath(record.conversationId, checkpoint.number),
    recorded: null,
  };
}

export const isCheckpointOf = ({ record, checkpoint }: Held, { source, id, at }: PageCheckpoint): boolean =>
  source.id === record.conversationId && at === checkpoint.at && id === checkpointId(checkpoint.number);

/** One conversation's checkpoints on a page. Records that its source note says are about other pages are not read. */
export async function checkpointsOf(
  wiki: Wiki,
  page: PageEntry,
  feed: Feed,
  mayBePython: boolean,
): Promise<{ checkpoints: PageCheckpoint[]; unreadable: Unreadable[] }> {
  const { store, historyFolder } = wiki;
  const elsewhere = new Set(feed.record?.checkpoints.map(({ number }) => number));
  for (const { checkpoint } of feed.held) elsewhere.delete(checkpoint.number);
  const numbers = (await recordNumbers(store, historyFolder, feed.id)).filter((number) => !elsewhere.has(number));

  const unreadable: Unreadable[] = [];
  const reading = numbers.map(async (number) => {
    const path = recordPath(feed.id, number);
    const text = await store.read(`${historyFolder}/${path}`).catch(() => null);
    const record = parseJson(checkpointRecordSchema, text);
    if (record) return record.details || mayBePython ? fromRecord(wiki, page, feed, record) : [];
    const isNewer = (parseJson(versionedSchema, text)?.schema_version ?? 0) > SCHEMA_VERSION;
    unreadable.push({ record: path, why: isNewer ? "newer" : "damaged" });
    return [];
  });
  const recorded = (await Promise.all(reading)).flat();
  const noted = feed.held.map(
    (held) => recorded.find((checkpoint) => isCheckpointOf(held, checkpoint)) ?? fromSourceNote(wiki, held),
  );
  // A source note is the authority on what still stands, for all that came after the Python program.
  const others = recorded.filter(({ engine }) => engine === PYTHON || !feed.record);
  return { checkpoints: [...others, ...noted], unreadable };
}
