import type { Changeset } from "../../wiki/changeset";
import type { PageEdit } from "../../wiki/page/edit";
import type { Files } from "../commits";

/** Each kind's heading, in the order of the report. */
export const KINDS = {
  unreadable: "Unreadable notes",
  "dead-citation": "Dead citations",
  "dead-link": "Dead links",
  history: "Damaged history",
  index: "Stale index",
  "export-path": "Paths from your disk",
  twins: "Sync twins",
  duplicate: "Likely duplicates",
  contradiction: "Open contradictions",
  settled: "Callouts with one statement left",
  orphan: "Orphans",
};

/** What `--json` prints of one thing that is wrong. */
export interface Finding {
  kind: keyof typeof KINDS;
  /** False for what only asks for attention. */
  broken: boolean;
  path: string;
  /** Counted from 1. */
  line?: number;
  message: string;
  advice: string;
  /** True when there is one right answer, which a fix carries out. */
  fixable: boolean;
  /** The page that this one could be merged with. */
  merge_with?: string;
}

/** All that one fix changes, gathered for a single commit. */
export interface Repair {
  changes: Changeset;
  historyFiles: Files;
  /** Notes that another stands in for from now on: from path to path. */
  redirects: Map<string, string>;
}

type Mend = (repair: Repair) => Promise<unknown> | void;

/** A finding with the way to mend it. */
export type Diagnosis = Omit<Finding, "fixable"> & { mend?: Mend };

/** For what every fix does anyway: it finishes the journal, makes a commit and writes the index. */
export const byAnyFix: Mend = () => undefined;

export const byEditing =
  (path: string, edit: PageEdit): Mend =>
  async ({ changes }) =>
    (await changes.pageAt(path))?.apply(edit);
