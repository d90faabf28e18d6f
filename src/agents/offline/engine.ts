import pLimit from "p-limit";
import { breathe } from "../../breathe";
import { terms } from "../../text/words";
import type { Answer, Engine, Subject, Verdict } from "../engine";
import { compare, MAX_KEYWORDS, profileOf } from "../historian/likeness";
import { draftPage } from "./draft";
import { extractDeltas } from "./extract";
import { planTopics } from "./plan";
import { isGeneral, specificity } from "./vocabulary";

/** Subjects this alike share a page. */
const SAME = 0.24;
/** What they must share besides the words of their names. */
const MIN_CONTEXT = 0.05;

/** Whether a subject has a telling word of another's title. */
function mentions({ title, keywords }: Subject, other: Subject): boolean {
  const known = terms([title, ...keywords].join(" "));
  return terms(other.title).some((term) => specificity(term) === 1 && !isGeneral(term) && known.includes(term));
}

function verdictOn(a: Subject, b: Subject): Verdict {
  const { sameName, likeness, context } = compare(profileOf(a), profileOf(b), specificity);
  if (!sameName) {
    // Two short notes on coffee share most of their few words, though one is on cold brew and one on the French press.
    const isAbout = mentions(a, b) || mentions(b, a) || [a, b].every(({ keywords }) => keywords.length >= MAX_KEYWORDS);
    return likeness >= SAME && context > MIN_CONTEXT && isAbout ? "same" : "related";
  }
  // A page without keywords has only its name to go by, and one word can name many things.
  const isBare = a.keywords.length === 0 || b.keywords.length === 0;
  const sharesField = a.tags.some((tag) => b.tags.includes(tag) && !a.title.toLowerCase().includes(tag));
  const isSame = context > MIN_CONTEXT || sharesField || (isBare && /\s/.test(a.title) && /\s/.test(b.title));
  return isSame ? "same" : "different";
}

async function judgePairs(pairs: [Subject, Subject][]): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  for (const [a, b] of pairs) {
    verdicts.push(verdictOn(a, b));
    await breathe();
  }
  return verdicts;
}

/** Jobs take turns: hundreds that were started at once would each run a stretch before the interface had its own. */
const oneAtATime = pLimit(1);

const inTurn = <T>(job: () => T | Promise<T>): Promise<Answer<T>> =>
  oneAtATime(async () => {
    await breathe();
    return { value: await job(), model: null, costUsd: 0 };
  });

/** The engine without a model: deterministic, and it sends nothing. */
export const offlineEngine: Engine = {
  name: "offline",
  plan: (request) => inTurn(() => planTopics(request)),
  extract: (request) => inTurn(() => extractDeltas(request)),
  judge: ({ pairs }) => inTurn(() => judgePairs(pairs)),
  draft: (request) => inTurn(() => draftPage(request)),
};
