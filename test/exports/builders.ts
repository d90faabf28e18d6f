import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { readConversations, type ExportFile } from "../../src/exports/read";

export const jsonFile = (value: unknown, name = "conversations.json") => new File([JSON.stringify(value)], name);

export async function zipFile(name: string, files: File[], level = 6) {
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, level });
  for (const file of files) await writer.add(file.name, new BlobReader(file));
  return new File([await writer.close()], name);
}

/** A ChatGPT conversation without branches. Strings are texts, user and assistant in turn; objects add fields. */
export function chatgpt(id: string, messages: (string | object)[] = ["Why?", "Because."], fields = {}) {
  const nodes = messages.map((message, at) => ({
    parent: at > 0 ? `n${at - 1}` : null,
    message: {
      id: `n${at}`,
      author: { role: at % 2 ? "assistant" : "user" },
      ...(typeof message === "string" ? { content: { content_type: "text", parts: [message] } } : message),
    },
  }));
  const mapping = Object.fromEntries(nodes.map((node) => [node.message.id, node]));
  return { id, title: `Chat ${id}`, mapping, current_node: `n${messages.length - 1}`, ...fields };
}

/** The same for Claude.ai. */
export function claude(uuid: string, messages: (string | object)[], fields = {}) {
  const chat_messages = messages.map((message, at) => ({
    uuid: `m${at}`,
    sender: at % 2 ? "assistant" : "human",
    ...(typeof message === "string" ? { text: message } : message),
  }));
  return { uuid, name: `Chat ${uuid}`, chat_messages, ...fields };
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export async function readAll(...files: ExportFile[]) {
  const warnings: string[] = [];
  const conversations = await collect(readConversations(files, { onWarning: (message) => warnings.push(message) }));
  return { conversations, warnings, ids: conversations.map(({ id }) => id) };
}

export const readOne = async (entry: unknown) => (await readAll(jsonFile(entry))).conversations[0];

/** The file, with a count of the bytes that were read from it. */
export function metered(file: File) {
  const meter = {
    name: file.name,
    size: file.size,
    bytesRead: 0,
    slice(start: number, end: number) {
      meter.bytesRead += end - start;
      return file.slice(start, end);
    },
  };
  return meter;
}
