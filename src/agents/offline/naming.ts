import { cosine, heaviest, sumWeights, type Weights } from "../../text/weights";
import { sentences, terms } from "../../text/words";
import type { PlanRequest, Subject } from "../engine";
import { MAX_KEYWORDS } from "../historian/likeness";
import { LEANS_BACK } from "./cues";
import { keyPhrase, phrasesIn } from "./phrases";
import { asOpening, bareLine, type Reading } from "./reading";
import { fieldsOf, isGeneral, isLanguage, specificity } from "./vocabulary";

const MAX_TITLE_CHARS = 70;
/** Applied once to a term that the person used, and again if it was in their first message. */
const ASKED_BOOST = 1.4;
const MAX_GIST_CHARS = 240;
/** A gist comes from the first few paragraphs, where a subject is introduced. */
const GIST_PARAGRAPHS = 4;
/** A topic this like a page that its conversation has fed continues that page. */
const CONTINUES_PAGE = 0.2;

const topicalTerms = (text: string): string[] => terms(text).filter((term) => !isGeneral(term) && /\p{L}/u.test(term));

const likenessTo = (weights: Weights, text: string): number =>
  cosine(new Map(topicalTerms(text).map((term) => [term, 1])), weights);

/** Whether at least half of the exchanges have a word of a name. */
function runsThrough(name: string, readings: Reading[]): boolean {
  const named = terms(name);
  return readings.filter(({ weights }) => named.some((term) => weights.has(term))).length * 2 >= readings.length;
}

/** The key phrase, and the programming language if one was asked about: "Records (Java)". */
function ownTitle(phrases: ReturnType<typeof phrasesIn>, weights: Weights): string {
  const name = asOpening(keyPhrase(phrases, weights)?.text ?? "");
  const [term = "", language] = [...phrases].find(([key, { asked }]) => asked && isLanguage(key)) ?? [];
  return language && !terms(name).includes(term) ? `${name} (${asOpening(language.text)})` : name;
}

/** A conversation's title without an afterthought. Null when it is no name for anything. */
export function tidyTitle(conversationTitle: string): string | null {
  const whole = bareLine(conversationTitle.normalize().slice(0, 500)).replace(
    /(?:: [^:]*\?|[?？؟].*|\.| (?:help|question|inquiry|explained))$/iu,
    "",
  );
  const title = whole.length > MAX_TITLE_CHARS ? whole.replace(/[,;:] .*/, "") : whole;
  if (title.length > MAX_TITLE_CHARS || !/^\.?[\p{L}\p{N}][^<>]*$/u.test(title) || /^[a-z]+$/.test(title)) return null;
  return /^(?:new |untitled ?)?(?:chat|conversation)?[\s\d]*$/i.test(title) ? null : asOpening(title);
}

/** The conversation's title, if it names this topic, or if the topic's own phrase would name only a detail of the chat. */
function titleHint(
  conversationTitle: string,
  weights: Weights,
  isOnlyTopic: boolean,
  isDetail: boolean,
): string | null {
  const title = tidyTitle(conversationTitle) ?? "";
  const named = topicalTerms(title);
  const leading = heaviest(weights).slice(0, MAX_KEYWORDS);
  // "Python help" names a field and no topic.
  const found = terms(title).filter((term) => weights.has(term));
  const fits = isOnlyTopic
    ? (isDetail && named.length > 0) || found.length > 1 || found.some((term) => specificity(term) === 1)
    : named.length > 0 && named.every((term) => leading.includes(term));
  return fits ? title : null;
}

function continuedTitle(digest: PlanRequest["digest"], weights: Weights): string | undefined {
  const likeness = digest.map(({ title, gist }) => (likenessTo(weights, title) + likenessTo(weights, gist)) / 2);
  return digest[likeness.lastIndexOf(Math.max(CONTINUES_PAGE, ...likeness))]?.title;
}

/** The early sentence that says most about the subject and stands alone. */
function gistOf(readings: Reading[], weights: Weights): string | undefined {
  const scored = readings
    .flatMap(({ blocks }) => blocks.filter(({ type }) => type === "Paragraph"))
    .slice(0, GIST_PARAGRAPHS)
    .flatMap(({ markdown }) => sentences(markdown).slice(0, 3).map(bareLine))
    .filter(
      (sentence) => sentence.length <= MAX_GIST_CHARS && /^[^\\]*[.。]$/.test(sentence) && !LEANS_BACK.test(sentence),
    )
    .map((sentence, place): [string, number] => [sentence, likenessTo(weights, sentence) / (1 + place / 2)]);
  return heaviest(new Map(scored))[0];
}

/** What a person asks about is the subject, above all in their first question. The answers bring the details. */
function subjectWeights(readings: Reading[]): Weights {
  const weights = sumWeights(readings.map((reading) => reading.weights));
  const askedIn = (some: Reading[]): string[] => [...new Set(some.flatMap(({ asked }) => [...asked]))];
  for (const term of [...askedIn(readings.slice(0, 1)), ...askedIn(readings)]) {
    weights.set(term, (weights.get(term) ?? 0) * ASKED_BOOST);
  }
  for (const [term, weight] of weights) weights.set(term, weight * specificity(term));
  return weights;
}

/** Names and describes the subject of some exchanges. */
export function subjectOf(readings: Reading[], digest: PlanRequest["digest"], isOnlyTopic: boolean): Subject {
  const weights = subjectWeights(readings);
  const phrases = phrasesIn(readings);
  const keywords = heaviest(weights)
    .flatMap((term) => phrases.get(term)?.text ?? [])
    .slice(0, MAX_KEYWORDS);
  const conversationTitle = readings[0]?.passage.conversationTitle ?? "";
  const own = ownTitle(phrases, weights);
  const title =
    continuedTitle(digest, weights) ??
    titleHint(conversationTitle, weights, isOnlyTopic && digest.length === 0, !runsThrough(own, readings)) ??
    (own || conversationTitle);
  const fields = fieldsOf(keywords).slice(0, 2);
  return {
    title,
    aliases: [],
    gist: gistOf(readings, weights) ?? `${asOpening(keywords.slice(0, 5).join(", ") || title)}.`,
    tags: fields.length > 0 ? fields : keywords.slice(0, 1).map((word) => word.toLowerCase()),
    keywords,
  };
}
