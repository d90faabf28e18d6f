import { addTo } from "../add-to";
import { foldName, noteName } from "../text/file-name";
import { stemOf } from "../text/paths";
import type { Entry, PageEntry, SourceEntry } from "./catalog-entry";
import { nameKey } from "./links";

const RESERVED = ["index", "skipped"];

/** Of twins, the one in the wiki's folder comes first, and then the shorter path: a sync or a copy lengthens a name. */
function originalsFirst(root: string): (a: Entry, b: Entry) => number {
  const inside = `${root}/`;
  const isOutside = ({ path }: Entry): number => Number(!path.startsWith(inside));
  return (a, b) => isOutside(a) - isOutside(b) || a.path.length - b.path.length || (a.path < b.path ? -1 : 1);
}

interface Lookups {
  entries: Entry[];
  byId: Map<string, Entry[]>;
  byConversation: Map<string, SourceEntry[]>;
  feeders: Map<string, string[]>;
}

function lookupsOf(notes: Map<string, Entry | null>, root: string): Lookups {
  const entries = [...notes.values()].filter((entry) => entry !== null).sort(originalsFirst(root));
  const lookups: Lookups = { entries, byId: new Map(), byConversation: new Map(), feeders: new Map() };
  for (const entry of entries) {
    addTo(lookups.byId, entry.id, entry);
    if (!("records" in entry)) continue;
    for (const { conversationId, pageIds } of entry.records) {
      addTo(lookups.byConversation, conversationId, entry);
      for (const pageId of pageIds) addTo(lookups.feeders, pageId, conversationId);
    }
  }
  return lookups;
}

/** The vault at one moment: which notes are the wiki's, and where each is. Several may share an id after a sync. */
export class Catalog {
  private knownLookups: Lookups | undefined;
  private knownNames: Map<string, string[]> | undefined;

  constructor(
    private readonly notes: Map<string, Entry | null>,
    private readonly root: string,
  ) {}

  /** Made when first needed. The ledger, for one, asks only by path. */
  private get lookups(): Lookups {
    return (this.knownLookups ??= lookupsOf(this.notes, this.root));
  }

  get entries(): Entry[] {
    return this.lookups.entries;
  }

  get paths(): string[] {
    return [...this.notes.keys()];
  }

  /** Undefined when there is no such note, and null for a note of the user's own. */
  at(path: string): Entry | null | undefined {
    return this.notes.get(path);
  }

  withId(id: string): Entry[] {
    return this.lookups.byId.get(id) ?? [];
  }

  page(id: string): PageEntry | undefined {
    return this.withId(id).find((entry) => entry.kind === "page");
  }

  /** One for each id. */
  pages(): PageEntry[] {
    return this.entries.filter((entry): entry is PageEntry => entry === this.page(entry.id));
  }

  /** Pages that link to or cite one of these notes, twins included. */
  pagesLinkingTo(paths: string[]): PageEntry[] {
    const names = new Set(paths.map(nameKey));
    return this.entries.filter(
      (entry): entry is PageEntry => entry.kind === "page" && entry.links.some((name) => names.has(name)),
    );
  }

  /** What each record says of its runs and pages. */
  summaries(): SourceEntry["records"] {
    return this.entries.flatMap((entry) => ("records" in entry ? entry.records : []));
  }

  /** The conversations that still have something from a run. */
  conversationsIn(run: string): Set<string> {
    return new Set(this.summaries().flatMap(({ runs, conversationId }) => (run in runs ? conversationId : [])));
  }

  /** The notes that hold a conversation's record. */
  recordHolders(conversationId: string): SourceEntry[] {
    return this.lookups.byConversation.get(conversationId) ?? [];
  }

  /** The conversations whose records name a page. */
  conversationsOf(pageId: string): string[] {
    return [...new Set(this.lookups.feeders.get(pageId))];
  }

  /** The paths of all notes, the user's too, that a link with this target could mean. */
  named(target: string): string[] {
    if (!this.knownNames) {
      this.knownNames = new Map();
      for (const path of this.notes.keys()) addTo(this.knownNames, nameKey(path), path);
    }
    return this.knownNames.get(nameKey(target)) ?? [];
  }

  /** The note that a link leads to. */
  resolve(target: string): string | undefined {
    const wanted = `/${foldName(target.replace(/\.md$/, ""))}.md`.replace(/^(\/\.\.?)+/, "");
    return this.named(target).find((path) => `/${foldName(path)}`.endsWith(wanted));
  }

  /** The shortest link target that leads to a note. */
  targetOf(path: string): string {
    return this.named(path).some((other) => other !== path) ? path.replace(/\.md$/, "") : stemOf(path);
  }

  /**
   * A path for a new note. Its name is free in the whole vault in any letter case, so it overwrites nothing
   * and shadows none of the user's notes. It is added to `claimed`, the names given out but not yet written.
   */
  claimPath(claimed: Set<string>, folder: string, title: string, hint?: string): string {
    const name = noteName(title);
    const isFree = (candidate: string): boolean =>
      this.named(candidate).length === 0 && !claimed.has(nameKey(candidate)) && !RESERVED.includes(nameKey(candidate));
    let free = [name, ...(hint ? [`${name} (${noteName(hint)})`] : [])].find(isFree);
    for (let number = 2; !free; number++) free = [`${name} (${number})`].find(isFree);
    claimed.add(nameKey(free));
    return `${folder}/${free}.md`;
  }

  /** The path for a note with a reserved name, unless the user has a note there. */
  reservedPath(folder: string, name: "Index" | "Skipped"): string {
    const path = `${folder}/${name}.md`;
    const isTaken = this.named(name).some((other) => foldName(other) === foldName(path));
    return isTaken ? this.claimPath(new Set(), folder, name) : path;
  }
}
