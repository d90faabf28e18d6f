import type { Passage } from "../../../src/agents/engine";

/** A conversation's passages, from pairs of a message and its answer. Anchors are the id and the place. */
export const chat = (id: string, exchanges: string[][], conversationTitle = "New chat"): Passage[] =>
  exchanges.map(([user, assistant], index) => ({
    conversationId: id,
    conversationTitle,
    index,
    anchor: `${id}${index}`,
    time: null,
    user,
    assistant,
  }));
