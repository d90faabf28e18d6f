import { heaviest, rarity } from "../../text/weights";
import type { Subject } from "../engine";
import { stemmedName, profileOf, type Profile } from "./likeness";

const INDEXED_TERMS = 16;
/** A search reads about this many entries at most, so its cost does not grow with the vault. */
const MAX_POSTINGS = 600;
const NAME_BOOST = 1000;

export interface Indexed<T> {
  id: string;
  subject: T;
  profile: Profile;
  /** Its names, marked so that they differ from words, and its heaviest terms. */
  keys: string[];
}

export function indexed<T extends Subject>(id: string, subject: T): Indexed<T> {
  const profile = profileOf(subject);
  const keys = [...profile.names.map((name) => `=${name}`), ...heaviest(profile.weights).slice(0, INDEXED_TERMS)];
  return { id, subject, profile, keys };
}

/** Finds subjects by the keys that they share. Its answers depend on what it holds, never on the order of adding and removing. */
export class SubjectIndex<T extends Subject> {
  readonly entries = new Map<string, Indexed<T>>();
  private readonly holders = new Map<string, Set<Indexed<T>>>();

  add(entry: Indexed<T>): void {
    this.entries.set(entry.id, entry);
    for (const key of entry.keys) this.holders.set(key, (this.holders.get(key) ?? new Set<Indexed<T>>()).add(entry));
  }

  remove(entry: Indexed<T>): void {
    this.entries.delete(entry.id);
    for (const key of entry.keys) this.holders.get(key)?.delete(entry);
  }

  /** How many subjects have this among their keys. */
  count(key: string): number {
    return this.holders.get(key)?.size ?? 0;
  }

  hasName(name: string): boolean {
    return this.count(`=${stemmedName(name)}`) > 0;
  }

  /** Those that share a name or a telling term with the subject: namesakes first, then by score. */
  near({ keys, profile }: Indexed<Subject>): Indexed<T>[] {
    const rarestFirst = keys.filter((key) => this.count(key) > 0).sort((a, b) => this.count(a) - this.count(b));
    let postings = 0;
    const query = rarestFirst.filter((key) => (postings += this.count(key)) <= MAX_POSTINGS || key.startsWith("="));
    const matches = new Map<Indexed<T>, { weight: number; shared: number }>();
    for (const key of query) {
      const gain = (profile.weights.get(key) ?? NAME_BOOST) * rarity(this.count(key), this.entries.size);
      for (const entry of this.holders.get(key) ?? []) {
        const { weight, shared } = matches.get(entry) ?? { weight: 0, shared: 0 };
        matches.set(entry, { weight: weight + gain, shared: shared + 1 });
      }
    }
    return [...matches]
      .map(([entry, { weight, shared }]) => ({ entry, score: weight * shared }))
      .sort((a, b) => b.score - a.score || (a.entry.id < b.entry.id ? -1 : 1))
      .map(({ entry }) => entry);
  }
}
