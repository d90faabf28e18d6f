import type { Answerer } from "../types";
import { searched, sentence, webPage } from "../web";
import { asksFor, clip, keywordsOf } from "./reading";

interface Page {
  title: string;
  blocks: { n: number; markdown: string; passages?: number[] }[];
  sources: { n: number; quotes: string[] }[];
}

const subjectOf = (markdown: string) => keywordsOf(markdown).slice(0, 2).join(" and ") || "this";

/** Finds fault with the first and the last block. */
export const critic: Answerer = {
  agent: "critic",
  recognises: asksFor("findings"),
  answer({ material }) {
    const { blocks } = material as Page;
    const [first, last] = [blocks[0], blocks.at(-1)!];
    const findings = [
      {
        kind: "assumption",
        note: `It takes for granted that ${subjectOf(first.markdown)} are the same everywhere.`,
        block: first.n,
      },
      {
        kind: last.passages ? "unsupported" : "outdated",
        note: `The chat is less sure about ${subjectOf(last.markdown)}.`,
        block: last.n,
      },
    ];
    return { json: { findings } };
  },
};

/** Three searches of a made-up web: one page repeats the first block, one denies the last, and one has more to say. */
export const search: Answerer = {
  agent: "search",
  recognises: ({ tools }) => tools?.some((tool) => "name" in tool && tool.name === "web_search") ?? false,
  answer({ material }) {
    const { title, blocks } = (material ?? { title: "", blocks: [{ markdown: "" }] }) as Page;
    const quotes = {
      handbook: clip(blocks[0].markdown, 150),
      study: `A trial found otherwise for ${subjectOf(blocks.at(-1)!.markdown)}.`,
      guide: `Temperature also matters for ${subjectOf(title)}.`,
    };
    const content = Object.entries(quotes).flatMap(([site, quote]) => {
      const page = webPage(
        `https://${site}.example.org/${encodeURIComponent(keywordsOf(title).join("-"))}`,
        `${title}: a ${site}`,
      );
      return [...searched(`${title} ${site}`, [page]), sentence(quote, page)];
    });
    return { content, searches: 3 };
  },
};

export const researcher: Answerer = {
  agent: "researcher",
  recognises: asksFor("amendments"),
  answer({ material }) {
    const { blocks, sources } = material as Page;
    const verdicts = [
      { verdict: "confirmed", block: 1 },
      { verdict: "contradicted", block: blocks.length },
      { verdict: "added", block: 0 },
    ];
    const amendments = sources.map(({ n, quotes }, place) => ({
      ...verdicts[sources.length === verdicts.length ? place : 2],
      markdown: quotes[0],
      sources: [n],
    }));
    return { json: { amendments } };
  },
};
