// What the page and the server that holds its folder say to each other.
import type { PluginManifest, Stat } from "obsidian";

/** A visible file or folder as it now is. A null `stat` means that it is gone. */
export interface Change {
  path: string;
  stat: Stat | null;
}

export interface Boot {
  vaultName: string;
  configDir: string;
  plugin: { manifest: PluginManifest; main: string; styles: string };
  /** Parents come first. `metadata` stays JSON until it is asked for. */
  entries: (Change & { metadata?: string })[];
}

export interface Call {
  id: number;
  op: string;
  args: unknown[];
}

/** Without an id, it brings changes that another program made. */
export interface Reply {
  id?: number;
  value?: unknown;
  error?: { message: string; code?: string };
  changes?: Change[];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const NEWLINE = 10;

/** A frame is one line of JSON, then raw bytes. */
export function pack(head: Call | Reply, body: Uint8Array = new Uint8Array()) {
  const line = encoder.encode(`${JSON.stringify(head)}\n`);
  const frame = new Uint8Array(line.length + body.length);
  frame.set(line);
  frame.set(body, line.length);
  return frame;
}

export function unpack<Head>(frame: Uint8Array) {
  const end = frame.indexOf(NEWLINE);
  return { head: JSON.parse(decoder.decode(frame.subarray(0, end))) as Head, body: frame.subarray(end + 1) };
}

export function normalizePath(path: string) {
  const slashed = path.replace(/[\\/]+/g, "/").replace(/^\/|\/$/g, "");
  return slashed.replace(/[\u00a0\u202f]/g, " ").normalize("NFC") || "/";
}

export const isHidden = (path: string) => /(^|\/)\./.test(path);
export const nameOf = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const parentOf = (path: string) => (path.includes("/") ? path.slice(0, path.lastIndexOf("/")) : "/");
export const childOf = (folder: string, name: string) => (folder === "/" ? name : `${folder}/${name}`);
