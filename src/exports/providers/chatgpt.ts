import * as z from "zod";
import { parseJson } from "../../text/json";
import { visibleBranch } from "./branch";
import { opensWithText, resolveMarkers } from "./chatgpt-citations";
import { captioned, fenced, paragraphs, placeholder } from "./markup";
import {
  isoTime,
  optional,
  optionalText,
  roleOf,
  timeSchema,
  type Message,
  type OnUnknown,
  type Provider,
} from "./provider";

const partSchema = z.union([z.string(), z.null(), z.object({ content_type: optionalText, text: optionalText })]);
type Part = z.infer<typeof partSchema>;

const messageSchema = z.compile(
  z.object({
    id: optionalText,
    author: z.object({ role: z.string() }),
    recipient: optionalText,
    create_time: timeSchema,
    content: z
      .object({
        content_type: optionalText,
        parts: z.array(partSchema).nullish(),
        text: optionalText,
        language: optionalText,
      })
      .nullish(),
    metadata: optional(
      z.object({
        is_visually_hidden_from_conversation: optional(z.boolean()),
        is_user_system_message: optional(z.boolean()),
        model_slug: optionalText,
        attachments: optional(z.array(z.object({ name: optionalText, mime_type: optionalText }))),
        content_references: z.unknown().optional(),
        citations: z.unknown().optional(),
      }),
    ),
  }),
);
type RawMessage = z.infer<typeof messageSchema>;

const conversationSchema = z.compile(
  z.object({
    id: optionalText,
    conversation_id: optionalText,
    title: optionalText,
    create_time: timeSchema,
    update_time: timeSchema,
    current_node: optionalText,
    default_model_slug: optionalText,
    gizmo_id: optionalText,
    // An object or a `Map`. Only the nodes that are visited are checked: copying a record with ids for keys is slow.
    mapping: z.custom<object>((value) => typeof value === "object" && value !== null),
  }),
);

const nodeSchema = z.compile(z.object({ parent: optionalText, message: z.unknown().optional() }).optional());

const stampSchema = z.object({ create_time: timeSchema });

const canvasSchema = z.compile(
  z.union([
    z.object({ name: optionalText, type: optionalText, content: z.string() }),
    z.object({ updates: z.array(z.object({ replacement: z.string() })) }),
  ]),
);

const CANVAS_CALLS = ["canmore.create_textdoc", "canmore.update_textdoc"];

/** Tool results, fetched pages, reasoning, instructions, memory and media pointers. */
const PLUMBING = new Set([
  ...["execution_output", "system_error", "tether_quote", "tether_browsing_display", "sonic_webpage"],
  ...["thoughts", "reasoning_recap", "user_editable_context", "model_editable_context"],
  ...["audio_asset_pointer", "real_time_user_audio_video_asset_pointer"],
]);

export const chatgpt: Provider = {
  marker: "mapping",
  read(entry, onUnknown) {
    const chat = conversationSchema.parse(entry);
    const id = chat.id || chat.conversation_id;
    if (!id) throw new Error("it has no id");
    const nodes =
      chat.mapping instanceof Map ? (chat.mapping as Map<string, unknown>) : new Map(Object.entries(chat.mapping));
    const branch = visibleBranch(
      {
        ids: () => [...nodes.keys()],
        get: (key) => nodeSchema.parse(nodes.get(key) ?? undefined),
        timeOf: (node) => stampSchema.safeParse(node.message).data?.create_time,
      },
      chat.current_node,
    );
    const messages: Message[] = [];
    for (const node of branch) {
      if (!node.message) continue;
      const message = messageSchema.parse(node.message);
      // An image that a tool made is part of the answer.
      const role = message.author.role === "tool" ? "assistant" : roleOf(message.author.role, onUnknown);
      if (!role) continue;
      messages.push({
        role,
        text: visibleText(message, onUnknown),
        id: message.id,
        time: message.create_time,
        model: message.metadata?.model_slug ?? chat.default_model_slug,
      });
    }
    return {
      id,
      title: chat.title,
      provider: "openai",
      url: `https://chatgpt.com/c/${encodeURIComponent(id)}`,
      project: chat.gizmo_id ?? null,
      created: isoTime(chat.create_time),
      updated: isoTime(chat.update_time),
      messages,
    };
  },
};

function visibleText({ author, recipient, content, metadata }: RawMessage, onUnknown: OnUnknown): Message["text"] {
  if (metadata?.is_visually_hidden_from_conversation || metadata?.is_user_system_message) return "";
  const parts = content?.parts ?? [content?.text ?? ""];
  if (author.role === "tool") return paragraphs(textsOf(parts.filter(isImage), onUnknown));
  if (recipient && recipient !== "all") {
    if (!CANVAS_CALLS.includes(recipient)) return "";
    return resolveMarkers(canvasText(textsOf(parts, onUnknown).join("")), metadata);
  }
  const type = content?.content_type ?? "text";
  if (type !== "text" && type !== "multimodal_text" && type !== "code") return leaveOut(type, onUnknown);
  const written = paragraphs(textsOf(parts, onUnknown));
  if (type === "code") return written && fenced(written, content?.language ?? "");
  const whole = (): string => paragraphs([resolveMarkers(written, metadata), ...attached(metadata, parts)]);
  return opensWithText(written) ? whole : whole();
}

function attached(metadata: RawMessage["metadata"], parts: Part[]): string[] {
  const texts: string[] = [];
  let showsImages: boolean | undefined;
  for (const { name, mime_type } of metadata?.attachments ?? []) {
    // An uploaded image is both a part and an attachment.
    if (!mime_type?.startsWith("image/") || !(showsImages ??= parts.some(isImage)))
      texts.push(placeholder("File", name));
  }
  return texts;
}

const isImage = (part: Part): boolean => typeof part === "object" && part?.content_type === "image_asset_pointer";

function textsOf(parts: Part[], onUnknown: OnUnknown): string[] {
  const texts: string[] = [];
  for (const part of parts) {
    if (part === null || typeof part === "string") texts.push(part ?? "");
    else if (isImage(part)) texts.push(placeholder("Image"));
    else if (part.content_type === "audio_transcription") texts.push(part.text ?? "");
    else texts.push(leaveOut(part.content_type ?? "untyped", onUnknown));
  }
  return texts;
}

function leaveOut(type: string, onUnknown: OnUnknown): string {
  if (!PLUMBING.has(type)) onUnknown(type);
  return "";
}

function canvasText(json: string): string {
  const call = parseJson(canvasSchema, json);
  // A call that was stopped half-way is no JSON, but still holds what was written.
  if (!call) return json;
  if ("updates" in call)
    return paragraphs(call.updates.map((edit) => captioned("Canvas edit", null, edit.replacement)));
  return captioned("Canvas", call.name, call.content, /^code\/(.*)/.exec(call.type ?? "")?.[1]);
}
