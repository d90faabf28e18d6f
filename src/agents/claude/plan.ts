import * as z from "zod";
import type { ModelClient } from "../../model/client";
import type { Answer, Passage, PlanRequest, Topic } from "../engine";
import { asMessages, conversationsOf, MATERIAL_RULE, named, shown } from "./material";
import { inParts } from "./parts";

export const PLAN_PROMPT = `You plan pages for a personal wiki that is built from its owner's chats with an AI assistant. You get numbered passages of one chat, and a digest of the pages that earlier parts of the chat have fed. Sort the passages into topics. Each topic becomes one page.

${MATERIAL_RULE}

A good topic is one specific subject or problem that the owner would look up a year from now: "Python packaging with uv", not "Python" and not "Question about an error". Prefer few, substantial topics. Follow-up questions, failed attempts, corrections and "that worked" belong with the subject they are about, however short they are and however far apart. Start another topic only when the subject really changes. Put a passage in two topics only if it says much about both.

Skip passages with nothing to look up later: greetings, small talk, tests of the assistant, and one-off jobs such as rewording an e-mail, translating a message or telling a joke. A chat may have no topic at all. Every passage number must appear in a topic or in "skipped".

For each topic give:
- title: a short noun phrase in plain text, in the language that the user writes in (text they only quote does not count). If the subject is in the digest, repeat that title exactly. If the name has other meanings, say which: "Java (island)".
- aliases: up to three other names for exactly this subject, never broader ones. If the title is not English, the first is its English translation.
- gist: one short sentence in the title's language that says what was learned, as it stood after any correction.
- tags: one to three broad fields, in English and lower case, such as "cooking" or "python".
- keywords: four to eight terms that set this subject apart from its neighbours, best first. If the chat is not in English, add the English terms.
- passages: their numbers.`;

const GIST_CHARS = 500;
const MOST_KEYWORDS = 24;

const replySchema = z.object({
  topics: z.array(
    z.object({
      title: z.string().trim().min(1),
      aliases: z.array(z.string()),
      gist: z.string().trim().min(1),
      tags: z.array(z.string()),
      keywords: z.array(z.string()),
      passages: z.array(z.number()),
    }),
  ),
  skipped: z.array(z.number()),
});
type Plan = z.infer<typeof replySchema>;

const accountsFor = ({ topics, skipped }: Plan, passages: Passage[]): boolean =>
  topics.some((topic) => named(topic.passages, passages).length > 0) ||
  (topics.length === 0 && named(skipped, passages).length === passages.length);

/** A passage that the plan forgot joins the topic before it, which it most likely continues. */
function toTopics(plan: Plan, passages: Passage[]): Topic[] {
  const topics = plan.topics
    .map((topic) => ({
      ...topic,
      gist: topic.gist.slice(0, GIST_CHARS).replace(/\p{Surrogate}/gu, ""),
      keywords: topic.keywords.slice(0, MOST_KEYWORDS),
      passages: named(topic.passages, passages),
    }))
    .filter((topic) => topic.passages.length > 0);
  const owners = new Map(topics.flatMap((topic) => topic.passages.map((passage) => [passage, topic] as const)));
  const skipped = new Set(named(plan.skipped, passages));
  let current = topics[0];
  for (const passage of passages) {
    current = owners.get(passage) ?? current;
    if (!owners.has(passage) && !skipped.has(passage)) current?.passages.push(passage);
  }
  return topics;
}

/** One topic a title, with its passages in the chat's order. */
function joined(topics: Topic[], passages: Passage[]): Topic[] {
  const byTitle = new Map<string, Topic>();
  for (const topic of topics) {
    const first = byTitle.get(topic.title) ?? topic;
    const members = new Set([...first.passages, ...topic.passages]);
    byTitle.set(topic.title, { ...first, passages: passages.filter((passage) => members.has(passage)) });
  }
  return [...byTitle.values()];
}

export async function plan(client: ModelClient, { passages, digest }: PlanRequest): Promise<Answer<Topic[]>> {
  const answer = await inParts<Passage, Topic>(passages, async ({ inputs, earlier, room }) => {
    const gists = new Map([...digest, ...earlier].map(({ title, gist }) => [title, gist]));
    const material = {
      chat: inputs[0]?.conversationTitle,
      digest: [...gists].map(([title, gist]) => ({ title, gist })),
      passages: inputs.map(shown),
    };
    const result = await client.ask(
      {
        agent: "plan",
        model: "small",
        system: PLAN_PROMPT,
        messages: asMessages(material),
        maxTokens: 6000 * room,
        conversationIds: conversationsOf(inputs),
      },
      replySchema.refine((reply) => accountsFor(reply, inputs), "The plan neither assigns nor skips the passages."),
    );
    return { ...result, value: result.value && toTopics(result.value, inputs) };
  });
  return { ...answer, value: joined(answer.value, passages) };
}
