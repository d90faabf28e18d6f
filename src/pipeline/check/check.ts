import { breathe } from "../../breathe";
import { plural } from "../../text/plural";
import { Changeset } from "../../wiki/changeset";
import { indexWrites } from "../../wiki/index-notes";
import { linksIn } from "../../wiki/links";
import { readEach } from "../../wiki/read-each";
import type { Wiki } from "../../wiki/wiki";
import { commitChanges } from "../amend";
import { writeIndex } from "../journal";
import { readOwedLinks } from "../owed-links";
import { withSession, type Controls } from "../session";
import { findDuplicates } from "./duplicates";
import { exportPathIn } from "./export-paths";
import { byAnyFix, KINDS, type Diagnosis, type Finding, type Repair } from "./finding";
import { checkHistory } from "./history";
import { mayHaveFaults, PageCheck } from "./page";
import { redirect } from "./redirect";
import { Successors } from "./successors";
import { Survey, type Link } from "./survey";
import { findTwins } from "./twins";
import { unreadableIn } from "./unreadable";

/** What `--json` prints. */
export interface Report {
  pages: number;
  /** How many of the findings are broken. The rest ask for attention. */
  broken: number;
  findings: Finding[];
  /** Only after a fix: what it mended. */
  fixed?: Finding[];
}

/** Needs no model and writes nothing. */
export async function checkWiki(wiki: Wiki): Promise<Report> {
  const findings = (await diagnose(wiki)).found.map(asFinding);
  return { pages: wiki.catalog.pages().length, broken: findings.filter(({ broken }) => broken).length, findings };
}

/** Mends what has one right answer, in a commit of its own, and reports what is left. */
export async function fixWiki(wiki: Wiki, controls: Controls): Promise<Report> {
  const before = await checkWiki(wiki);
  const fixable = before.findings.filter((finding) => finding.fixable);
  if (fixable.length === 0) return { ...before, fixed: [] };

  await withSession(wiki, controls, async (session) => {
    // The vault may have changed before the lock was taken.
    const { survey, found } = await diagnose(wiki);
    const repair: Repair = {
      changes: new Changeset(wiki),
      historyFiles: [],
      redirects: new Map(),
    };
    for (const { mend } of found) {
      await mend?.(repair);
      await breathe();
    }
    await redirect(survey, repair);
    await commitChanges(session, "fix", repair.changes, repair.historyFiles);
    await writeIndex(session);
  });
  const after = await checkWiki(wiki);
  const keyOf = ({ kind, path }: Finding): string => `${kind} ${path}`;
  const left = new Set(after.findings.filter((finding) => finding.fixable).map(keyOf));
  return { ...after, fixed: fixable.filter((finding) => !left.has(keyOf(finding))) };
}

/** The findings under their headings. */
export const sectionsOf = (findings: Finding[]): { heading: string; findings: Finding[] }[] =>
  Object.entries(KINDS)
    .map(([kind, heading]) => ({ heading, findings: findings.filter((finding) => finding.kind === kind) }))
    .filter((section) => section.findings.length > 0);

export function describeReport({ pages, broken, findings, fixed }: Report): string {
  const attention = findings.length - broken;
  return [
    fixed && `Fixed ${plural(fixed.length, "finding")}.`,
    `Checked ${plural(pages, "page")}: ${broken > 0 ? plural(broken, "thing is", "things are") : "nothing is"} broken.`,
    attention > 0 && `${plural(attention, "finding asks", "findings ask")} for attention.`,
  ]
    .filter(Boolean)
    .join(" ");
}

const asFinding = ({ mend, ...finding }: Diagnosis): Finding => ({ ...finding, fixable: mend !== undefined });

async function diagnose(wiki: Wiki): Promise<{ survey: Survey; found: Diagnosis[] }> {
  const { catalog } = wiki;
  const found: Diagnosis[][] = [];
  const suspects = new Set<string>();
  const survey = await Survey.of(wiki, async (path, text) => {
    const entry = catalog.at(path);
    found.push(unreadableIn(path, entry, text));
    if (entry?.kind === "page" && mayHaveFaults(text)) suspects.add(path);
    if (entry) found.push(await exportPathIn(wiki, entry, text));
  });
  for (const { kind, path } of catalog.entries) {
    if (kind === "page" && survey.linksOf(path).some((link) => !survey.isAlive(link, path))) suspects.add(path);
    await breathe();
  }
  const successors = new Successors(survey);
  await readEach(wiki.store, [...suspects], async (path, text) => {
    const entry = catalog.at(path);
    if (entry?.kind === "page") found.push(await PageCheck.run(survey, successors, entry, text));
  });
  found.push(await checkHistory(wiki), await findTwins(survey), await findDuplicates(catalog.pages()));
  found.push(await findOrphans(survey), await checkIndex(survey));
  return { survey, found: found.flat() };
}

/** While links are owed, it is too early to tell. */
async function findOrphans(survey: Survey): Promise<Diagnosis[]> {
  const { size } = await readOwedLinks(survey.wiki);
  if (size > 0) {
    const message = `An import has yet to link back from ${plural(size, "page")}.`;
    const advice = "Let it end, or add those links.";
    return [{ kind: "orphan", broken: false, path: survey.wiki.root, message, advice, mend: byAnyFix }];
  }
  const pages = survey.wiki.catalog.pages();
  return pages
    .filter(({ path }) => pages.length > 1 && survey.linkersOf(path).length === 0)
    .map(({ path }) => ({
      kind: "orphan",
      broken: false,
      path,
      message: "Nothing but the index links to it.",
      advice: "Link to it from a note on a related subject, or leave it.",
    }));
}

async function checkIndex(survey: Survey): Promise<Diagnosis[]> {
  return (await indexWrites(survey.wiki)).map(({ path, before }) => {
    const deadIn = (links: Link[]): number => links.filter((link) => !survey.isAlive(link, path)).length;
    const broken = deadIn(linksIn(before ?? "")) > deadIn(survey.linksOf(path));
    const stale = broken ? "It links to pages that are gone." : "It does not list the pages as they are now.";
    const [message, advice] =
      before === null ? ["It is missing.", "Write it."] : [stale, "Write it again. Lines of your own are kept."];
    return { kind: "index", broken, path, message, advice, mend: byAnyFix };
  });
}
