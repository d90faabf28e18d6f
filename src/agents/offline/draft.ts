import { breathe } from "../../breathe";
import { within } from "../../ledger/stance";
import { terms, words } from "../../text/words";
import { FULL_PAGE_CHARS, SAVED_ANSWER, type DraftRequest, type Operation } from "../engine";
import { CONCEDES, CORRECTS, LEANS_BACK, OBJECTS } from "./cues";
import { bestBlocks, remarksIn, sizeOf, standingAlone } from "./excerpts";
import { askedHeading, phraseHeading } from "./headings";
import { tidyTitle } from "./naming";
import { quotedBlocks } from "./quotations";
import { isCode, read, type Block, type Reading } from "./reading";
import { Sheet } from "./sheet";

/** The most that one answer adds to a page, unless its best block alone is larger. */
const MAX_ANSWER_CHARS = 6000;
/** An answer this short is no section of its own unless its question names one. */
const MIN_SECTION_CHARS = 160;

/** Where the draft stands in one conversation. */
interface Thread {
  /** Null before its first answer. */
  section: string | null;
  /** Exchanges that only narrowed the question down. They are cited with the answer that they led to. */
  leadingUp: string[];
}

function isCorrection({ opening, passage }: Reading): boolean {
  const standsFirm = /^\W*(?:no|actually)\b/i.test(passage.assistant);
  return (CONCEDES.test(passage.assistant) && OBJECTS.test(opening)) || (CORRECTS.test(opening) && !standsFirm);
}

function sectionFor(reading: Reading, blocks: Block[], title: string, current: string | null): string {
  if (current !== null && isCorrection(reading)) return current;
  const continues = current && sizeOf(blocks.filter((block) => !isCode(block))) < MIN_SECTION_CHARS;
  const { index, conversationTitle } = reading.passage;
  const chatTitle = index === 0 ? tidyTitle(conversationTitle) : null;
  const named = askedHeading(reading) ?? (chatTitle === title ? null : chatTitle) ?? (continues ? current : null);
  if (named !== null) return named;
  const phrase = phraseHeading(reading, title);
  // "Cheese" after "Vegan cheese" starts nothing new.
  return terms(phrase).every((term) => terms(current ?? "").includes(term)) ? (current ?? "") : phrase;
}

/** The blocks that an exchange gives, each under the heading that it has on the page. */
function layOut(reading: Reading, blocks: Block[], title: string, current: string | null, used: Set<string>): Block[] {
  const section = used.size === 0 ? "" : sectionFor(reading, blocks, title, current);
  const named = terms(title);
  return blocks.map((block, place) => {
    const repeatsTitle = block.heading === blocks[0]?.heading && within(terms(block.heading), named);
    // "Summary" or "Pros" would gather the summaries of all answers in one place, and a second "Recipe" would join the first.
    const isVague = section !== "" && (used.has(block.heading) || !words(block.heading).some(reading.isTopical));
    const own =
      block.heading && isVague && block.heading !== section
        ? `${section.replace(/\?$/, "")}: ${block.heading}`
        : block.heading;
    const heading = (repeatsTitle ? "" : own) || section;
    const needsQuestion = place === 0 && block.type === "Paragraph" && !heading.endsWith("?");
    return { ...block, heading, markdown: needsQuestion ? standingAlone(block.markdown, reading) : block.markdown };
  });
}

async function write(sheet: Sheet, reading: Reading, thread: Thread, title: string, allowance: number): Promise<void> {
  const { passage, opening } = reading;
  const best = bestBlocks(reading, allowance);
  // When the answer only nods, the person's own words are the correction.
  if (best.length === 0 && isCorrection(reading))
    best.push({ type: "Paragraph", markdown: `**Correction:** ${opening}`, heading: "" });
  const overturned = best[0] && isCorrection(reading) ? sheet.correct(opening, best[0].markdown, passage) : [];
  for (const { markdown } of best.filter(isCode)) {
    overturned.push(...sheet.supersede(markdown, passage));
    await breathe();
  }
  const anchors = [...new Set([...overturned, ...thread.leadingUp, passage.anchor])];
  const blocks = layOut(reading, best, title, thread.section, sheet.sections);

  // A page opens with what was learned, unless that cannot be read without the person's situation.
  const [first] = blocks;
  const leading = sheet.isEmpty && first?.markdown.endsWith(".") && !LEANS_BACK.test(first.markdown) ? 1 : 0;
  const stateFrom = async (start: number, end?: number): Promise<void> => {
    for (const [offset, block] of blocks.slice(start, end).entries()) {
      sheet.state(block, blocks[start + offset + 1], passage, anchors);
      await breathe();
    }
  };
  await stateFrom(0, leading);
  for (const { looksBack, markdown } of remarksIn(reading)) {
    sheet.note(markdown, (looksBack ? thread.section : null) ?? first?.heading ?? thread.section ?? "", passage);
  }
  await stateFrom(leading);

  thread.section = blocks.at(-1)?.heading ?? thread.section;
  thread.leadingUp = reading.blocks.length > 0 ? [] : anchors;
}

export async function draftPage({ subject, blocks, passages }: DraftRequest): Promise<Operation[]> {
  const sheet = new Sheet(blocks);
  const threads = new Map<string, Thread>();
  const room = Math.max(FULL_PAGE_CHARS - sizeOf(blocks), FULL_PAGE_CHARS / 2);
  const allowance = Math.min(MAX_ANSWER_CHARS, room / passages.length);
  for (const passage of passages) {
    await breathe();
    const thread = threads.get(passage.conversationId) ?? { section: null, leadingUp: [] };
    threads.set(passage.conversationId, thread);
    if (passage.conversationId.startsWith(SAVED_ANSWER)) {
      // It is made of the wiki's own passages, so whatever page took its text would repeat another.
      for (const { id, owned } of quotedBlocks(blocks, passage.assistant))
        if (owned) sheet.operations.push({ op: "confirm", target: id, anchors: [passage.anchor] });
    } else await write(sheet, await read(passage), thread, subject.title, allowance);
  }
  return sheet.operations;
}
