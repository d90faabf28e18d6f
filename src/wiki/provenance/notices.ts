import * as z from "zod";
import { stemOf } from "../../text/paths";
import { plural } from "../../text/plural";
import { WIKI_TAG, type PageEntry } from "../catalog-entry";
import { readProperties, splitNote, type Properties } from "../frontmatter";
import { nameKey } from "../links";
import type { Wiki } from "../wiki";
import { PYTHON, type Feed, type PageCheckpoint, type Unreadable } from "./checkpoints";

/** Something out of the ordinary about a note or its history. */
export interface Notice {
  level: "info" | "warning";
  text: string;
}

interface Findings {
  page: PageEntry;
  properties: Properties | null;
  isPython: boolean;
  feeds: Feed[];
  /** Oldest first. */
  checkpoints: PageCheckpoint[];
  unreadable: Unreadable[];
}

const MOST_NAMED = 5;

const info = (text: string): Notice => ({ level: "info", text });
const warning = (text: string): Notice => ({ level: "warning", text });

const BROKEN_YAML = warning("Its properties are not valid YAML. Imports leave it alone until that is mended.");

/** A page from the Python program has no id, so with broken YAML it passes for a note of the user's own. */
export const lostPageNotices = (note: string): Notice[] =>
  splitNote(note).head.includes(WIKI_TAG) && !readProperties(note) ? [BROKEN_YAML] : [];

/** Why a source note's record cannot be read. */
export function sourceNotice(wiki: Wiki, path: string): Notice {
  const entry = wiki.catalog.at(path);
  return entry?.kind === "source" && entry.newer
    ? warning(`${path} was written by a newer InsightMesh. Update the plugin to see what it records.`)
    : warning(`The record at the end of ${path} is damaged or gone. Restore the note to see what it contributed.`);
}

/** For the source notes that no ledger item can be read from. */
export function unreadableSources(wiki: Wiki): Notice[] {
  const notes = wiki.catalog.entries.filter((entry) => entry.kind === "source" && entry.records.length === 0);
  return notes.slice(0, MOST_NAMED).map(({ path }) => sourceNotice(wiki, path));
}

function sourceNotices(wiki: Wiki, { feeds, checkpoints, isPython }: Findings): Notice[] {
  return feeds.flatMap(({ id, record }) => {
    if (record) return [];
    const [note] = wiki.sourceNotes(id);
    if (note) return sourceNotice(wiki, note.path);
    if (isPython && checkpoints.every(({ source, engine }) => source.id !== id || engine === PYTHON)) return [];
    return warning(`The source note of conversation ${id} is missing: it was deleted, or has not synced yet.`);
  });
}

function historyNotices(wiki: Wiki, { checkpoints, unreadable, isPython }: Findings): Notice[] {
  const notices = unreadable.map(({ record, why }) =>
    why === "newer"
      ? warning(`${wiki.historyFolder}/${record} has a newer schema. Update InsightMesh to read it.`)
      : warning(`${wiki.historyFolder}/${record} is damaged, so that checkpoint's reasons and versions are missing.`),
  );
  const absent = checkpoints.filter((one) => !one.recorded && !unreadable.some(({ record }) => record === one.record));
  if (absent.length < checkpoints.length && absent.length > 0) {
    notices.push(info(`This device lacks the reasons and versions of ${plural(absent.length, "checkpoint")}.`));
  } else if (absent.length === checkpoints.length && unreadable.length === 0 && (isPython || absent.length > 0)) {
    const instead = absent.length > 0 ? " Sources and checkpoints come from the source notes." : "";
    notices.push(info(`No history on this device: reasons and past versions stay where the import ran.${instead}`));
  }
  return notices;
}

const stampSchema = z.object({
  latest_checkpoint: z.string(),
  latest_action: z.unknown().optional(),
  latest_confidence: z.unknown().optional(),
});

function disagreement({ properties, checkpoints, unreadable, feeds, isPython }: Findings): Notice[] {
  const written = checkpoints.filter(({ action }) => action !== "skipped");
  const last = written.at(-1);
  const stamp = stampSchema.safeParse(properties?.provenance).data;
  const isWhole = unreadable.length === 0 && (isPython || feeds.every(({ record }) => record));
  if (!last || !stamp || !isWhole) return [];
  // The checkpoints of one wave share their time, and any of them may be named.
  const named = written.find(({ at, record }) => at === last.at && stamp.latest_checkpoint.endsWith(record));
  if (named && named.action === stamp.latest_action && named.confidence === stamp.latest_confidence) return [];
  const { id, action, confidence } = named ?? last;
  return [warning(`Its properties disagree with the latest record, ${id}: ${action}, with ${confidence} confidence.`)];
}

function renaming({ page, checkpoints, feeds }: Findings): Notice[] {
  const files = checkpoints.flatMap(({ recorded }) => recorded?.file.replace(/(\.md)?$/, ".md") ?? []);
  const titles = feeds.flatMap(({ held }) => held.map(({ contribution }) => contribution.title));
  const earlier =
    files.length > 0
      ? files.filter((file) => nameKey(file) !== nameKey(page.path)).map(stemOf)
      : titles.filter((title) => title !== page.title);
  return earlier.length > 0 ? [info(`Renamed from “${earlier.at(-1)}”. Its history has followed it.`)] : [];
}

/** Warnings first. */
export function noticesOf(wiki: Wiki, findings: Findings): Notice[] {
  const { page, properties, isPython, feeds } = findings;
  const twins = wiki.catalog.withId(page.id).filter(({ path }) => path !== page.path);
  const notices = [
    ...(properties ? [] : [BROKEN_YAML]),
    ...sourceNotices(wiki, findings),
    ...disagreement(findings),
    ...historyNotices(wiki, findings),
    ...renaming(findings),
    ...twins.map(({ path }) => info(`${path} is a copy of this page, and shares its history.`)),
  ];
  if (isPython) notices.push(info("Made by the Python program, which kept no citations and no source notes."));
  else if (feeds.length === 0) notices.push(info("No conversation in this vault feeds this page any more."));
  return notices.sort((a, b) => Number(b.level === "warning") - Number(a.level === "warning"));
}
