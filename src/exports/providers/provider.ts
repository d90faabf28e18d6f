import * as z from "zod";
import type { Conversation } from "../conversation";

/** One message that the user saw. A blank one is ignored. */
export interface Message {
  role: "user" | "assistant";
  /** A text that is costly to make and sure not to be blank may be a function, which a listing never calls. */
  text: string | (() => string);
  id?: string | null;
  time?: Time;
  model?: string | null;
}

/** A conversation as its provider has it, before the messages are paired into exchanges. */
export interface Chat extends Pick<Conversation, "id" | "provider" | "url" | "project" | "created" | "updated"> {
  title?: string | null;
  messages: Message[];
}

/** Told of each piece of content that is left out because its type is not known. */
export type OnUnknown = (type: string) => void;

export interface Provider {
  /** The field that only this provider's conversations have. */
  marker: string;
  /** Throws when the conversation is malformed. */
  read(entry: unknown, onUnknown: OnUnknown): Chat;
}

const ROLES = new Map<string, Message["role"]>([
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
]);
const UNSEEN_ROLES = ["system", "developer", "tool", "function"];

/** Undefined for a message that is neither side's. */
export function roleOf(spelled: string, onUnknown: OnUnknown): Message["role"] | undefined {
  const name = spelled.trim().toLowerCase();
  const role = ROLES.get(name);
  if (!role && !UNSEEN_ROLES.includes(name)) onUnknown(`role: ${spelled}`);
  return role;
}

/** A field that nothing depends on: when it is missing or odd, it is null. */
export const optional = <T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<z.ZodNullable<T>>> =>
  schema.nullish().catch(null);

export const optionalText = optional(z.string());

export const timeSchema = optional(z.union([z.number(), z.string()]));
export type Time = z.infer<typeof timeSchema>;

/** In milliseconds, from Unix seconds or milliseconds or from ISO 8601. Zero when there is none. */
export function instant(time: Time): number {
  const number = Number(time ?? 0);
  return new Date(Number.isNaN(number) ? String(time) : number > 1e11 ? number : number * 1000).getTime() || 0;
}

export function isoTime(time: Time): string | null {
  const milliseconds = instant(time);
  return milliseconds === 0 ? null : new Date(milliseconds).toISOString();
}
