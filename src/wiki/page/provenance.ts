import * as z from "zod";
import { FLAT_PREFIX } from "../../exports/conversation";
import { readRecords, recordPath } from "../../history/checkpoint-record";
import { textList, WIKI_TAG } from "../catalog-entry";
import { hasComments, type Properties } from "../frontmatter";
import { nameKey } from "../links";
import { isReview } from "../origin";
import type { Wiki } from "../wiki";
import type { OpenPage } from "./open-page";
import type { Held } from "./ownership";

const provenanceSchema = z.object({
  latest_checkpoint: z.string().optional().catch(undefined),
  conversations: textList,
  latest_action: z.string().optional().catch(undefined),
  latest_confidence: z.string().optional().catch(undefined),
  total_edits: z.number().catch(0),
  exchange_count: z.number().catch(0),
});

const inheritedSchema = z.object({
  updated: z.string().optional().catch(undefined),
  source: z.string().optional().catch(undefined),
  provenance: provenanceSchema.optional().catch(undefined),
});

/** A new page's properties, in the order in which they are written. */
export function initialProperties(id: string, title: string, keywords: string[], time: string): Properties {
  const identity = { keywords, engine: undefined, insightmesh_id: id, provenance: undefined };
  return {
    title,
    aliases: undefined,
    gist: undefined,
    tags: [WIKI_TAG],
    created: time,
    updated: time,
    source: undefined,
    ...identity,
  };
}

/** What a contribution must remember of a page that the Python program made. */
export function inheritedBy(page: OpenPage, earlier: Held[]): Properties | undefined {
  if (earlier[0]) return earlier[0].contribution.inherited;
  return page.properties?.insightmesh_id === undefined ? inheritedSchema.parse(page.properties) : undefined;
}

/** The Python program's own count can shrink, so its records are counted instead. */
async function inheritedExchangeCount(wiki: Wiki, page: OpenPage, conversations: string[]): Promise<number> {
  const exchanges = new Set<string>();
  for (const id of [...conversations, FLAT_PREFIX]) {
    for (const { editor, details } of await readRecords(wiki.store, wiki.historyFolder, id)) {
      for (const { file, action, exchange_indices } of details ? [] : editor.decisions) {
        if (action === "skipped" || nameKey(file) !== nameKey(page.path)) continue;
        for (const index of exchange_indices) exchanges.add(`${id} ${index}`);
      }
    }
  }
  return exchanges.size;
}

const exchangeCount = (held: Held[]): number =>
  new Set(held.flatMap(({ contribution }) => contribution.blocks.flatMap(({ anchors }) => anchors))).size;

/**
 * The properties of a page whose contributions have changed from `before` to `now`. Only the difference is applied,
 * so what the user or the Python program put into a list or a count stays.
 */
export async function restamped(wiki: Wiki, page: OpenPage, before: Held[], now: Held[]): Promise<Properties> {
  const properties = page.properties ?? {};
  const shifted = (current: unknown, valuesOf: (held: Held) => string[]): string[] => {
    const [old, wanted] = [new Set(before.flatMap(valuesOf)), new Set(now.flatMap(valuesOf))];
    const kept = textList.parse(current).filter((value) => wanted.has(value) || !old.has(value));
    return [...new Set([...kept, ...[...wanted].filter((value) => !old.has(value))])];
  };
  const aliases = shifted(properties.aliases, ({ contribution }) => contribution.aliases);
  // A review says nothing of what the page is about, or of how it was made.
  const authors = now.filter(({ record }) => !isReview(record.conversationId));
  const gistIsOurs = !properties.gist || before.some(({ contribution }) => contribution.gist === properties.gist);
  const subject = {
    aliases: aliases.length > 0 ? aliases : undefined,
    gist: gistIsOurs ? authors[0]?.contribution.gist : properties.gist,
    tags: shifted(properties.tags, ({ contribution }) => contribution.tags),
  };

  const latest = now.at(-1);
  if (!latest) {
    const inherited = before[0]?.contribution.inherited;
    const unstamped = { ...subject, engine: undefined, provenance: undefined };
    return inherited ? { ...unstamped, insightmesh_id: undefined, ...inherited } : unstamped;
  }

  const old = provenanceSchema.catch(provenanceSchema.parse({})).parse(properties.provenance);
  const counted =
    before.length === 0 && latest.contribution.inherited
      ? await inheritedExchangeCount(wiki, page, old.conversations)
      : 0;
  // Transcripts and the plugin's own sources have no id of a provider's. Their ids start with an underscore.
  const providerIds = ({ record }: Held): string[] =>
    record.conversationId.startsWith("_") ? [] : [record.conversationId];
  const inheritedIds = inheritedSchema.parse(latest.contribution.inherited ?? {}).provenance?.conversations ?? [];
  const conversations = [...inheritedIds, ...shifted(old.conversations, providerIds), ...now.flatMap(providerIds)];
  const engines = new Set(authors.map(({ checkpoint }) => checkpoint.engine));
  const made = authors.at(-1)?.checkpoint;
  return {
    ...subject,
    updated: latest.checkpoint.at,
    source: made?.source ?? (latest.contribution.inherited ?? latest.checkpoint).source,
    engine: engines.size > 1 ? "mixed" : made?.engine,
    insightmesh_id: page.id,
    provenance: {
      latest_checkpoint: `${wiki.historyFolder}/${recordPath(latest.record.conversationId, latest.checkpoint.number)}`,
      conversations: [...new Set(conversations)].sort(),
      latest_action: latest.contribution.action,
      latest_confidence: latest.contribution.confidence,
      total_edits: Math.max(now.length, old.total_edits + now.length - before.length),
      exchange_count:
        Math.max(counted, old.exchange_count, exchangeCount(before)) + exchangeCount(now) - exchangeCount(before),
    },
  };
}

/** True when the frontmatter holds something that the user put there. `stamp` is what `restamped` gave. */
export function hasUserProperties(page: OpenPage, stamp: Properties, before: Held[]): boolean {
  const own = initialProperties(page.id, page.title, [], "");
  const properties = { ...page.properties, ...stamp };
  return (
    Object.keys(properties).some((key) => !(key in own)) ||
    Boolean(properties.aliases ?? properties.gist) ||
    textList.parse(properties.tags).some((tag) => tag !== WIKI_TAG) ||
    before.some(({ contribution }) => contribution.title !== properties.title && contribution.action === "created") ||
    hasComments(page.before ?? "")
  );
}
