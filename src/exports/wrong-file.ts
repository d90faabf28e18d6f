import { WrongFile } from "./file";

const CHOOSE = "Choose the export's zip, or the conversations.json in it.";

const otherProvider = (name: string): string =>
  `looks like ${name}, which is not supported. InsightMesh reads ChatGPT and Claude.ai exports.`;

/** What people pick by mistake, known by a JSON key near its start or by the name of a file inside it. */
const SIGNS: [RegExp, string][] = [
  [/^\s*</, `is an HTML page, not the export's data. ${CHOOSE}`],
  [/"responses"\s*:|prod-grok-backend\.json$/m, otherProvider("a Grok export")],
  [/"(safeHtmlItem|products)"\s*:|(^|\/)Takeout\//m, otherProvider("a Gemini export from Google Takeout")],
  [/"(parentUuid|leafUuid|sessionId)"\s*:/, otherProvider("a Claude Code session log")],
  [/"childrenIds"\s*:/, otherProvider("an Open WebUI export")],
  [
    /"(data_files|export_url)"\s*:|\/manifest-[^/\n]*\.json$/m,
    "has only the manifest of a Claude.ai export. Download the zips that it lists (the links last a day) and choose those.",
  ],
  [/"(email|email_address|full_name)"\s*:/, `holds account details, not conversations. ${CHOOSE}`],
];

const UNRECOGNISED = "is not a ChatGPT or Claude.ai export: no conversations were recognised in it.";

/** The error for something that is no export. Its first bytes or its files' names may show what it is. */
export function wrongFile(name: string, evidence: string, otherwise = UNRECOGNISED): WrongFile {
  const known = SIGNS.find(([pattern]) => pattern.test(evidence))?.[1];
  return new WrongFile(`${name} ${known ?? `${otherwise} ${CHOOSE}`}`);
}
