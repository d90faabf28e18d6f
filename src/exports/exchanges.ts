import type { Conversation, Exchange } from "./conversation";
import { hasText, oneLine } from "./providers/markup";
import { isoTime, type Chat, type Message } from "./providers/provider";

const TITLE_CHARACTERS = 60;

/** The messages that count: those with text, from the first question on. */
export function keptMessages(messages: Message[]): Message[] {
  const first = messages.findIndex(({ role, text }) => role === "user" && hasText(text));
  return first < 0 ? [] : messages.slice(first).filter(({ text }) => hasText(text));
}

/** Pairs each run of user messages with the assistant output that follows it. */
export function pairUp(messages: Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const { role, text, id, time = null } of keptMessages(messages)) {
    let exchange = exchanges.at(-1);
    if (!exchange || (role === "user" && exchange.assistant)) {
      const asked = typeof time === "number" ? isoTime(time) : time;
      exchange = { user: "", assistant: "", time: asked, userMessageIds: [], assistantMessageIds: [] };
      exchanges.push(exchange);
    }
    exchange[role] += exchange[role] ? `\n\n${text}` : text;
    if (id) (role === "user" ? exchange.userMessageIds : exchange.assistantMessageIds).push(id);
  }
  return exchanges;
}

/** Null for a chat in which nothing was asked. */
export function toConversation({ messages, title, created, ...chat }: Chat): Conversation | null {
  const exchanges = pairUp(messages);
  const [first] = exchanges;
  if (!first) return null;
  const answers = messages.filter(({ role, text }) => role === "assistant" && text);
  return {
    ...chat,
    title: hasText(title) ? oneLine(title) : titleFrom(first.user),
    created: created ?? chat.updated ?? earliest(messages),
    models: [...new Set(answers.map(({ model }) => model).filter(hasText))],
    exchanges,
  };
}

function earliest(messages: Message[]): string | null {
  const times = messages.map(({ time }) => isoTime(time)).filter(hasText);
  return times.sort()[0] ?? null;
}

function titleFrom(question: string): string {
  const characters = [...oneLine(question.trimStart().slice(0, TITLE_CHARACTERS * 10))];
  const title = characters.slice(0, TITLE_CHARACTERS).join("");
  return characters.length > TITLE_CHARACTERS ? `${title.trimEnd()}…` : title;
}
