import * as z from "zod";
import { visibleBranch } from "./branch";
import { captioned, linkList, paragraphs, placeholder, webLink } from "./markup";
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

const blockSchema = z.object({
  type: optionalText,
  text: optionalText,
  name: optionalText,
  input: z.unknown().optional(),
  citations: optional(z.array(z.object({ url: optionalText, details: optional(z.object({ url: optionalText })) }))),
});
type Block = z.infer<typeof blockSchema>;

const artifactSchema = z.object({
  title: optionalText,
  path: optionalText,
  language: optionalText,
  content: optionalText,
  file_text: optionalText,
  new_str: optionalText,
});

const messageSchema = z.object({
  uuid: optionalText,
  parent_message_uuid: optionalText,
  sender: z.string(),
  created_at: timeSchema,
  text: optionalText,
  content: z.array(blockSchema).nullish(),
  attachments: z.array(z.object({ file_name: optionalText, extracted_content: optionalText })).nullish(),
  files: optional(z.array(z.object({ file_name: optionalText }))),
});
type RawMessage = z.infer<typeof messageSchema>;

const conversationSchema = z.compile(
  z.object({
    uuid: z.string().min(1),
    name: optionalText,
    model: optionalText,
    created_at: timeSchema,
    updated_at: timeSchema,
    current_leaf_message_uuid: optionalText,
    chat_messages: z.array(messageSchema),
  }),
);

const ARTIFACT_TOOLS = ["artifacts", "create_file", "str_replace"];
const PLUMBING = ["thinking", "redacted_thinking", "tool_result", "injected_prompt_block", "token_budget"];
const KNOWN_BLOCKS = new Set(["text", "voice_note", "tool_use", "image", ...PLUMBING]);

/** What the flattened text has where a tool was called. */
const UNSUPPORTED = /(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?/g;
/** The tags in answers from 2024, and the thinking inside them. */
const INLINE_TAGS =
  /<antThinking>[^]*?(?:<\/antThinking>|$)|<\/?antArtifact\b[^<>"]*(?:"[^"\n]{0,500}"[^<>"]*){0,100}>/g;

export const claude: Provider = {
  marker: "chat_messages",
  read(entry, onUnknown) {
    const chat = conversationSchema.parse(entry);
    const messages: Message[] = [];
    for (const message of shownMessages(chat.chat_messages, chat.current_leaf_message_uuid)) {
      const role = roleOf(message.sender, onUnknown);
      if (!role) continue;
      const text = visibleText(message, onUnknown);
      messages.push({ role, text, id: message.uuid, time: message.created_at, model: chat.model });
    }
    return {
      id: chat.uuid,
      title: chat.name,
      provider: "anthropic",
      url: `https://claude.ai/chat/${encodeURIComponent(chat.uuid)}`,
      project: null,
      created: isoTime(chat.created_at),
      updated: isoTime(chat.updated_at),
      messages,
    };
  },
};

function shownMessages(messages: RawMessage[], leaf: string | null | undefined): RawMessage[] {
  // Most chats have no branches.
  const followsOn = (message: RawMessage, position: number): boolean =>
    position === 0 || message.parent_message_uuid === messages[position - 1]?.uuid;
  if ((!leaf || leaf === messages.at(-1)?.uuid) && messages.every(followsOn)) return messages;

  const keyOf = (position: number): string => messages[position]?.uuid ?? `#${position}`;
  // A message from before there were parent links follows the one before it.
  const nodes = new Map(
    messages.map((message, position) => [
      keyOf(position),
      {
        message,
        parent: message.parent_message_uuid === undefined ? keyOf(position - 1) : message.parent_message_uuid,
      },
    ]),
  );
  if (!messages.some((message) => nodes.has(message.parent_message_uuid ?? ""))) return messages;
  const branch = visibleBranch(
    { ids: () => [...nodes.keys()], get: (id) => nodes.get(id), timeOf: (node) => node.message.created_at },
    leaf,
  );
  return branch.map((node) => node.message);
}

function visibleText(message: RawMessage, onUnknown: OnUnknown): Message["text"] {
  const { sender, text, content } = message;
  const blocks: Block[] = content?.length ? content : [{ type: "text", text: text?.replace(UNSUPPORTED, "") }];
  for (const { type } of blocks) if (!KNOWN_BLOCKS.has(type ?? "")) onUnknown(type ?? "untyped");
  const whole = (): string => paragraphs([...blocks.map((block) => blockText(block, sender)), filesText(message)]);
  return blocks.some(opensWithText) ? whole : whole();
}

/** Then something is left, whatever becomes of the inline tags. */
const opensWithText = ({ type, text }: Block): boolean => type === "text" && /^[^\s<]/.test(text ?? "");

function filesText({ attachments, files }: RawMessage): string {
  const attached = new Set(attachments?.map((attachment) => attachment.file_name));
  return paragraphs([
    ...(attachments ?? []).map(({ file_name, extracted_content }) =>
      extracted_content ? captioned("Attachment", file_name, extracted_content) : placeholder("File", file_name),
    ),
    ...(files ?? []).filter((file) => !attached.has(file.file_name)).map((file) => placeholder("File", file.file_name)),
  ]);
}

function blockText(block: Block, sender: string): string {
  const { type } = block;
  if (type === "text" || type === "voice_note") {
    const whole = block.text ?? "";
    const text = sender === "assistant" && whole.includes("<ant") ? whole.replace(INLINE_TAGS, "") : whole;
    if (!block.citations?.length) return text;
    const links = linkList(block.citations.map((citation) => webLink(citation.details?.url ?? citation.url)));
    return paragraphs([text, links && `Sources: ${links}`]);
  }
  if (type === "tool_use") return ARTIFACT_TOOLS.includes(block.name ?? "") ? artifactText(block.input) : "";
  return type === "image" ? placeholder("Image") : "";
}

function artifactText(input: unknown): string {
  const { title, path, language, content, file_text, new_str } = artifactSchema.safeParse(input).data ?? {};
  const whole = content || file_text;
  const extension = /\.(?!md$|txt$)(\w+)$/.exec(path ?? "")?.[1];
  const body = whole || new_str;
  if (typeof body !== "string") return "";
  return captioned(whole ? "Artifact" : "Artifact edit", title ?? path, body, language ?? extension);
}
