import { UserError } from "../errors";
import { WikiSearch } from "../wiki/search/search";
import type { SearchFlags } from "./commands/search";
import { printNotice, printResult } from "./output";
import { openWiki } from "./vault";

export async function search(words: string, flags: SearchFlags): Promise<void> {
  if (!words.trim()) throw new UserError("Give some words to search for.", 2);
  const wikiSearch = await WikiSearch.of(await openWiki(flags.vault));
  const query = wikiSearch.query([[words, 1]]);
  const hits = wikiSearch.find(query, flags.limit);
  const data = hits.map(({ entry, title, score }) => ({
    path: entry.path,
    title,
    score: Number(score.toPrecision(4)),
  }));
  const lines: string[] = [];
  for (const hit of flags.json ? [] : hits)
    lines.push(`${hit.entry.path}\n  ${(await wikiSearch.preview(query, hit)).text}`);
  printResult(flags, data, () => lines.join("\n"));
  if (hits.length === 0)
    printNotice(wikiSearch.isEmpty ? "The wiki is empty: import some conversations first." : "Nothing found.");
  await wikiSearch.saveCache();
}
