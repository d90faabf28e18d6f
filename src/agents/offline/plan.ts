import { breathe } from "../../breathe";
import type { PlanRequest, Topic } from "../engine";
import { groupBySubject } from "./cohesion";
import { CHORE, FOLLOWS_UP, SMALL_TALK } from "./cues";
import { subjectOf } from "./naming";
import { read, type Reading } from "./reading";

/** An exchange with this many different topical words teaches something, whatever prompted it. */
const RICH_TERMS = 20;
/** How a one-off job is sent back for another go: in a few words. */
const MAX_RETOUCH_TERMS = 3;

const isSmallTalk = ({ opening, asked, weights }: Reading): boolean =>
  SMALL_TALK.test(opening) && asked.size <= MAX_RETOUCH_TERMS && weights.size < RICH_TERMS;

function teaches({ opening, blocks, asked, weights }: Reading): boolean {
  const isQuestion = /[?？؟]|^(?:what|how|why|when|which|where|who|explain|define|convert)\b/i.test(opening);
  const isFactual = blocks.some(({ type, markdown }) => type !== "Paragraph" || /[\d`]/.test(markdown));
  const isAnswered = asked.size > 0 && (isQuestion || isFactual);
  return blocks.length > 0 && (isAnswered || weights.size >= RICH_TERMS / 2);
}

export async function planTopics({ passages, digest }: PlanRequest): Promise<Topic[]> {
  const readings: Reading[] = [];
  let inChore = false;
  for (const passage of passages) {
    const reading = await read(passage);
    const { opening, asked } = reading;
    inChore = CHORE.test(opening) || (inChore && asked.size <= (FOLLOWS_UP.test(opening) ? MAX_RETOUCH_TERMS : 0));
    if (!inChore && !isSmallTalk(reading)) readings.push(reading);
  }
  const groups = (await groupBySubject(readings)).filter((group) => group.some(teaches));
  const topics: Topic[] = [];
  for (const group of groups) {
    topics.push({ ...subjectOf(group, digest, groups.length === 1), passages: group.map(({ passage }) => passage) });
    await breathe();
  }
  return topics;
}
