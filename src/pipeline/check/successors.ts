import { breathe } from "../../breathe";
import { foldName } from "../../text/file-name";
import { nameKey } from "../../wiki/links";
import type { Link, Survey } from "./survey";

const only = (paths: Iterable<string> = []): string | undefined => {
  const [first, second] = paths;
  return second ? undefined : first;
};

/** What a title shares with the file name that was made from it. */
const looseKey = (name: string): string =>
  foldName(
    name
      .normalize("NFKC")
      .replaceAll("♯", "#")
      .replace(/[^\p{L}\p{N}\p{So}#+]/gu, ""),
  );

/** Finds what a dead link meant, after its note was renamed or moved outside Obsidian. */
export class Successors {
  private byTitle: Promise<Map<string, Set<string>>> | undefined;

  constructor(private readonly survey: Survey) {}

  /** Undefined unless exactly one note fits. */
  async of({ target, anchor }: Link): Promise<string | undefined> {
    if (anchor) return this.survey.sourceWith(anchor);
    const byTitle = await (this.byTitle ??= this.pagesByTitle());
    const name = nameKey(target);
    return only(this.survey.wiki.catalog.named(target)) ?? only(byTitle.get(looseKey(name)));
  }

  /** A renamed page still has its old title in its properties, which the catalog counts among its aliases. */
  private async pagesByTitle(): Promise<Map<string, Set<string>>> {
    const byTitle = new Map<string, Set<string>>();
    for (const { path, title, aliases } of this.survey.wiki.catalog.pages()) {
      for (const key of [title, ...aliases].map(looseKey))
        byTitle.set(key, (byTitle.get(key) ?? new Set<string>()).add(path));
      await breathe();
    }
    return byTitle;
  }
}
