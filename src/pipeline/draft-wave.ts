import type { DraftedPage } from "../agents/editor/editor";
import { proposalsOf } from "../agents/editor/proposals";
import type { Engine } from "../agents/engine";
import type { Jobs } from "./jobs";
import type { Chat } from "./queue";
import { passagesOf } from "./slices";
import type { Slice, Wave } from "./wave";

/**
 * Drafts all of a wave's pages at once. Gives the slices that can be recorded, each with its share of the cost:
 * those before the first of their conversation whose draft failed.
 */
export async function draftWave(
  engine: Engine,
  jobs: Jobs,
  wave: Wave,
  chats: Map<string, Chat>,
): Promise<{ slices: Slice[]; drafts: DraftedPage[] }> {
  const slices = wave.slices.map((slice) => {
    const chat = chats.get(slice.conversationId);
    return { slice: structuredClone(slice), passages: chat ? passagesOf(chat, slice) : [], isDrafted: true };
  });

  jobs.begin("drafting", wave.pages.length);
  const drafts = await jobs.all(
    wave.pages.map(async ({ passages: places, blocks, ...page }): Promise<DraftedPage[]> => {
      const sources = places.flatMap(([slice]) => slices[slice] ?? []);
      const passages = places.flatMap(([slice, place]) => slices[slice]?.passages[place] ?? []);
      const request = { subject: page.subject, blocks, passages };
      const answer = await jobs.attempt(
        passages.map(({ conversationId }) => conversationId),
        () => engine.draft(request),
      );
      for (const source of sources) source.isDrafted &&= answer !== undefined;
      if (!answer) return [];
      const proposals = await proposalsOf(answer.value, request);
      for (const { slice } of sources) {
        slice.costUsd += answer.costUsd / sources.length;
        if (answer.model) slice.models.push(answer.model);
      }
      return [{ ...page, anchors: passages.map(({ anchor }) => anchor), proposals }];
    }),
  );

  const broken = new Set<string>();
  const recordable = slices.filter(({ slice: { conversationId }, isDrafted }) => {
    if (!isDrafted) broken.add(conversationId);
    return !broken.has(conversationId);
  });
  return { slices: recordable.map(({ slice }) => slice), drafts: drafts.flat() };
}
