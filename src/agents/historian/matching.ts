import { breathe } from "../../breathe";
import { RunStopped } from "../../errors";
import type { Answer, Engine, Subject, Topic, Verdict } from "../engine";
import { hasRoom, type KnownPage } from "./assignment";
import { compare, type Comparison } from "./likeness";
import { indexed, SubjectIndex, type Indexed } from "./subject-index";

/** How many of the best hits are compared in full: of all pages, of those with room, and of the wave's topics. */
const CANDIDATES = 5;
/** Below this likeness two subjects have nothing to do with each other. */
const RELATED = 0.12;
/** One word in common may be two things of one name. */
const MIN_SHARED = 2;
/** From here up, they may be one. */
const DOUBTFUL = 0.15;
/** From here up, code needs no second opinion. */
const SURE = 0.7;
/** Namesakes whose other words are this alike are one subject. */
const SURE_CONTEXT = 0.15;
const MAX_DOUBTS = 2;
/** A term that this many subjects have counts half. */
const COMMON_COUNT = 30;

/** What a topic may belong with: a page, or an earlier topic of its wave. */
export interface Match extends Comparison {
  other: KnownPage | Topic;
  verdict: Verdict;
  /** Whether code left the verdict to the engine. */
  doubtful: boolean;
}

export const isPage = (subject: KnownPage | Topic): subject is KnownPage => "id" in subject;

const conversationsOf = (subject: KnownPage | Topic): string[] =>
  isPage(subject) ? subject.conversationIds : subject.passages.map(({ conversationId }) => conversationId);

const isOpen = (subject: KnownPage | Topic): boolean => !isPage(subject) || hasRoom(subject);

function isSure(topic: Topic, other: KnownPage | Topic, { sameName, likeness, context }: Comparison): boolean {
  if (!sameName) return likeness >= SURE && context >= SURE_CONTEXT;
  const continues = conversationsOf(other).includes(topic.passages[0]?.conversationId ?? "");
  const isUndescribed = [topic, other].some(({ keywords, tags }) => keywords.length + tags.length === 0);
  return context >= SURE_CONTEXT || continues || isUndescribed;
}

/** The plan, which read the chat, has told its topics apart. A judge would know less, and cost a round of waiting. */
const arePlannedApart = (topic: Topic, other: KnownPage | Topic): boolean =>
  !isPage(other) && other.passages[0]?.conversationId === topic.passages[0]?.conversationId;

function matchesOf(topic: Indexed<Topic>, pages: SubjectIndex<KnownPage>, wave: SubjectIndex<Topic>): Match[] {
  const rarity = (term: string): number =>
    1 / (1 + Math.log2(1 + (pages.count(term) + wave.count(term)) / COMMON_COUNT));
  const near = pages.near(topic);
  const lists = [near, near.filter(({ subject }) => hasRoom(subject)), wave.near(topic)];
  const matches = [...new Set(lists.flatMap((list): Indexed<KnownPage | Topic>[] => list.slice(0, CANDIDATES)))]
    .map(({ subject: other, profile }): Match => {
      const comparison = compare(topic.profile, profile, rarity);
      const verdict = isSure(topic.subject, other, comparison) ? "same" : "related";
      return { ...comparison, other, verdict, doubtful: false };
    })
    .filter(({ sameName, likeness, shared }) => sameName || (likeness >= RELATED && shared >= MIN_SHARED))
    .sort((a, b) => Number(b.sameName) - Number(a.sameName) || b.likeness - a.likeness);

  // Only what ranks above the first sure home can change where the topic goes.
  const home = matches.findIndex(({ verdict, other }) => verdict === "same" && isOpen(other));
  const open = home < 0 ? matches : matches.slice(0, home);
  const doubts = open.filter(
    ({ verdict, sameName, likeness, other }) =>
      verdict !== "same" && (sameName || likeness >= DOUBTFUL) && !arePlannedApart(topic.subject, other),
  );
  for (const match of doubts.slice(0, MAX_DOUBTS)) match.doubtful = true;
  return matches;
}

const describe = ({ title, aliases, gist, tags, keywords }: Subject): Subject => ({
  title,
  aliases,
  gist,
  tags,
  keywords,
});

/** A judge that fails leaves every pair "related": a page too many is easier to mend than two subjects in one. */
async function judge(pairs: [Topic, KnownPage | Topic][], engine: Engine): Promise<Answer<Verdict[]>> {
  const unasked = { value: [], model: null, costUsd: 0 };
  if (pairs.length === 0) return unasked;
  try {
    return await engine.judge({
      pairs: pairs.map(([topic, other]) => [describe(topic), describe(other)]),
      conversationIds: [...new Set(pairs.flat().flatMap(conversationsOf))].sort(),
    });
  } catch (error) {
    if (error instanceof RunStopped) throw error;
    return unasked;
  }
}

/** Each topic's matches, best first, with the doubtful ones settled in one round. */
export async function matchTopics(
  topics: Topic[],
  pages: SubjectIndex<KnownPage>,
  engine: Engine,
): Promise<Answer<Map<Topic, Match[]>>> {
  const wave = new SubjectIndex<Topic>();
  const value = new Map<Topic, Match[]>();
  for (const [place, topic] of topics.entries()) {
    const entry = indexed(String(place), topic);
    value.set(topic, matchesOf(entry, pages, wave));
    wave.add(entry);
    await breathe();
  }
  const doubts = [...value].flatMap(([topic, matches]) =>
    matches.filter(({ doubtful }) => doubtful).map((match) => ({ topic, match })),
  );
  const answer = await judge(
    doubts.map(({ topic, match }) => [topic, match.other]),
    engine,
  );
  doubts.forEach(({ match }, place) => (match.verdict = answer.value[place] ?? "related"));
  return { ...answer, value };
}
