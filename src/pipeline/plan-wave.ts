import { cleanSubject } from "../agents/editor/subject";
import { viewOf } from "../agents/editor/view";
import { SLICE_TOKENS, type Engine, type Passage, type Topic } from "../agents/engine";
import type { Assignment } from "../agents/historian/assignment";
import type { Historian } from "../agents/historian/historian";
import { breathe } from "../breathe";
import { replay } from "../ledger/reconcile";
import { tokensOf } from "../model/tokens";
import { shortId } from "../text/hash";
import { Changeset } from "../wiki/changeset";
import { deltasOf, digestOf, type SourceRecord } from "../wiki/source-record";
import type { Wiki } from "../wiki/wiki";
import type { Jobs } from "./jobs";
import { packed } from "../packed";
import type { Chat, Entry } from "./queue";
import { passagesOf, type Range } from "./slices";
import type { PlannedPage, Slice, Wave } from "./wave";

/** How many of a conversation's latest pages a plan is told of. */
const DIGEST_PAGES = 40;

/** A conversation's part in a wave. */
export interface Member {
  entry: Entry;
  chat: Chat;
  record: SourceRecord | null;
  restarts: boolean;
  /** When it is processed again: the exchanges that are not drafted, because the user has worked on their blocks. */
  curated: Set<string>;
  ranges: Range[];
}

interface Planned {
  slice: Slice;
  passages: Passage[];
  topics: Topic[];
}

/** Plans a conversation's slices in order, each seeing what the earlier ones found. A failure ends it there. */
async function planMember(
  engine: Engine,
  jobs: Jobs,
  { entry, chat, record, restarts, curated, ranges }: Member,
): Promise<Planned[]> {
  const earlier = restarts ? null : record;
  const digest = earlier ? digestOf(earlier) : [...entry.digest];
  const deltas = earlier ? deltasOf(earlier) : [];
  const planned: Planned[] = [];
  await jobs.attempt([chat.id], async () => {
    for (const { from, until } of ranges) {
      const slice: Slice = {
        conversationId: chat.id,
        from,
        until,
        restarts: restarts && from === 0,
        deltas: [],
        costUsd: 0,
        models: [],
      };
      const passages = passagesOf(chat, slice);
      const topics: Topic[] = [];
      for (const part of packed(passages, (passage) => tokensOf([passage]), SLICE_TOKENS)) {
        const latest = [...new Map(digest.map((page) => [page.title, page])).values()].slice(-DIGEST_PAGES);
        const items = replay([...deltas, ...slice.deltas]).items.map(({ id, kind, summary, status }) => ({
          id,
          kind,
          summary,
          status,
        }));
        const [plan, extraction] = await jobs.all([
          engine.plan({ passages: part, digest: latest }),
          engine.extract({ passages: part, items }),
        ]);
        topics.push(
          ...plan.value.map((topic) => ({
            ...cleanSubject(topic),
            passages: topic.passages.filter(({ anchor }) => !curated.has(anchor)),
          })),
        );
        digest.push(...plan.value.map(({ title, gist }) => ({ title, gist })));
        slice.deltas.push(...extraction.value);
        slice.costUsd += plan.costUsd + extraction.costUsd;
        slice.models.push(...[plan.model, extraction.model].filter((model) => model !== null));
      }
      deltas.push(...slice.deltas);
      planned.push({ slice, passages, topics: topics.filter((topic) => topic.passages.length > 0) });
    }
  });
  return planned;
}

/** The first two steps of a wave: Synthesis finds each slice's topics, and the Historian gives each topic its page. */
export async function planWave(
  wiki: Wiki,
  engine: Engine,
  historian: Historian,
  jobs: Jobs,
  members: Member[],
): Promise<Wave> {
  jobs.begin("planning", members.length);
  const [byMember] = await jobs.all([
    jobs.all(members.map((member) => planMember(engine, jobs, member))),
    historian.sync(wiki.catalog.pages()),
  ]);
  const planned = byMember.flat();
  const planning = jobs.seconds;

  jobs.begin("resolving", 0);
  const resolution = await historian.resolve(
    planned.flatMap(({ topics }) => topics),
    engine,
  );
  for (const { slice } of planned) slice.costUsd += resolution.costUsd / planned.length;
  const replaced = members
    .filter(({ restarts }) => restarts)
    .flatMap(({ chat, curated }) => chat.anchors.filter((anchor) => !curated.has(anchor)));
  const pages = await pagesFor(wiki, resolution.value, planned, new Set(replaced));
  return { slices: planned.map(({ slice }) => slice), pages, seconds: { planning, resolving: jobs.seconds } };
}

async function pagesFor(
  wiki: Wiki,
  assignments: Assignment[],
  planned: Planned[],
  replaced: Set<string>,
): Promise<PlannedPage[]> {
  const places = new Map(
    planned.flatMap(({ passages }, slice) =>
      passages.map((passage, place) => [passage, [slice, place] as [number, number]]),
    ),
  );
  const taken = new Set(assignments.map(({ pageId }) => pageId));
  // A new page's id follows from its first exchange, so two devices that import the same chat agree on it.
  const ids = assignments.map(({ pageId, subject, topics }, position) => {
    const id = pageId ?? shortId(topics[0]?.passages[0]?.anchor ?? "", subject.title);
    const free = pageId === null && taken.has(id) ? shortId(id, position) : id;
    taken.add(free);
    return free;
  });

  // The user may have moved pages while the plans were being made.
  const paths = ids.flatMap((id) => wiki.catalog.page(id)?.path ?? []);
  if ((await Promise.all(paths.map((path) => wiki.store.stat(path)))).includes(null)) await wiki.refresh();

  const reading = new Changeset(wiki);
  await reading.open(ids);
  const pages: PlannedPage[] = [];
  for (const [position, { subject, topics, related, confidence, rationale, signals }] of assignments.entries()) {
    const pageId = ids[position] ?? "";
    const passages = [...new Set(topics.flatMap((topic) => topic.passages))];
    pages.push({
      pageId,
      subject: cleanSubject({ ...subject, title: wiki.catalog.page(pageId)?.title ?? subject.title }),
      gists: Object.fromEntries(
        topics.toReversed().map(({ passages: [first], gist }) => [first?.conversationId ?? "", gist]),
      ),
      related: related.map((other) => ("pageId" in other ? other.pageId : (ids[other.assignment] ?? ""))),
      confidence,
      rationale,
      signals,
      passages: passages
        .map((passage) => places.get(passage))
        .filter((place) => place !== undefined)
        .sort((a, b) => a[0] - b[0] || a[1] - b[1]),
      blocks: await viewOf(reading, pageId, replaced),
    });
    await breathe();
  }
  return pages;
}
