import { codeInHtml, entityFor, HTML_CODE_PATTERN, htmlCode, markAround, spanNeedsHtml } from "./code";
import { displayMath, inertTex, inlineMath, isFormula } from "./math";
import { scanner, type Rule } from "./scan";
import { canonicalUrl, LINK_PATTERN, URL_PATTERN, withoutCommentMarks } from "./urls";

export interface InlineOptions {
  allowUrl?: (url: string) => boolean;
  /** What starts a further line of this paragraph. Without it, a display formula stays within its line. */
  prefix?: string;
  inTable?: boolean;
  inLabel?: boolean;
  /** A lone dollar sign opens no formula, and needs no escape. */
  hasDollarPair?: boolean;
}

interface Place extends InlineOptions {
  /** A few characters on either side of the match. They run out only where the text does. */
  before: string;
  after: string;
}

type Write = (match: string[], place: Place) => string | null;

export const CODE_SPAN_PATTERN = /(`+)(?!`)(.{0,4000}?[^`\n])\1(?!`)/.source;
export const ENTITY_PATTERN = /&(?:#\d{1,7}|#x[\da-f]{1,6}|\w{2,31});/.source;
export const ESCAPE_PATTERN = /\\([!-/:-@[-`{-~])/.source;

/** The code between a span's backticks, without the padding. */
export const spanCode = (inner: string): string => (/^ .*\S.* $/.test(inner) ? inner.slice(1, -1) : inner);

function codeSpan([all = "", mark = "", inner = ""]: string[], { inTable }: Place): string {
  const code = spanCode(inner);
  if (spanNeedsHtml(code)) return htmlCode(inTable && !code.includes("\\\\|") ? code.replaceAll("\\|", "|") : code);
  const longer = markAround(inner, mark);
  const span = longer === mark ? all : longer + inner + longer;
  // A table is cut into cells before its code is found.
  return inTable ? span.replace(/\\?\|/g, "\\|") : span;
}

function formula(tex: string, place: Place, isDisplay = false): string | null {
  const { before, after, prefix, inTable } = place;
  const unquoted = prefix?.includes(">") ? tex.replace(/\n[ \t>]*/g, "\n") : tex;
  const lines = inertTex(inTable ? unquoted.replace(/\\\|/g, "\\Vert ").replace(/\|/g, "\\vert ") : unquoted);
  if (!lines) return null;
  if (!isDisplay || prefix === undefined || inTable) {
    return (/[\d$]$/.test(before) ? " " : "") + inlineMath(lines, after.startsWith("\\(") ? "1" : after.charAt(0));
  }
  const gap = prefix ? `\n${prefix}` : "\n\n";
  return (/(^|\n[\s>]*)$/.test(before) ? "" : gap) + displayMath(lines, prefix) + (/^(\n|$)/.test(after) ? "" : gap);
}

function link([all = "", label = "", address = "", end = ""]: string[], place: Place): string | null {
  if (place.inLabel) return null;
  const url = canonicalUrl(address);
  if (place.allowUrl?.(url) === false) return label.trim();
  if (all.startsWith("!") || place.before.endsWith("!")) return null;
  const text = inertInline(label, {
    allowUrl: place.allowUrl,
    inTable: place.inTable,
    inLabel: true,
    hasDollarPair: true,
  });
  return text.trim() ? `[${text}](${url}${end})` : `<${url}>`;
}

function bareUrl(address: string, place: Place, isWrapped = false): string {
  const url = canonicalUrl(address);
  if (place.allowUrl?.(url) === false) return "";
  // A bare address runs on to the next space, and would swallow a citation or the start of a code span.
  const endsByItself = place.inLabel || (!isWrapped && /^[?!.,:;*_~')]*\s/.test(place.after));
  return endsByItself ? withoutCommentMarks(address) : `<${url}>`;
}

/** Only a plain pair in mid-line, such as `list[0]`, can be no link, footnote, task or definition. */
function openingBracket(_match: string[], { before, after, inLabel }: Place): string {
  if (inLabel) return entityFor("[");
  const isPlainPair = /^[\p{L}\p{N} ,.:'"+-]*\][^([:]/u.test(after);
  const isMidLine = /[\p{L}\p{N}_()]$/u.test(before) || (/[^\s>] $/.test(before) && !/^\D\]/.test(after));
  return isPlainPair && isMidLine ? "[" : "\\[";
}

function escape([all = "", character = ""]: string[], { after, inLabel }: Place): string {
  if (character === "<" || (inLabel && "[]".includes(character))) return entityFor(character);
  // A kept "\]" would close a formula that an escaped bracket seems to open.
  if (character === "]") return character;
  return after.startsWith("`") && "\\`".includes(character) ? entityFor(character) : all;
}

const escapeEach = (marks: string): string => marks.replace(/./g, "\\$&");

const escapeIf =
  (isLive: (place: Place) => boolean): Write =>
  ([all = ""], place) =>
    isLive(place) ? escapeEach(all) : all;

const startsWord = (before: string): boolean => !/[\p{L}\p{N}]$/u.test(before);

const RULES: [pattern: string | RegExp, write: Write][] = [
  [CODE_SPAN_PATTERN, codeSpan],
  [HTML_CODE_PATTERN, ([all = ""]) => (spanNeedsHtml(codeInHtml(all) ?? "") ? all : null)],
  [/\\\(((?:[^\\]|\\[^()]){1,4000})\\\)/, ([, tex = ""], place) => formula(tex, place)],
  // Without a sign of mathematics, it is a pair of escaped brackets.
  [
    /\\\[((?:[^\\]|\\[^[\]]){1,4000})\\\] ?/,
    ([, tex = ""], place) => (/^\s|^[^^].*[\\^_=+]|^\\/s.test(tex) ? formula(tex, place, true) : null),
  ],
  [
    /\$\$((?:[^$\\]|\\[^]){1,4000})\$\$ ?/,
    ([, tex = ""], place) => (/^[\s,.)].*\p{L}{3} \(?$/u.test(tex) ? null : formula(tex, place, true)),
  ],
  [
    /\$((?:[^$\\\n]|\\.){1,4000})\$/,
    ([, tex = ""], place) =>
      isFormula(tex, place.before.slice(-1), place.after.charAt(0)) ? formula(tex, place) : null,
  ],
  [`!?${LINK_PATTERN}`, link],
  [`<(?=http)(${URL_PATTERN})>`, ([, url = ""], place) => bareUrl(url, place, true)],
  [URL_PATTERN, ([url = ""], place) => bareUrl(url, place)],
  [ESCAPE_PATTERN, escape],
  [ENTITY_PATTERN, ([all = ""]) => all],
  [/<br ?\/?>/, ([all = ""], { inTable, before }) => (inTable && /[^\s>] ?$/.test(before) ? all : null)],
  [/<(?![=-]?(?:\d[\w.]{0,20})?\s)/, () => entityFor("<")],
  [/\[/, openingBracket],
  [/\]/, (_match, { inLabel }) => (inLabel ? entityFor("]") : null)],
  [/`+|~{3,}|\${2,}/, escapeIf(() => true)],
  [/\$/, escapeIf(({ hasDollarPair }) => hasDollarPair === true)],
  [/#/, escapeIf(({ before, after }) => startsWord(before) && /^\d*(?:[\p{L}_/-]|[^\s!-~])/u.test(after))],
  [/%/, escapeIf(({ before }) => before.endsWith("%"))],
  [/=/, escapeIf(({ before, after }) => before.endsWith("=") && /^[^\s=]/.test(after))],
  [/:/, escapeIf(({ before, after }) => /(:|mailto)$/i.test(before) || /^\/\/\S/.test(after))],
  [
    /\^/,
    escapeIf(
      ({ before, after, inLabel }) =>
        /^(\[|$)/.test(after) || (startsWord(before) && (inLabel === true || /^[\w-]+[ \t]*(\n|$)/.test(after))),
    ),
  ],
  // A citation may follow the last character.
  [/[\\!]/, escapeIf(({ after, inLabel }) => after === "" && !inLabel)],
];

function placeOf({ 0: all, index, input }: RegExpExecArray, options: InlineOptions): Place {
  const end = index + all.length;
  return { before: input.slice(Math.max(0, index - 20), index), after: input.slice(end, end + 80), ...options };
}

const scan = scanner(
  /[`<\\$![\]&~#%=:^]|https?(?=:)|www\./gi,
  RULES.map(([pattern, write]): Rule<InlineOptions> => [
    pattern,
    (match, options) => write(match, placeOf(match, options)),
  ]),
);

/**
 * The text of one paragraph, heading or table, made inert. Emphasis passes through untouched. The Markdown
 * parser is not used here, because its inline rules take quadratic time on stray brackets and asterisks.
 */
export function inertInline(text: string, options: InlineOptions): string {
  return scan(text, { hasDollarPair: text.split(/\$|\\[([]/, 3).length > 2, ...options });
}
