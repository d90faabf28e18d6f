// Version 0.1.0 of the bin wrote the export's whole path into notes, which are synced and published.
import { fileNameOf } from "../../text/paths";
import type { Entry } from "../../wiki/catalog-entry";
import { embeddedRecords } from "../../wiki/embedded-record";
import { readProperties, splitNote } from "../../wiki/frontmatter";
import type { Wiki } from "../../wiki/wiki";
import { byEditing, type Diagnosis } from "./finding";

const IN_RECORD = /"engine":"\w+","source":"[^"]*(\/|\\\\)/;
const IN_PROPERTIES = /^source:(.|\r?\n )*[\\/]/m;

const finding = (path: string, mend: Diagnosis["mend"]): Diagnosis => ({
  kind: "export-path",
  broken: false,
  path,
  message: "It names the export by its whole path.",
  advice: "Keep only the file's name.",
  mend,
});

export async function exportPathIn(wiki: Wiki, entry: Entry, text: string): Promise<Diagnosis[]> {
  const { id, kind, path } = entry;
  if (kind !== "page") {
    const held = IN_RECORD.test(text) ? embeddedRecords(text) : [];
    // A record drops the folder as it is read, so writing it again is enough. One that cannot be opened is another finding.
    const mend: Diagnosis["mend"] = ({ changes }) =>
      Promise.allSettled(held.map(({ record }) => changes.record(record)));
    return held.length > 0 ? [finding(path, mend)] : [];
  }
  const source = IN_PROPERTIES.test(splitNote(text).head) && readProperties(text)?.source;
  if (typeof source !== "string" || source === fileNameOf(source)) return [];
  // What the user or the Python program put there stays.
  const contributions = (await wiki.ownership(id).catch(() => null))?.contributions ?? [];
  const isOurs =
    contributions.some(({ checkpoint }) => checkpoint.source === fileNameOf(source)) &&
    contributions.every(({ contribution }) => contribution.inherited?.source !== source);
  const shorten = byEditing(path, { op: "properties", set: { source: fileNameOf(source) }, unset: [] });
  return isOurs ? [finding(path, shorten)] : [];
}
