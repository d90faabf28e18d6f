import { terms } from "../../text/words";
import type { Operation, Passage, ViewBlock } from "../engine";
import { claimsIn, contradictions, matches, type Claim } from "./claims";
import { TIME_HAS_PASSED } from "./cues";
import { isCode, type Block } from "./reading";

/** A sentence is taken to be what a correction is about when it repeats this many of its words, and this share. */
const MIN_CORRECTED_TERMS = 2;
const MIN_CORRECTED_SHARE = 0.35;

const CODE = /^\s*(?:```|~~~|<pre)/;
/** The person's own words are never disputed: one loan of $12,000 does not contradict another of $9,000. */
const REMARK = /^\*\*(?:Situation|Decision|Outcome):/;

interface Entry extends Pick<ViewBlock, "id" | "markdown" | "owned" | "conversationIds"> {
  claims: Claim[];
  /** The operation that brings it, when it is new in this draft. */
  added?: Extract<Operation, { op: "add" }>;
}

const claimsOf = (block: Block): Claim[] => (isCode(block) ? [] : claimsIn(block.markdown));
const textOf = (claims: Claim[]): string =>
  claims
    .map(({ text }) => text)
    .join("")
    .trim();

/** A page while it is drafted: what it says so far, and the operations that get it there. */
export class Sheet {
  readonly operations: Operation[] = [];
  private readonly entries: Entry[];
  private lastId = 0;

  constructor(view: ViewBlock[]) {
    this.entries = view.map((block) => ({
      ...block,
      claims: CODE.test(block.markdown) ? [] : claimsIn(block.markdown),
    }));
  }

  get isEmpty(): boolean {
    return this.entries.length === 0;
  }

  /** Puts a block on the page: as a dispute, as one more citation for what is there, or as something new. */
  state(block: Block, next: Block | undefined, from: Passage, anchors: string[]): void {
    let claims = claimsOf(block);
    const { opposed, repeated } = this.counterpartOf(block.markdown, claims, from);
    if (opposed) {
      const kind = TIME_HAS_PASSED.test(block.markdown) ? "changed" : "disagreement";
      const raised = this.operations.find((other) => other.op === "dispute" && other.markdown === block.markdown);
      if (raised) raised.anchors = [...new Set([...raised.anchors, ...anchors])];
      else this.operations.push({ op: "dispute", target: opposed.id, kind, markdown: block.markdown, anchors });
      return;
    }
    // A line that introduces a block is wanted exactly when that block is new.
    const introduction = next && block.markdown.endsWith(":") ? claims.at(-1) : undefined;
    const isWanted =
      next && introduction && Object.keys(this.counterpartOf(next.markdown, claimsOf(next), from)).length === 0;
    if (repeated) {
      if (repeated.owned) this.operations.push({ op: "confirm", target: repeated.id, anchors });
      repeated.conversationIds = [...repeated.conversationIds, from.conversationId];
    }
    const isNews = (claim: Claim): boolean =>
      claim === introduction ? !!isWanted : !matches(claim, repeated?.claims ?? [], "same");
    if (claims.length > 0 ? !claims.some(isNews) : repeated) return;
    if (block.type === "Paragraph") claims = claims.filter(isNews);
    this.add(block.type === "Paragraph" ? textOf(claims) : block.markdown, claims, block.heading, from, anchors);
  }

  private counterpartOf(markdown: string, claims: Claim[], from: Passage): { opposed?: Entry; repeated?: Entry } {
    const twin = this.entries.find((entry) => entry.markdown === markdown);
    if (twin) return { repeated: twin };
    // A side that the page already takes somewhere is not disputed again.
    const isNew = (claim: Claim): boolean => !this.entries.some((entry) => matches(claim, entry.claims, "same"));
    const opposed = this.entries.find(
      (entry) =>
        !entry.conversationIds.includes(from.conversationId) &&
        !REMARK.test(entry.markdown) &&
        contradictions(claims, entry.claims).some(isNew),
    );
    if (opposed) return { opposed };
    // A citation vouches for a whole block, so only one that is repeated in full is confirmed.
    const repeated = this.entries.find(
      (entry) => entry.claims.length > 0 && entry.claims.every((old) => matches(old, claims, "same")),
    );
    return repeated ? { repeated } : {};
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
    const own = this.entries.filter(
      ({ owned, conversationIds }) => owned && conversationIds.every((id) => id === from.conversationId),
    );
    const corrections = claimsIn(answer);
    const earlier = own.flatMap(({ claims }) => claims);
    const opposed = earlier.filter((claim) => matches(claim, corrections, "opposed"));
    const wrong = opposed.length > 0 ? opposed : closestTo(`${objection} ${corrections[0]?.text ?? ""}`, earlier);
    return own.flatMap((entry) => {
      const left = entry.claims.filter((claim) => !wrong.includes(claim));
      return left.length === entry.claims.length ? [] : this.rewrite(entry, left, corrections, from);
    });
  }

  private rewrite(entry: Entry, left: Claim[], corrections: Claim[], from: Passage): string[] {
    // No operation removes a block of the page, so the correction takes the place of one that is all wrong.
    entry.claims = left.length > 0 || entry.added ? left : corrections;
    entry.markdown = textOf(entry.claims);
    if (!entry.added) {
      this.operations.push({ op: "revise", target: entry.id, markdown: entry.markdown, anchors: [from.anchor] });
      return [];
    }
    entry.added.markdown = entry.markdown;
    if (left.length > 0) return [];
    const others = this.operations.filter((other) => (other.op === "add" ? other.id : other.target) !== entry.id);
    this.operations.splice(0, this.operations.length, ...others);
    this.entries.splice(this.entries.indexOf(entry), 1);
    return entry.added.anchors;
  }

  private add(markdown: string, claims: Claim[], section: string, from: Passage, anchors: string[]): void {
    const added = { op: "add" as const, id: `new-${++this.lastId}`, section, markdown, anchors };
    this.operations.push(added);
    this.entries.push({ id: added.id, markdown, owned: true, conversationIds: [from.conversationId], claims, added });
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
