import * as z from "zod";
import { parseJson } from "../../text/json";
import { linkList, webLink } from "./markup";
import { optional, optionalText } from "./provider";

const pageSchema = z.object({ title: optionalText, url: optionalText });
type Page = z.infer<typeof pageSchema> | null | undefined;

const sourcesSchema = z.compile(
  z.object({
    content_references: optional(
      z.array(pageSchema.extend({ matched_text: optionalText, items: optional(z.array(pageSchema)) })),
    ),
    citations: optional(z.array(z.object({ start_ix: optional(z.number()), metadata: optional(pageSchema) }))),
  }),
);
const entitySchema = z.tuple([z.unknown(), z.string()], z.unknown());

/** A private-use marker, an older bracket citation, or a stray piece of a marker. */
const MARKER = /\ue200[^\ue200\ue201]*\ue201|【[^【】†\n]*†[^【】\n]*】|\ue200[\w\ue202]*|[\ue201-\ue206]/g;
/** What a marker starts with. Looking for each is quicker than one regular expression. */
const SIGNS = [..."\ue200\ue201\ue202\ue203\ue204\ue205\ue206【"];

/** Then something is left, whatever becomes of the markers. */
export const opensWithText = (text: string): boolean => /^\S/.test(text) && !SIGNS.includes(text.charAt(0));

const linkTo = (page: Page): string => webLink(page?.url, page?.title);

/** Turns an answer's citation markers into links and names, and removes the rest. */
export function resolveMarkers(text: string, metadata: unknown): string {
  if (!SIGNS.some((sign) => text.includes(sign))) return text;
  const sources = sourcesSchema.parse(metadata ?? {});
  const references = new Map(
    sources.content_references?.map((reference) => {
      const links = [...(reference.items ?? []), reference].map(linkTo);
      return [reference.matched_text, { url: (reference.items?.[0] ?? reference).url, links: [...new Set(links)] }];
    }),
  );
  const citations = sources.citations ?? [];
  const byOffset = new Map(citations.map((citation) => [citation.start_ix, citation]));
  const isOneEach = text.match(/†[^【】†\n]*】/g)?.length === citations.length;
  const passed = { brackets: 0, units: 0, characters: 0 };

  /** Bracket citations are matched in order, or else by an offset that counts an emoji as one. */
  function bracketPage(offset: number): Page {
    passed.characters += [...text.slice(passed.units, offset)].length;
    passed.units = offset;
    return (isOneEach ? citations[passed.brackets++] : byOffset.get(passed.characters))?.metadata;
  }

  return text.replace(MARKER, (marker: string, offset: number) => {
    const [kind, first = "", second] = marker.slice(1, -1).split("\ue202");
    const reference = references.get(marker);
    const page = marker.startsWith("【") ? bracketPage(offset) : null;
    if (kind?.endsWith("entity")) return parseJson(entitySchema, first)?.[1] ?? "";
    if (kind === "url") return webLink(second, first) || webLink(reference?.url, first) || first;
    const links = linkList([...(reference?.links ?? []), linkTo(page)]);
    return links && `${/\s/.test(text.charAt(offset - 1)) ? "" : " "}(${links})`;
  });
}
