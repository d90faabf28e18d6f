import { oneLine } from "../text/phrase";
import type { Conversation, Exchange } from "./conversation";
import { hasText } from "./providers/markup";
import { isoTime, type Chat, type Message } from "./providers/provider";

const TITLE_CHARACTERS = 60;

/** What a listing shows of a conversation. */
export interface Summary extends Pick<Conversation, "id" | "title" | "created" | "updated" | "provider" | "project"> {
  messages: number;
  exchanges: number;
}

/** Each run of user messages with the assistant output that follows it. Blank messages do not count. */
function group(messages: Message[]): Message[][] {
  const groups: Message[][] = [];
  for (const message of messages) {
    if (typeof message.text === "string" && !hasText(message.text)) continue;
    const open = groups.at(-1);
    if (message.role === "user" && open?.at(-1)?.role !== "user") groups.push([message]);
    else open?.push(message);
  }
  return groups;
}

function toExchange(messages: Message[]): Exchange {
  const from = (role: Message["role"]): Message[] => messages.filter((message) => message.role === role);
  const textOf = (run: Message[]): string =>
    run.map(({ text }) => (typeof text === "string" ? text : text())).join("\n\n");
  const idsOf = (run: Message[]): string[] => run.flatMap(({ id }) => id || []);
  const [asked, answered, time] = [from("user"), from("assistant"), messages[0]?.time ?? null];
  return {
    user: textOf(asked),
    assistant: textOf(answered),
    time: typeof time === "number" ? isoTime(time) : time,
    userMessageIds: idsOf(asked),
    assistantMessageIds: idsOf(answered),
  };
}

export const firstQuestion = (messages: Message[]): string => toExchange(group(messages)[0] ?? []).user;

/** Null for a chat in which nothing was asked. */
export function summarise({ id, title, created, updated, provider, project, messages }: Chat): Summary | null {
  const groups = group(messages);
  if (groups.length === 0) return null;
  return {
    id,
    title: hasText(title) ? oneLine(title) : titleFrom(firstQuestion(messages)),
    created: created ?? updated ?? earliest(messages),
    updated,
    provider,
    project,
    messages: groups.reduce((count, { length }) => count + length, 0),
    exchanges: groups.length,
  };
}

export function toConversation({ messages, ...chat }: Chat, { title, created }: Summary): Conversation {
  const answers = messages.filter(({ role, text }) => role === "assistant" && text);
  const models = [...new Set(answers.map(({ model }) => model).filter(hasText))];
  return { ...chat, title, created, models, exchanges: group(messages).map(toExchange) };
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
