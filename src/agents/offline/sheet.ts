import { terms, words } from "../../text/words";
import type { Operation, Passage, ViewBlock } from "../engine";
import { ClaimIndex, claimsIn, contradictions, type Claim, type Link } from "./claims";
import { REVISES, TIME_HAS_PASSED } from "./cues";
import type { Block } from "./reading";

/** A sentence is taken to be what a correction is about when it repeats this many of its words, and this share. */
const MIN_CORRECTED_TERMS = 2;
const MIN_CORRECTED_SHARE = 0.35;
/** Code is a new version when it keeps this share of the old one's words: nearly all, unless the answer calls it one. */
const KEPT_BY_EXTENSION = 0.95;
const KEPT_BY_REVISION = 0.65;
/** Shorter commands are alike by chance. */
const MIN_VERSIONED_WORDS = 8;
/** How many blocks of code back an earlier version is looked for. */
const MAX_VERSIONS_BACK = 8;

const CODE = /^\s*(?:```|~~~|<pre)/;
/** The person's own words are never disputed: one loan of $12,000 does not contradict another of $9,000. */
const REMARK = /^\*\*(?:Situation|Decision|Outcome|Error):/;

interface Entry extends Pick<ViewBlock, "id" | "section" | "markdown" | "owned" | "conversationIds"> {
  claims: Claim[];
  /** The operation that brings it, when it is new in this draft. */
  added?: Extract<Operation, { op: "add" }>;
}

/** What the page has to say about a new block. */
interface Counterpart {
  opposed?: Entry;
  repeated?: Entry;
  /** The block's claims that `repeated` does not make. */
  news: Claim[];
}

const claimsOf = ({ markdown }: { markdown: string }): Claim[] => (CODE.test(markdown) ? [] : claimsIn(markdown));
const textOf = (claims: Claim[]): string =>
  claims
    .map(({ text }) => text)
    .join("")
    .trim();

/** A page while it is drafted: what it says so far, and the operations that get it there. */
export class Sheet {
  readonly operations: Operation[] = [];
  private readonly entries: Entry[];
  private readonly index = new ClaimIndex<Entry>();
  private lastId = 0;

  constructor(view: ViewBlock[]) {
    this.entries = view.map((block) => ({ ...block, claims: claimsOf(block) }));
    for (const entry of this.entries) this.index.add(entry.claims, entry);
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** The headings in use, with "" for the lead. */
  get sections(): Set<string> {
    return new Set(this.entries.map(({ section }) => section));
  }

  /** Puts a block on the page: as a dispute, as one more citation for what is there, or as something new. */
  state(block: Block, next: Block | undefined, from: Passage, anchors: string[]): void {
    const claims = claimsOf(block);
    const { opposed, repeated, news } = this.counterpartOf(block.markdown, claims, from);
    if (opposed) {
      const kind = TIME_HAS_PASSED.test(block.markdown) ? "changed" : "disagreement";
      const raised = this.operations.find((other) => other.op === "dispute" && other.markdown === block.markdown);
      if (raised) raised.anchors = [...new Set([...raised.anchors, ...anchors])];
      else this.operations.push({ op: "dispute", target: opposed.id, kind, markdown: block.markdown, anchors });
      return;
    }
    if (repeated) {
      if (repeated.owned) this.operations.push({ op: "confirm", target: repeated.id, anchors });
      repeated.conversationIds = [...repeated.conversationIds, from.conversationId];
    }
    // A line that introduces a block is wanted exactly when that block is new.
    const introduction = next && block.markdown.endsWith(":") ? claims.at(-1) : undefined;
    const following = next && introduction && this.counterpartOf(next.markdown, claimsOf(next), from);
    const wanted = news.filter((claim) => claim !== introduction);
    if (following && !following.opposed && !following.repeated) wanted.push(introduction);
    if (claims.length > 0 ? wanted.length === 0 : repeated) return;
    if (block.type === "Paragraph") this.add(textOf(wanted), wanted, block.heading, from, anchors);
    else this.add(block.markdown, claims, block.heading, from, anchors);
  }

  private counterpartOf(markdown: string, claims: Claim[], from: Passage): Counterpart {
    const twin = this.entries.find((entry) => entry.markdown === markdown);
    if (twin) return { repeated: twin, news: [] };
    const links = this.index.linksOf(claims);
    const homes = [...new Set(links.map(({ home }) => home))];
    const linksTo = (entry: Entry): Link<Entry>[] => links.filter(({ home }) => home === entry);
    const agreeing = links.filter(({ outcome }) => outcome === "same");
    // A side that the page already takes somewhere is not disputed again.
    const taken = new Set(agreeing.map(({ claim }) => claim));
    const opposed = homes.find(
      (entry) =>
        !entry.conversationIds.includes(from.conversationId) &&
        !REMARK.test(entry.markdown) &&
        contradictions(claims, linksTo(entry)).some((claim) => !taken.has(claim)),
    );
    if (opposed) return { opposed, news: claims };
    // A citation vouches for a whole block, so only one that is repeated in full is confirmed.
    const echoed = new Set(agreeing.map(({ known }) => known));
    const repeated = homes.find((entry) => entry.claims.every((old) => echoed.has(old)));
    const old = new Set(agreeing.filter(({ home }) => home === repeated).map(({ claim }) => claim));
    return { ...(repeated && { repeated }), news: claims.filter((claim) => !old.has(claim)) };
  }

  /** Adds a block that is not weighed against the others. */
  note(markdown: string, section: string, from: Passage): void {
    this.add(markdown, claimsIn(markdown), section, from, [from.anchor]);
  }

  /**
   * Strikes what a correction overturns from the blocks that only its conversation supports.
   * Returns the anchors of the new blocks that went altogether, for the correction to cite.
   */
  correct(objection: string, answer: string, from: Passage): string[] {
    const own = this.supportedOnlyBy(from);
    const corrections = claimsIn(answer);
    const opposed = this.index
      .linksOf(corrections)
      .flatMap(({ known, home, outcome }) => (outcome === "opposed" && own.includes(home) ? known : []));
    const earlier = own.flatMap(({ claims }) => claims);
    const wrong = opposed.length > 0 ? opposed : closestTo(`${objection} ${corrections[0]?.text ?? ""}`, earlier);
    return own.flatMap((entry) => {
      const left = entry.claims.filter((claim) => !wrong.includes(claim));
      return left.length === entry.claims.length ? [] : this.rewrite(entry, textOf(left), answer, from);
    });
  }

  /** Strikes the conversation's earlier version of a piece of code, and returns anchors as `correct` does. */
  supersede(code: string, from: Passage): string[] {
    const kept = new Set(words(code));
    const least = REVISES.test(from.assistant) ? KEPT_BY_REVISION : KEPT_BY_EXTENSION;
    const old = this.supportedOnlyBy(from)
      .filter(({ markdown }) => CODE.test(markdown) && !from.assistant.includes(markdown))
      .slice(-MAX_VERSIONS_BACK)
      .findLast(({ markdown }) => {
        const had = [...new Set(words(markdown))];
        return had.length >= MIN_VERSIONED_WORDS && had.filter((word) => kept.has(word)).length >= had.length * least;
      });
    if (!old) return [];
    const before = this.entries[this.entries.indexOf(old) - 1];
    if (before?.added && before.markdown.endsWith(":")) {
      this.rewrite(before, textOf(before.claims.slice(0, -1)), "", from);
    }
    return this.rewrite(old, "", code, from);
  }

  private supportedOnlyBy({ conversationId }: Passage): Entry[] {
    return this.entries.filter(
      ({ owned, conversationIds }) => owned && conversationIds.every((id) => id === conversationId),
    );
  }

  private rewrite(entry: Entry, left: string, successor: string, from: Passage): string[] {
    // No operation removes a block of the page, so its successor takes the place of one that has nothing left.
    entry.markdown = left || entry.added ? left : successor;
    this.index.remove(entry.claims);
    entry.claims = claimsOf(entry);
    this.index.add(entry.claims, entry);
    if (!entry.added) {
      this.operations.push({ op: "revise", target: entry.id, markdown: entry.markdown, anchors: [from.anchor] });
      return [];
    }
    entry.added.markdown = entry.markdown;
    if (left) return [];
    const others = this.operations.filter((other) => (other.op === "add" ? other.id : other.target) !== entry.id);
    this.operations.splice(0, this.operations.length, ...others);
    this.entries.splice(this.entries.indexOf(entry), 1);
    return entry.added.anchors;
  }

  private add(markdown: string, claims: Claim[], section: string, from: Passage, anchors: string[]): void {
    const added = { op: "add" as const, id: `new-${++this.lastId}`, section, markdown, anchors };
    this.operations.push(added);
    const entry = {
      id: added.id,
      section,
      markdown,
      owned: true,
      conversationIds: [from.conversationId],
      claims,
      added,
    };
    this.entries.push(entry);
    this.index.add(claims, entry);
  }
}

/** The latest of the claims that a text repeats most of, if it repeats enough. */
function closestTo(text: string, claims: Claim[]): Claim[] {
  const wanted = new Set(terms(text));
  const shares = claims.map((claim) => {
    const shared = [...claim.terms, ...claim.figures].filter((term) => wanted.has(term)).length;
    return shared < MIN_CORRECTED_TERMS ? 0 : shared / (claim.terms.size + claim.figures.size);
  });
  const closest = claims[shares.lastIndexOf(Math.max(MIN_CORRECTED_SHARE, ...shares))];
  return closest ? [closest] : [];
}
