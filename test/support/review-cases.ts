// What can befall a review, for the tests of both hosts.
import type { Script } from "./mock-api";
import { searched, sentence, webPage } from "./mock-api/web";

const MILL = webPage("https://mill.example.org/rye", "Rye at the mill");
const NEVER_RETURNED = webPage("https://invented.example.org/rye", "Invented");
const search = (content: object[], more: Script = {}): Script => ({ agent: "search", content, searches: 1, ...more });
const added = (markdown: string, ...sources: number[]) => ({ verdict: "added", markdown, sources, block: 0 });

interface Case {
  name: string;
  reviewer: "critique" | "research";
  scripts: Script[];
  says: RegExp;
  fails?: boolean;
  /** What the page then holds. Without it, the page is unchanged. No page may hold the word "invented". */
  page?: RegExp;
}

const [call, result] = searched("rye", [MILL]);

export const REVIEW_CASES: Case[] = [
  {
    name: "goes on with a paused search",
    reviewer: "research",
    scripts: [search([call], { stopReason: "pause_turn" }), search([result, sentence("Rye is a grass.", MILL)])],
    says: /1 added, from 1 web source/,
    page: /Rye is a grass\.\[\^[^]*Web search, .*https:\/\/mill\.example\.org\/rye/,
  },
  {
    name: "tells of a search error inside a good response",
    reviewer: "research",
    scripts: [search([...searched("rye", "too_many_requests"), sentence("From memory, rye is a grass.")])],
    says: /web search failed \(too many requests\)/,
    fails: true,
  },
  {
    name: "says when the search found nothing",
    reviewer: "research",
    scripts: [search([...searched("rye", []), sentence("From memory, rye is a grass.")])],
    says: /the search found nothing/,
  },
  {
    name: "says how to switch web search on",
    reviewer: "research",
    scripts: [{ agent: "search", fault: "searchDisabled" }],
    says: /switched off for this organisation/,
    fails: true,
  },
  {
    name: "drops the sources, addresses and blocks that the Researcher was never given",
    reviewer: "research",
    scripts: [
      search([call, result, sentence("Rye is hardy.", MILL), sentence("Rye is blue.", NEVER_RETURNED)]),
      {
        agent: "researcher",
        json: {
          amendments: [
            added(`Rye is hardy, says [a site](${NEVER_RETURNED.url}).`, 1),
            added("An invented source.", 2),
            { ...added("An invented block.", 1), verdict: "contradicted", block: 99 },
          ],
        },
      },
    ],
    says: /0 disputed and 1 added/,
    page: /Rye is hardy, says a site\./,
  },
  {
    name: "drops a finding on a block that the Critic was never given",
    reviewer: "critique",
    scripts: [
      {
        agent: "critic",
        json: {
          findings: [
            { kind: "framing", note: "An invented block.", block: 99 },
            { kind: "assumption", note: "Only in a warm kitchen.", block: 1 },
          ],
        },
      },
    ],
    says: /: 1 finding\./,
    page: /^> - \*\*Unexamined assumption:\*\* “.*acetone.*”\n> {3}Only in a warm kitchen\.$/m,
  },
];
