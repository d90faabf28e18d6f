import { replaceGenerated } from "../../wiki/generated-lines";
import { linksIn } from "../../wiki/links";
import { readEach } from "../../wiki/read-each";
import type { Wiki } from "../../wiki/wiki";

export type Link = ReturnType<typeof linksIn>[number];

const BLOCK_ID = /\^([\w-]+)[ \t\r]*$/gm;
const MARKDOWN_LINK = /\[[^[\]\n]*\]\(<?([^[\]<>:#\n]{1,500}?\.md)[#>) ]/g;

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** Links to notes, in both of the forms that Obsidian writes. */
export function noteLinksIn(text: string): Link[] {
  const markdown = [...text.matchAll(MARKDOWN_LINK)].map(([, url = ""]) => ({ target: decoded(url), anchor: null }));
  return [...linksIn(text), ...markdown];
}

/** The links and anchors of every note in the vault. It goes by patterns alone, so what stands in code counts too. */
export class Survey {
  private readonly links = new Map<string, Link[]>();
  private readonly anchors = new Map<string, Set<string>>();
  private readonly linkers = new Map<string, Set<string>>();
  private readonly sources = new Map<string, string>();
  private readonly resolved = new Map<string, string | undefined>();

  private constructor(readonly wiki: Wiki) {}

  /** `inspect` sees each note on the way, which spares reading it again. */
  static async of(wiki: Wiki, inspect?: (path: string, text: string) => Promise<void>): Promise<Survey> {
    const survey = new Survey(wiki);
    await readEach(wiki.store, wiki.catalog.paths, (path, text) => {
      survey.add(path, text);
      return inspect?.(path, text);
    });
    return survey;
  }

  /** Of an index, only those that the user added. */
  linksOf(path: string): Link[] {
    return this.links.get(path) ?? [];
  }

  /** The other notes that link to this one. */
  linkersOf(path: string): string[] {
    return [...(this.linkers.get(path) ?? [])];
  }

  anchorsOf(path: string): Set<string> {
    return this.anchors.get(path) ?? new Set();
  }

  /** The source note that has this exchange. */
  sourceWith(anchor: string): string | undefined {
    return this.sources.get(anchor);
  }

  /** The note that a link in the note at `path` leads to. */
  resolve(target: string, path: string): string | undefined {
    if (!target.trim()) return path;
    if (!this.resolved.has(target)) this.resolved.set(target, this.wiki.catalog.resolve(target.trim()));
    return this.resolved.get(target);
  }

  /** True when the note is there, and the block too if the link names one. */
  isAlive({ target, anchor }: Link, path: string): boolean {
    const note = this.resolve(target, path);
    if (!note || !anchor) return note !== undefined;
    const hasAnchor = (candidate: string): boolean => this.anchorsOf(candidate).has(anchor);
    return hasAnchor(note) || this.wiki.catalog.named(target).some(hasAnchor);
  }

  private add(path: string, text: string): void {
    const kind = this.wiki.catalog.at(path)?.kind;
    const links = noteLinksIn(kind === "index" ? replaceGenerated(text, []) : text);
    this.links.set(path, links);
    for (const { target } of links) {
      const note = this.resolve(target, path);
      if (note && note !== path) this.linkers.set(note, (this.linkers.get(note) ?? new Set<string>()).add(path));
    }
    const anchors = new Set([...text.matchAll(BLOCK_ID)].map(([, anchor = ""]) => anchor));
    if (anchors.size > 0) this.anchors.set(path, anchors);
    if (kind === "source") for (const anchor of anchors) this.sources.set(anchor, path);
  }
}
