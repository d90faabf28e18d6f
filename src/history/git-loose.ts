import { zlibSync } from "fflate/browser";
import { inflate, type InflateOptions } from "pako";
import type { Store } from "../store";

/** Pages are small, and allocating pako's default buffer for each would take most of the time. */
const SMALL_BUFFER: InflateOptions = { chunkSize: 4096 };

export interface Loose {
  type: "tree" | "blob";
  content: Uint8Array;
}

/** As in git, loose objects are compressed quickly and packs well. */
const LEVELS = { loose: 1, packed: 6 } as const;

/** isomorphic-git would open a stream for each object, which takes far longer than compressing a page. */
export const compress = (bytes: Uint8Array, kind: keyof typeof LEVELS): Uint8Array =>
  zlibSync(bytes, { level: LEVELS[kind] });

export const loosePath = (gitdir: string, id: string): string => `${gitdir}/objects/${id.slice(0, 2)}/${id.slice(2)}`;

/** Null when there is no such file. Damage is thrown: pako, unlike fflate, tests zlib's checksum, far faster than a hash. */
export async function readLoose(store: Store, gitdir: string, id: string): Promise<Loose | null> {
  const stored = await store.readBytes(loosePath(gitdir, id));
  if (!stored) return null;
  const object = inflate(stored, SMALL_BUFFER);
  const content = object.subarray(object.indexOf(0) + 1);
  const header = String.fromCharCode(...object.subarray(0, Math.min(32, object.length - content.length)));
  const type = (["blob", "tree"] as const).find((one) => header === `${one} ${content.length}\0`);
  if (!type) throw new Error(`the object ${id} is damaged`);
  return { type, content };
}
