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

/** The error for something that is no export, if its first bytes or its files' names show what it is. */
export function knownWrongFile(name: string, evidence: string): WrongFile | undefined {
  const sign = SIGNS.find(([pattern]) => pattern.test(evidence));
  return sign && new WrongFile(`${name} ${sign[1]}`);
}

export function wrongFile(name: string, evidence: string): WrongFile {
  const unknown = `${name} is not a ChatGPT or Claude.ai export: no conversations were recognised in it. ${CHOOSE}`;
  return knownWrongFile(name, evidence) ?? new WrongFile(unknown);
}
