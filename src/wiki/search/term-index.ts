import * as z from "zod";

/** Past this, one more occurrence says nothing. A note's number and a term's count share one small integer. */
const MAX_COUNT = 31;
const SLOTS = MAX_COUNT + 1;
const SPACE = 0x20;
/** Keeps a hash a small integer. */
const HASH_MASK = 2 ** 30 - 1;

/** A note's terms: those that occur once, then those that occur twice, and so on, each group joined by spaces. */
export const termListSchema = z.array(z.string());
export type TermList = z.infer<typeof termListSchema>;

export function termList(counts: Map<string, number>): TermList {
  const groups: (string[] | undefined)[] = [];
  for (const [term, count] of counts) (groups[Math.min(count, MAX_COUNT) - 1] ??= []).push(term);
  return Array.from(groups, (group) => group?.join(" ") ?? "");
}

export interface IndexedNote {
  path: string;
  list: TermList;
  /** In terms. */
  length: number;
}

interface KnownTerm {
  term: string;
  postings: number[];
}

/** Which notes hold each term, and how often. */
export class TermIndex {
  /** A note that has changed leaves a hole, so no posting is ever searched for. */
  private readonly numbered: (IndexedNote | undefined)[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly postings = new Map<string, number[]>();
  private readonly lastByHash = new Map<number, KnownTerm>();
  private readonly byInitial = new Map<string, string[]>();

  get size(): number {
    return this.numbers.size;
  }

  /** Does nothing for the list that it has already. */
  set(path: string, list: TermList): void {
    if (this.numbered[this.numbers.get(path) ?? -1]?.list === list) return;
    this.delete(path);
    const note = { path, list, length: 0 };
    const number = this.numbered.push(note) - 1;
    this.numbers.set(path, number);
    list.forEach((group, position) => {
      for (let start = 0; start < group.length;) {
        const { term, postings } = this.termAt(group, start);
        postings.push(number * SLOTS + position + 1);
        note.length += position + 1;
        start += term.length + 1;
      }
    });
  }

  keepOnly(isKept: (path: string) => boolean): void {
    for (const path of this.numbers.keys()) if (!isKept(path)) this.delete(path);
  }

  eachHolder(term: string, visit: (note: IndexedNote, count: number) => void): void {
    for (const posting of this.postings.get(term) ?? []) {
      const note = this.numbered[Math.floor(posting / SLOTS)];
      if (note) visit(note, posting % SLOTS);
    }
  }

  holderCount(term: string): number {
    let holders = 0;
    this.eachHolder(term, () => holders++);
    return holders;
  }

  /** The known terms that start with the same letter as this one. */
  termsBeside(term: string): string[] {
    return this.byInitial.get(term.charAt(0)) ?? [];
  }

  allTerms(): Iterable<string> {
    return this.postings.keys();
  }

  private delete(path: string): void {
    const number = this.numbers.get(path);
    if (number !== undefined) this.numbered[number] = undefined;
    this.numbers.delete(path);
  }

  /** Cutting a string out for each of millions of occurrences, and looking that up, takes twice as long. */
  private termAt(group: string, start: number): KnownTerm {
    let hash = 0;
    let end = start;
    for (; end < group.length && group.charCodeAt(end) !== SPACE; end++)
      hash = (Math.imul(hash, 31) + group.charCodeAt(end)) & HASH_MASK;
    const known = this.lastByHash.get(hash);
    if (known?.term.length === end - start && group.startsWith(known.term, start)) return known;
    const term = group.slice(start, end);
    const found = { term, postings: this.postings.get(term) ?? this.addTerm(term) };
    this.lastByHash.set(hash, found);
    return found;
  }

  private addTerm(term: string): number[] {
    const postings: number[] = [];
    this.postings.set(term, postings);
    const beside = this.termsBeside(term);
    beside.push(term);
    this.byInitial.set(term.charAt(0), beside);
    return postings;
  }
}
