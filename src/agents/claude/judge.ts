import * as z from "zod";
import type { ModelClient } from "../../model/client";
import type { Answer, JudgeRequest, Subject, Verdict } from "../engine";
import { asMessages, MATERIAL_RULE, oneOf } from "./material";
import { inParts } from "./parts";

export const JUDGE_PROMPT = `You keep a personal wiki at one page a topic. You get numbered pairs of subjects, each with a title, aliases, a gist and keywords. Give a verdict on every pair.

${MATERIAL_RULE}

- same: a reader would expect one page for both. Wording, word order, plurals, abbreviations and language do not matter: "Sauerteig füttern" and "Feeding a sourdough starter" are the same. So are two subjects that reach opposite conclusions on one question.
- related: each deserves its own page, and a reader of one would want a link to the other. That includes a broad subject and one of its parts, and two different problems with one tool.
- different: they share only words or a broad field. Judge by meaning, not by name: Java the island and Java the language are different.

A wrong merge is harder to undo than a missed one. When unsure between same and related, say related.`;

/** Keeps each reply short, so that an archive's pairs take no longer than a wave's. */
const PAIRS_PER_CALL = 50;
const SHOWN_KEYWORDS = 8;

const replySchema = z.object({
  verdicts: z.array(z.object({ n: z.number(), verdict: oneOf("same", "related", "different") })),
});

const brief = ({ title, aliases, gist, keywords }: Subject): object => ({
  title,
  aliases,
  gist,
  keywords: keywords.slice(0, SHOWN_KEYWORDS),
});

function judgeSome(client: ModelClient, { pairs, conversationIds }: JudgeRequest): Promise<Answer<Verdict[]>> {
  return inParts<[Subject, Subject], Verdict>(pairs, async ({ inputs, room }) => {
    const material = { pairs: inputs.map(([a, b], position) => ({ n: position + 1, a: brief(a), b: brief(b) })) };
    const result = await client.ask(
      {
        agent: "judge",
        model: "small",
        system: JUDGE_PROMPT,
        messages: asMessages(material),
        maxTokens: 4000 * room,
        conversationIds,
      },
      replySchema,
    );
    const verdicts = new Map(result.value?.verdicts.map(({ n, verdict }) => [n - 1, verdict]));
    // A pair that was passed over stays two linked pages, which loses nothing.
    return { ...result, value: result.value && inputs.map((_pair, position) => verdicts.get(position) ?? "related") };
  });
}

export async function judge(client: ModelClient, request: JudgeRequest): Promise<Answer<Verdict[]>> {
  const answers = await Promise.all(
    Array.from({ length: Math.ceil(request.pairs.length / PAIRS_PER_CALL) }, (_, call) =>
      judgeSome(client, { ...request, pairs: request.pairs.slice(call * PAIRS_PER_CALL, (call + 1) * PAIRS_PER_CALL) }),
    ),
  );
  return {
    value: answers.flatMap((answer) => answer.value),
    model: answers[0]?.model ?? null,
    costUsd: answers.reduce((sum, answer) => sum + answer.costUsd, 0),
  };
}
