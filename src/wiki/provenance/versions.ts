import { structuredPatch, type StructuredPatch } from "diff";
import { UserError } from "../../errors";
import { Repository } from "../../history/repository";
import { readProperties, withProperties } from "../frontmatter";
import type { Wiki } from "../wiki";
import type { Snapshot } from "./checkpoints";

/** A page at one moment. */
export interface Version {
  label: string;
  /** Null when this device's history has lost it. */
  read(): Promise<string | null>;
}

/** Two versions to compare. */
export interface Change {
  before: Version;
  after: Version;
}

/** Properties that every import rewrites. They would bury the change that a reader is looking for. */
const BOOKKEEPING = Object.fromEntries(
  ["provenance", "created", "updated", "source", "keywords", "insightmesh_id"].map((key) => [key, undefined]),
);
const MOST_CHANGED_LINES = 4000;

export const versionOf = (label: string, text: string): Version => ({ label, read: () => Promise.resolve(text) });

const repositories = new WeakMap<Wiki, { folder: string; repository: Repository }>();

/** Kept for as long as the wiki, since it remembers the commits and packs that it has read. */
function repositoryOf(wiki: Wiki): Repository {
  const folder = wiki.historyFolder;
  let open = repositories.get(wiki);
  if (open?.folder !== folder) {
    repositories.set(wiki, (open = { folder, repository: new Repository(wiki.store, folder, () => undefined) }));
  }
  return open.repository;
}

export function readSnapshot(wiki: Wiki, snapshot: Snapshot): Promise<string | null> {
  const repository = repositoryOf(wiki);
  return "blob" in snapshot ? repository.readBlob(snapshot.blob) : repository.readAtCommit(snapshot.tag, snapshot.path);
}

async function comparable(version: Version): Promise<string> {
  const text = (await version.read())?.replace(/\r\n?/g, "\n");
  if (text === undefined) throw new UserError(`“${version.label}” cannot be read from this device's history.`);
  const kept = Object.keys(readProperties(text) ?? {}).length > 0 ? withProperties(text, BOOKKEEPING) : text;
  return kept && `${kept.trimEnd()}\n`;
}

/** Null when the two read the same. */
export async function diffOf({ before, after }: Change): Promise<StructuredPatch | null> {
  const [old, changed] = await Promise.all([comparable(before), comparable(after)]);
  if (old === changed) return null;
  const options = { context: 2, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch("before", "after", old, changed, undefined, undefined, options);
  if (!patch) throw new UserError(`These versions differ in over ${MOST_CHANGED_LINES} lines, too many to show.`);
  return patch;
}
