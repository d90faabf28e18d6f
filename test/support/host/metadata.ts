import { CORE_SCHEMA, load } from "js-yaml";
import MarkdownIt from "markdown-it";
import type { CachedMetadata, FrontMatterCache, FrontMatterInfo, Loc } from "obsidian";

export const BLOCK_ID = /(?:^|\s)\^([a-z\d-]+)\s*$/i;
export const TAG = /#[\p{L}\d_/-]*[\p{L}_/-][\p{L}\d_/-]*/u;

const SECTION_TYPES: Record<string, string> = {
  bullet_list: "list",
  ordered_list: "list",
  fence: "code",
  code_block: "code",
  html_block: "html",
  hr: "thematicBreak",
};
// Escapes and code spans are matched only to be passed over.
const INLINE = new RegExp(
  String.raw`\\.|(${"`+"}).+?\1|(!?)\[\[([^[\]\n]+)\]\]|\[\^([^\]\s]+)\](:?)|(?<!\S)(${TAG.source})`,
  "gu",
);
const blockParser = new MarkdownIt({ html: true }).disable(["inline", "reference", "lheading"]);

export const parseYaml = (yaml: string) => load(yaml, { schema: CORE_SCHEMA });

export function getFrontMatterInfo(text: string): FrontMatterInfo {
  const match = /^(---\r?\n)((?:[^]*?\n)??)---(?:\r?\n|$)/.exec(text);
  const [whole = "", fence = "", frontmatter = ""] = match ?? [];
  const from = fence.length;
  return { exists: !!match, frontmatter, from, to: from + frontmatter.length, contentStart: whole.length };
}

/** Undefined when there is none, or when it is not valid YAML. */
export function frontmatterOf(text: string) {
  try {
    const value = parseYaml(getFrontMatterInfo(text).frontmatter);
    return value && typeof value === "object" ? (value as FrontMatterCache) : undefined;
  } catch {
    return undefined;
  }
}

/** The text with its frontmatter's lines emptied, so that line numbers stay true. */
export function bodyOf(text: string) {
  const { contentStart } = getFrontMatterInfo(text);
  return text.slice(0, contentStart).replace(/[^\n]/g, "") + text.slice(contentStart);
}

export function parseWikilink(inner: string) {
  const [link = "", alias] = inner.split(/\\?\|(.*)/);
  return { link: link.trim(), displayText: alias ?? link.split("#").filter(Boolean).join(" > ") };
}

export function parseMetadata(text: string): CachedMetadata {
  const lines = text.split("\n");
  let offset = 0;
  const starts = lines.map((line) => (offset += line.length + 1) - line.length - 1);
  const at = (line: number, col: number): Loc => ({ line, col, offset: starts[line]! + col });
  const span = (first: number, last: number) => ({ start: at(first, 0), end: at(last, lines[last]!.length) });
  const cache: CachedMetadata = {};

  const scanLine = (line: number) => {
    for (const match of lines[line]!.matchAll(INLINE)) {
      const [original, , embed, inner, id, defines, tag] = match;
      const position = { start: at(line, match.index), end: at(line, match.index + original.length) };
      if (inner) (cache[embed ? "embeds" : "links"] ??= []).push({ ...parseWikilink(inner), original, position });
      else if (id) (cache[defines ? "footnotes" : "footnoteRefs"] ??= []).push({ id, position });
      else if (tag) (cache.tags ??= []).push({ tag, position });
    }
  };

  const info = getFrontMatterInfo(text);
  if (info.exists) {
    cache.frontmatter = frontmatterOf(text);
    cache.frontmatterPosition = span(0, info.frontmatter.split("\n").length);
    cache.sections = [{ type: "yaml", position: cache.frontmatterPosition }];
  }
  for (const token of blockParser.parse(bodyOf(text).replace(/\r/g, ""), {})) {
    if (!token.map) continue;
    const first = token.map[0];
    let last = Math.min(token.map[1], lines.length) - 1;
    while (last > first && !lines[last]!.trim()) last--;
    const name = token.type.replace("_open", "");
    const position = span(first, last);
    if (["paragraph", "heading", "tr"].includes(name)) for (let line = first; line <= last; line++) scanLine(line);
    const id = name === "paragraph" ? BLOCK_ID.exec(lines[last]!)?.[1] : undefined;
    if (id) (cache.blocks ??= {})[id.toLowerCase()] = { id, position };
    if (token.level > 0) continue;
    if (name === "heading") {
      const heading = lines[first]!.replace(/^\s*#+/, "").trim();
      (cache.headings ??= []).push({ heading, level: token.markup.length, position });
    }
    let type = SECTION_TYPES[name] ?? name;
    if (/^>\s*\[!/.test(lines[first]!)) type = "callout";
    if (/^\[\^\S+\]:/.test(lines[first]!)) type = "footnoteDefinition";
    (cache.sections ??= []).push({ type, id, position });
  }
  return cache;
}
