import { disputeKindSchema, type DisputeKind } from "./edit";

/** The first line of a callout that holds both statements, or that answers the user's own block above it. */
const HEADERS = {
  disagreement: { both: "> [!warning] Chats disagree", answer: "> [!warning] A chat disagrees with the text above" },
  changed: { both: "> [!info] Changed over time", answer: "> [!info] Changed since the text above" },
  web: { both: "> [!warning] The web disagrees", answer: "> [!warning] The web disagrees with the text above" },
};

const UNDATED = "Undated";
const LABEL = `> \\*\\*(\\d{4}-\\d\\d-\\d\\d|${UNDATED})\\*\\*[ \\t]*\\r?\\n>[ \\t]*\\r?\\n`;
const SIDE = new RegExp(`^${LABEL}`);

/** What stands between a callout's header and its statements, and between those. */
export const SIDE_GAP = "\n>\n";
export const BEFORE_SIDE = new RegExp(`\\r?\\n(?:>[ \\t]*\\r?\\n)?(?=${LABEL})`, "g");

export const disputeHeader = (kind: DisputeKind, holds: "both" | "answer"): string => HEADERS[kind][holds];

export function readDisputeHeader(line: string): { kind: DisputeKind; holds: "both" | "answer" } | null {
  for (const kind of disputeKindSchema.options) {
    for (const holds of ["both", "answer"] as const)
      if (line.trimEnd() === HEADERS[kind][holds]) return { kind, holds };
  }
  return null;
}

export const quoted = (text: string): string => text.replace(/^/gm, "> ").replace(/^> $/gm, ">");
export const unquoted = (text: string): string => text.replace(/^> ?/gm, "");

/** One dated statement inside the callout. */
export const writeSide = (day: string | null, text: string): string => quoted(`**${day ?? UNDATED}**\n\n${text}`);

export function readSide(raw: string): { day: string | null; text: string } | null {
  const [label, day] = SIDE.exec(raw) ?? [];
  if (!label || !day) return null;
  return { day: day === UNDATED ? null : day, text: unquoted(raw.slice(label.length)) };
}
