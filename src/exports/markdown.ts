import type { Conversation } from "./conversation";
import { paragraphs } from "./providers/markup";

/** A conversation as people read it. Exchanges are numbered from 1. */
export function conversationMarkdown({ title, created, models, url, exchanges }: Conversation): string {
  const facts = [created?.slice(0, 10), models.join(", "), url].filter(Boolean).join(" · ");
  const turns = exchanges.flatMap(({ user, assistant }, index) => [
    `## Exchange ${index + 1}`,
    "### User",
    user,
    assistant && "### Assistant",
    assistant,
  ]);
  return paragraphs([`# ${title}`, facts, ...turns]);
}
