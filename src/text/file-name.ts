import { shortId } from "./hash";
import { utf8 } from "./bytes";

/** Well under the usual 255, which leaves room for a date, a number and a deep vault folder. */
const MAX_BYTES = 120;

const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))/i;

/** In order. Each rule takes out what some disk, a link or a plugin would trip over, and keeps the meaning. */
const REWRITES: [RegExp, string][] = [
  [/([\p{L}\p{N}])#(?![\p{L}\p{N}])/gu, "$1♯"],
  [/\+/g, "＋"],
  [/'/g, "’"],
  [/[[{]/g, "("],
  [/[\]}]/g, ")"],
  [/[:|]\s/g, " - "],
  [/[/\\:|]/g, "-"],
  [/[#^*"<>?`$\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]|%{2,}/gu, " "],
  [/\s+/g, " "],
  [/^[-. ]+/, ""],
];

/** Marks that cannot be seen, or that reorder the name on screen. Joiners stay: emoji and Persian need them. */
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff\p{Bidi_Control}]/gu;

function cutToBytes(text: string): string {
  if (utf8(text).length <= MAX_BYTES) return text;
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(text.slice(0, 2 * MAX_BYTES))) {
    if (utf8(kept + segment).length > MAX_BYTES) break;
    kept += segment;
  }
  return kept;
}

/** A title as a note's name, without extension: legal on every system, and usable in a link. */
export function noteName(title: string): string {
  const legal = REWRITES.reduce((name, [from, to]) => name.replace(from, to), title.replace(INVISIBLE, ""));
  const name = cutToBytes(legal.normalize("NFC"))
    .replace(/[-. ]+$/, "")
    // Obsidian reads a link to "README.md" as one to "README".
    .replace(/\.(md)$/i, " $1");
  return name.replace(WINDOWS_DEVICE, "$1_") || "Untitled";
}

/** The key under which disks and links treat names as one. Upper case first, so that "ς" meets "σ" and "ß" "ss". */
export function foldName(name: string): string {
  if (/^[ -~]*$/.test(name)) return name.toLowerCase();
  return name.normalize("NFD").toLowerCase().toUpperCase().toLowerCase().normalize("NFC");
}

/** A conversation's id as the name of a folder or file. An unusual id gets a hash, after a mark that no usual id has. */
export function idName(id: string): string {
  const name = id.replace(/[/:]/g, "-");
  if (/^\w[\w.-]{0,99}$/.test(name) && !/[A-Z]|\.$/.test(name) && !WINDOWS_DEVICE.test(name)) return name;
  const readable = name.slice(0, 40).replace(/[^\w-]/g, "_");
  return `${readable.toLowerCase()}=${shortId(id)}${shortId(id, 1)}`;
}
