import { blockSpans } from "../../../text/markdown";
import { oneLine } from "../../../text/phrase";
import { anyOf, pattern } from "./pattern";

const ATTACHMENT_START = "--- Attached/pasted content";
const ATTACHMENT_END = "--- End attached content ---";
const PROSE = /^(?:Paragraph|BulletList|OrderedList)$/;

const DOCUMENT = anyOf(`e-?mail, message, letter, text, note, reply, post, article, essay, paragraph, passage, draft,
  transcript, minutes, review, contract, listing, description, poem, story, speech, caption, tweet, song, joke, script`);

/** A job on a piece of text: what the message then says belongs to that text, not to the user's life. */
const ONE_OFF_JOB = pattern`^(?:(?:please|can you|could you|help me|now) )*(?:
  ${anyOf("rewrite, reword, rephrase, translate, proofread, summari[sz]e, paraphrase, pretend, role-?play, act as")}
  |(?:write|draft|compose|edit|correct|improve|polish) (?:\S+ ){0,4}${DOCUMENT}
  |imagine|you are an?)\b`;

const QUOTING = '["“>`]';
/** What follows is somebody else's. */
const PASTE_LEAD = pattern`\b(?:${DOCUMENT}|wrote|said|says|sent(?: me| us)?|replied|following|this|error|output|log)
  (?: (?:from|by|I|we|they|he|she|below)\b[^:\n]{0,60})?:\s(?!\s*${QUOTING})
  |(?:^|\n)(?:dear [^\n]{1,40},\s|(?:from|subject): )`;

/** A few words in quotation marks are a name, and more are a quotation. */
const QUOTATION = /["“]([^"“”]{1,2000})["”]/g;
const NAME_WORDS = 3;

/** The lines that the speaker wrote as their own: no code, tables, quotations, attachments or pasted text. */
export function ownLines(message: string): string[] {
  const text = message
    .split(ATTACHMENT_START)
    .map((part, i) => (i === 0 ? part : (part.split(ATTACHMENT_END)[1] ?? "")))
    .join("\n")
    .trim();
  if (ONE_OFF_JOB.test(text)) return [];
  const own = text.slice(0, PASTE_LEAD.exec(text)?.index);
  return blockSpans(own)
    .filter(({ type }) => PROSE.test(type))
    .map(({ start, end }) => withoutMarkup(own.slice(start, end)))
    .flatMap((block) => block.split("\n"))
    .map(oneLine)
    .filter((line) => !/^(?:>|\/\/|#)|[{};]$/.test(line));
}

function withoutMarkup(block: string): string {
  const nameOrNothing = (_: string, inner: string): string => (inner.split(" ").length > NAME_WORDS ? "…" : inner);
  return block
    .replace(/```[^]*?(?:```|$)/g, "")
    .replace(/`([^`\n]{1,2000})`/g, nameOrNothing)
    .replace(QUOTATION, nameOrNothing)
    .replaceAll("**", "");
}
