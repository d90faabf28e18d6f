import { isMap, isNode, isScalar, Lexer, parseDocument, stringify, type Document, type Node, type YAMLMap } from "yaml";

export type Properties = Record<string, unknown>;

const FRONTMATTER = /^(\uFEFF?---[ \t]*\r?\n)((?:[^]*?\n)??)(---[ \t]*(?:\r?\n|$))/;

/** `head` is the frontmatter with its fences, or empty. Joined, the two are the note. */
export function splitNote(text: string): { head: string; body: string } {
  const head = FRONTMATTER.exec(text)?.[0] ?? "";
  return { head, body: text.slice(head.length) };
}

export const lineBreakOf = (text: string): string => (/^[^\n]*\r\n/.test(text) ? "\r\n" : "\n");

export const lineBreaksIn = (text: string): number => text.split("\n").length - 1;

const yamlOf = (text: string): string => FRONTMATTER.exec(text)?.[2] ?? "";

/** Undefined when there are no keys. Null when the YAML is broken, or is not keys that can be changed one by one. */
function mapOf({ contents, errors }: Document): YAMLMap | null | undefined {
  if (errors.length > 0) return null;
  if (contents === null) return undefined;
  return isMap(contents) && !contents.flow ? contents : null;
}

/** Null when the frontmatter must be left alone. */
export function readProperties(text: string): Properties | null {
  const document = parseDocument(yamlOf(text));
  try {
    return mapOf(document) === null ? null : ((document.toJS() ?? {}) as Properties);
  } catch {
    return null;
  }
}

export function hasComments(text: string): boolean {
  return commentsIn(yamlOf(text)).length > 0;
}

const commentsIn = (yaml: string): string[] => [...new Lexer().lex(yaml)].filter((token) => token.startsWith("#"));

const isProperties = (value: unknown): value is Properties =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A value on one line. It is written as a list's item because what is safe there is safe anywhere. */
function inline(value: unknown): string {
  const needsEscapes = /<%|\\[nr]/.test(JSON.stringify(value));
  return stringify([value], {
    collectionStyle: "flow",
    flowCollectionPadding: false,
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    defaultStringType: needsEscapes ? "QUOTE_DOUBLE" : "PLAIN",
  })
    .trim()
    .slice(1, -1)
    .replaceAll("<%", "\\u003c%"); // Templater reads frontmatter too.
}

function linesFor(properties: Properties, indent: string): string {
  return Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) =>
      isProperties(value)
        ? `${indent}${key}:\n${linesFor(value, `${indent}  `)}`
        : `${indent}${key}: ${inline(value)}\n`,
    )
    .join("");
}

interface Splice {
  start: number;
  end: number;
  text: string;
}

function splicesFor(yaml: string, map: YAMLMap, changes: Properties): Splice[] {
  const startOf = (node: Node): number => node.range?.[0] ?? 0;
  const endOf = (node: Node): number => yaml.slice(0, node.range?.[1]).trimEnd().length;
  const lineStart = (offset: number): number => yaml.slice(0, offset).lastIndexOf("\n") + 1;
  const indent = " ".repeat(startOf(map) - lineStart(startOf(map)));
  const splices: Splice[] = [];
  const added: Properties = {};

  for (const [name, value] of Object.entries(changes)) {
    const { key, value: old } = map.items.find((pair) => isScalar(pair.key) && pair.key.value === name) ?? {};
    if (!isScalar(key) || !isNode(old)) added[name] = value;
    else if (isProperties(value) && isMap(old) && !old.flow) splices.push(...splicesFor(yaml, old, value));
    else if (JSON.stringify(old.toJSON()) !== JSON.stringify(value)) {
      const start = lineStart(startOf(key));
      const end = yaml.indexOf("\n", endOf(old)) + 1;
      const comments = commentsIn(yaml.slice(start, end)).map((comment) => `${indent}${comment}\n`);
      splices.push({ start, end, text: comments.join("") + linesFor({ [name]: value }, indent) });
    }
  }
  const last = yaml.indexOf("\n", endOf(map)) + 1;
  return [...splices, { start: last, end: last, text: linesFor(added, indent) }];
}

/**
 * Sets keys by splicing, so that every other key and all comments stay as they were typed.
 * `undefined` removes a key. A note whose YAML is broken is left as it is.
 */
export function withProperties(text: string, changes: Properties): string {
  const [head = "", open = "---\n", original = "", close = "---\n"] = FRONTMATTER.exec(text) ?? [];
  const map = original ? mapOf(parseDocument(original)) : undefined;
  if (map === null) return text;
  const splices = map
    ? splicesFor(original, map, changes)
    : [{ start: original.length, end: original.length, text: linesFor(changes, "") }];
  const yaml = splices
    .sort((a, b) => a.start - b.start)
    .reduceRight(
      (rest, splice) =>
        rest.slice(0, splice.start) + splice.text.replaceAll("\n", lineBreakOf(open)) + rest.slice(splice.end),
      original,
    );
  return open + yaml + close + text.slice(head.length);
}
