import type * as api from "obsidian";
import { getFrontMatterInfo, parseMetadata, parseYaml } from "../metadata";
import type { App } from "./app";
import { declared } from "./declared";
import { getLinkpath, stringifyYaml } from "./functions";
import { type TFile, Vault } from "./vault";

const referencesOf = (cache: api.CachedMetadata | null) => [...(cache?.links ?? []), ...(cache?.embeds ?? [])];

export class FileManager extends declared<api.FileManager>() {
  readonly #app: App;

  constructor(app: App) {
    super();
    this.#app = app;
  }

  /** Rewrites each wikilink that the rename would break, as with "Automatically update internal links". */
  async renameFile(renamed: api.TAbstractFile, path: string) {
    const { vault, metadataCache } = this.#app;
    await metadataCache.settled();
    const moved = new Set<api.TAbstractFile>();
    Vault.recurseChildren(renamed, (file) => moved.add(file));
    const targetOf = (link: string, note: TFile) => metadataCache.getFirstLinkpathDest(getLinkpath(link), note.path);
    const linksBefore = vault.getMarkdownFiles().map((note) => {
      const links = referencesOf(metadataCache.getFileCache(note)).map(
        ({ link }) => [link, targetOf(link, note)] as const,
      );
      return { note, links: links.filter(([, target]) => target && moved.has(target)) };
    });

    await vault.rename(renamed, path);
    for (const { note, links } of linksBefore) {
      const broken = new Map(links.filter(([link, target]) => targetOf(link, note) !== target));
      if (broken.size === 0) continue;
      await vault.process(note, (text) => {
        const references = referencesOf(parseMetadata(text));
        references.sort((a, b) => b.position.start.offset - a.position.start.offset);
        for (const { link, original, position } of references) {
          const target = broken.get(link);
          if (!target) continue;
          const rewritten = original.replace(getLinkpath(link), () => metadataCache.fileToLinktext(target, note.path));
          text = text.slice(0, position.start.offset) + rewritten + text.slice(position.end.offset);
        }
        return text;
      });
    }
  }

  async trashFile(file: api.TAbstractFile) {
    await this.#app.vault.trash(file);
    return true;
  }

  generateMarkdownLink(file: api.TFile, sourcePath: string, subpath = "", alias = "") {
    return `[[${this.#app.metadataCache.fileToLinktext(file, sourcePath)}${subpath}${alias && `|${alias}`}]]`;
  }

  /** Lossy, as the real one is: comments, quoting and flow lists do not survive. */
  async processFrontMatter(file: api.TFile, change: (frontmatter: unknown) => void) {
    await this.#app.vault.process(file, (text) => {
      const { frontmatter, contentStart } = getFrontMatterInfo(text);
      const properties = parseYaml(frontmatter) ?? {};
      change(properties);
      return `---\n${stringifyYaml(properties)}---\n${text.slice(contentStart)}`;
    });
  }
}
