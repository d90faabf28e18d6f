import * as z from "zod";
import { maskSecrets } from "../../text/secrets";
import type { Subject } from "../engine";

const LONGEST_TITLE = 150;
const LONGEST_GIST = 500;

export const subjectSchema = z.object({
  title: z.string(),
  aliases: z.array(z.string()),
  gist: z.string(),
  tags: z.array(z.string()),
  keywords: z.array(z.string()),
});

/** One line for a property. Obsidian would take double brackets in it for a link. */
function line(text: string, longest: number): string {
  const clean = maskSecrets(text)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\[\[+|\]\]+/g, "")
    .trim();
  return clean.length <= longest ? clean : `${clean.slice(0, longest - 1).replace(/\p{Surrogate}/gu, "")}…`;
}

const asTag = (text: string): string =>
  line(text, 40)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}]+/gu, "-")
    .replace(/^-|-$/g, "");

const distinct = (values: string[]): string[] => [...new Set(values.filter(Boolean))];

/** An engine's description of a page, made fit to stand in frontmatter. */
export function cleanSubject(subject: Subject): Subject {
  const title = line(subject.title, LONGEST_TITLE) || "Untitled";
  return {
    title,
    aliases: distinct(subject.aliases.map((alias) => line(alias, LONGEST_TITLE))),
    gist: line(subject.gist, LONGEST_GIST) || title,
    // Obsidian takes no tag that is all digits.
    tags: distinct(subject.tags.map(asTag)).filter((tag) => /\p{L}/u.test(tag) && tag !== "insightmesh"),
    keywords: distinct(subject.keywords.map((keyword) => line(keyword, 40))),
  };
}
