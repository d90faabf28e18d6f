import { terms } from "../../text/words";
import type { PlanRequest, Topic } from "../engine";

export function planTopics({ passages }: PlanRequest): Topic[] {
  const [first] = passages;
  if (!first) return [];
  const keywords = [...new Set(terms(first.user))].slice(0, 24);
  const gist = first.assistant.slice(0, 200).replace(/\s+/g, " ");
  return [{ title: first.conversationTitle, aliases: [], gist, tags: keywords.slice(0, 1), keywords, passages }];
}
