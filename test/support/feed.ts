import { writeIndex } from "../../src/pipeline/journal";
import { toChat } from "../../src/pipeline/queue";
import { recordWave } from "../../src/pipeline/record-wave";
import { withSession } from "../../src/pipeline/session";
import type { Delta } from "../../src/ledger/delta";
import { shortId } from "../../src/text/hash";
import type { Wiki } from "../../src/wiki/wiki";

export interface FedChat {
  id: string;
  title: string;
  provider?: string;
  time?: string;
  /** Each exchange puts its answer, or else its `statement`, on a page. */
  exchanges: { question: string; answer: string; page: string; statement?: string; related?: string }[];
  deltas?: Delta[];
}

const signals = { normalized_title_match: true, tag_overlap_count: 1, tag_overlap_tags: ["home"] };

/** Records one wave as an import does, with the drafts given outright, so that no engine decides what pages say. */
export async function feed(wiki: Wiki, run: string, fed: FedChat[]) {
  const drafts = new Map<string, Parameters<typeof recordWave>[3][number]>();
  const slices = fed.map(({ id, title, provider = "openai", time = "2026-03-14T09:00:00.000Z", exchanges, deltas }) => {
    const chat = toChat({
      ...{ id, title, provider, url: `https://chatgpt.com/c/${id}`, created: time, updated: time },
      ...{ models: [], project: null },
      exchanges: exchanges.map(({ question, answer }, index) => ({
        ...{ user: question, assistant: answer, time },
        ...{ userMessageIds: [`${id}-u${index}`], assistantMessageIds: [`${id}-a${index}`] },
      })),
    });
    for (const [index, { page, answer, statement = answer, related }] of exchanges.entries()) {
      const gist = `What is known of ${page}.`;
      const draft = drafts.get(page) ?? {
        ...{ pageId: shortId(page), subject: { title: page, aliases: [], gist, tags: ["home"], keywords: [] } },
        ...{ confidence: "medium", rationale: `It belongs on ${page}.`, signals },
        ...{ gists: {}, anchors: [], related: [], proposals: [] },
      };
      drafts.set(page, draft);
      draft.gists[id] = gist;
      draft.anchors.push(chat.anchors[index]);
      if (related) draft.related.push(shortId(related));
      draft.proposals.push({ op: "add", text: statement, anchors: [chat.anchors[index]], section: "" });
    }
    const extent = { conversationId: id, from: 0, until: exchanges.length, restarts: false };
    const slice = { ...extent, deltas: deltas ?? [], costUsd: 0.25, models: ["claude-sonnet-5-6"] };
    return {
      chat,
      slice,
      entry: { cursorName: `conversations__${id}.checkpoint.json`, adopted: 0, lastCheckpoint: 0 },
    };
  });
  await withSession(wiki, {}, async (session) => {
    const facts = { run, options: { engine: "claude", exportPath: "conversations.json" } } as const;
    await recordWave(session, facts, slices, [...drafts.values()], { planning: 0, resolving: 0, drafting: 0 });
    await writeIndex(session);
  });
  await wiki.refresh();
}
