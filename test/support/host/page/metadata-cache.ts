import type * as api from "obsidian";
import { parseMetadata } from "../metadata";
import { type Boot, nameOf, parentOf } from "../protocol";
import { declared } from "./declared";
import { Events } from "./events";
import { getLinkpath } from "./functions";
import { later } from "./leaks";
import { TFile, type Vault } from "./vault";

type LinkMap = Record<string, Record<string, number>>;

/** Obsidian parses in a worker. Here a task parses for this long, and then leaves the page alone. */
const SLICE_MS = 2;
const PAUSE_MS = 10;

export class MetadataCache extends declared<api.MetadataCache>(Events) {
  readonly #vault: Vault;
  readonly #caches = new Map<api.TFile, api.CachedMetadata | string>();
  readonly #byName = new Map<string, api.TFile[]>();
  readonly #pending = new Map<api.TFile, string | undefined>();
  #links?: { resolved: LinkMap; unresolved: LinkMap };
  #working?: Promise<void>;
  #held = false;

  constructor(vault: Vault) {
    super();
    this.#vault = vault;
    for (const kind of ["resolved", "unresolved"] as const)
      Object.defineProperty(this, `${kind}Links`, { get: () => this.#linkMaps()[kind] });
    const reindex = (file: api.TAbstractFile, oldPath?: string, exists = true) => {
      if (!(file instanceof TFile)) return;
      if (oldPath) this.#named(oldPath).remove(file);
      if (exists) this.#named(file.path).push(file);
      this.#links = undefined;
    };
    vault.on("create", reindex);
    vault.on("rename", reindex);
    vault.on("delete", (file) => {
      reindex(file, file.path, false);
      if (!(file instanceof TFile)) return;
      this.#pending.delete(file);
      this.trigger("deleted", file, this.getFileCache(file));
      this.#caches.delete(file);
    });
  }

  /** Takes the metadata that the server kept, and from then on follows the vault. */
  restore(entries: Boot["entries"]) {
    for (const { path, metadata } of entries)
      if (metadata) this.#caches.set(this.#vault.getFileByPath(path)!, metadata);
    this.#vault.onContent = (file, text) => {
      if (file.extension !== "md") return;
      this.#pending.set(file, text);
      void this.settled();
    };
  }

  /** While held, no metadata arrives. */
  hold(held: boolean) {
    this.#held = held;
    return this.settled();
  }

  settled() {
    return (this.#working ??= this.#work());
  }

  getCache(path: string) {
    const file = this.#vault.getFileByPath(path);
    return file && this.getFileCache(file);
  }

  getFileCache(file: api.TFile) {
    const kept = this.#caches.get(file);
    if (typeof kept === "string") this.#caches.set(file, JSON.parse(kept));
    return (this.#caches.get(file) as api.CachedMetadata | undefined) ?? null;
  }

  getFirstLinkpathDest(linkpath: string, sourcePath: string) {
    if (!linkpath) return this.#vault.getFileByPath(sourcePath);
    const rank = ({ path }: api.TFile) => (parentOf(path) === parentOf(sourcePath) ? 0 : path.length);
    for (const wanted of [linkpath.toLowerCase(), `${linkpath.toLowerCase()}.md`]) {
      const matches = this.#named(wanted).filter(({ path }) => `/${path.toLowerCase()}`.endsWith(`/${wanted}`));
      const exact = matches.find(({ path }) => path.toLowerCase() === wanted);
      if (matches.length > 0) return exact ?? matches.sort((a, b) => rank(a) - rank(b))[0]!;
    }
    return null;
  }

  fileToLinktext(file: api.TFile, _sourcePath: string, omitMdExtension = true) {
    const text = this.#named(file.path).length > 1 ? file.path : file.name;
    return omitMdExtension ? text.replace(/\.md$/, "") : text;
  }

  #linkMaps() {
    if (this.#links) return this.#links;
    const maps = { resolved: {} as LinkMap, unresolved: {} as LinkMap };
    for (const file of this.#vault.getMarkdownFiles()) {
      const cache = this.getFileCache(file);
      if (!cache) continue;
      for (const map of Object.values(maps)) map[file.path] = {};
      for (const { link } of [...(cache.links ?? []), ...(cache.embeds ?? [])]) {
        const target = this.getFirstLinkpathDest(getLinkpath(link), file.path);
        const counts = maps[target ? "resolved" : "unresolved"][file.path]!;
        const key = target?.path ?? getLinkpath(link);
        counts[key] = (counts[key] ?? 0) + 1;
      }
    }
    return (this.#links = maps);
  }

  #named(path: string) {
    const name = nameOf(path).toLowerCase();
    if (!this.#byName.has(name)) this.#byName.set(name, []);
    return this.#byName.get(name)!;
  }

  async #work() {
    let changed = false;
    do {
      await new Promise((resolve) => later(resolve, PAUSE_MS));
      const deadline = performance.now() + SLICE_MS;
      for (const [file, known] of this.#pending) {
        if (this.#held || performance.now() > deadline) break;
        this.#pending.delete(file);
        const text = known ?? (await this.#vault.read(file).catch(() => null));
        if (text === null) continue;
        // Copied as a worker's result is. A string cut from the note would keep all of the note in memory.
        this.#caches.set(file, structuredClone(parseMetadata(text)));
        this.#links = undefined;
        this.trigger("changed", file, text, this.getFileCache(file));
        this.trigger("resolve", file);
        changed = true;
      }
    } while (this.#pending.size > 0 && !this.#held);
    this.#working = undefined;
    if (changed) this.trigger("resolved");
  }
}
