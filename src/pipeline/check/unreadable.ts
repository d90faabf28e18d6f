import type { Entry } from "../../wiki/catalog-entry";
import { embeddedRecords } from "../../wiki/embedded-record";
import { splitNote } from "../../wiki/frontmatter";
import type { Diagnosis } from "./finding";

const SKIPPED_RECORD = /%%insightmesh \{/g;

function problemWith(entry: Entry | null | undefined, text: string): [message: string, advice: string] | null {
  if (!entry) {
    const isUnclosed = text.startsWith("---") && /^insightmesh_id:/m.test(text) && !splitNote(text).head;
    return isUnclosed
      ? ["Its properties never end, so it is not seen as part of the wiki.", "Put the line --- back under them."]
      : null;
  }
  if (!entry.readable) return ["Its properties are not valid YAML.", "Open it in source mode and mend them."];
  if (!("records" in entry)) return null;
  if (entry.newer) return ["It was written by a newer InsightMesh.", "Update InsightMesh on this device."];
  const isWhole =
    entry.kind === "source"
      ? entry.records.length > 0
      : embeddedRecords(text).length === (text.match(SKIPPED_RECORD)?.length ?? 0);
  if (isWhole) return null;
  return [
    "A record in it is missing or cannot be read, so that conversation cannot be undone or withdrawn.",
    "Restore the note from a backup or from Obsidian's file recovery, or import the conversation again.",
  ];
}

/** Properties or a record that the wiki cannot make sense of. */
export function unreadableIn(path: string, entry: Entry | null | undefined, text: string): Diagnosis[] {
  const [message, advice] = problemWith(entry, text) ?? [];
  return message && advice ? [{ kind: "unreadable", broken: true, path, message, advice }] : [];
}
