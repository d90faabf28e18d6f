import { deflate, inflate, type DeflateOptions, type InflateOptions } from "pako";
import type { Store } from "../store";

/** Pages are small, and allocating pako's default buffers for each would take most of the time. */
const SMALL_BUFFERS: DeflateOptions & InflateOptions = { chunkSize: 4096, memLevel: 4 };

export interface Loose {
  type: "tree" | "blob";
  content: Uint8Array;
}

/** As in git, loose objects are compressed quickly and packs well. */
const LEVELS = { loose: 1, packed: 6 } as const;

/** isomorphic-git would open a stream for each object, which takes far longer than compressing a page. */
export const compress = (bytes: Uint8Array, kind: keyof typeof LEVELS): Uint8Array =>
  deflate(bytes, { ...SMALL_BUFFERS, level: LEVELS[kind] });

export const loosePath = (gitdir: string, id: string): string => `${gitdir}/objects/${id.slice(0, 2)}/${id.slice(2)}`;

/** Null when there is no such file. Damage is thrown, by zlib's checksum, which is several times faster than hashing. */
export async function readLoose(store: Store, gitdir: string, id: string): Promise<Loose | null> {
  const stored = await store.readBytes(loosePath(gitdir, id));
  if (!stored) return null;
  const object = inflate(stored, SMALL_BUFFERS);
  const content = object.subarray(object.indexOf(0) + 1);
  const header = String.fromCharCode(...object.subarray(0, Math.min(32, object.length - content.length)));
  const type = (["blob", "tree"] as const).find((one) => header === `${one} ${content.length}\0`);
  if (!type) throw new Error(`the object ${id} is damaged`);
  return { type, content };
}
