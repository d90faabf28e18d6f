import { sha1 } from "@noble/hashes/legacy.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { indexPack } from "isomorphic-git";
import { breathe } from "../breathe";
import { resultsOf, sideBySide } from "../side-by-side";
import type { Store } from "../store";
import { bigEndian, joinBytes, utf8 } from "../text/bytes";
import { delta, varint } from "./git-delta";
import { gitFs, writeWhole } from "./git-fs";
import { compress, loosePath, readLoose, type Loose } from "./git-loose";

/** Reading a version means applying the deltas before it. */
const LONGEST_CHAIN = 32;
/** A pack is read whole, so they are kept small. */
const OBJECTS_PER_PACK = 256;
const PACK_VERSION = 2;
const TYPES = { tree: 2, blob: 3, delta: 7 };
const ID_BYTES = 20;
/** In an index of version 2, the ids follow a header and a table of 256 counts. */
const INDEX_IDS_START = 8 + 256 * 4;

function packEntry(type: number, data: Uint8Array, baseId = ""): Uint8Array {
  const rest = data.length > 0xf ? varint(data.length >>> 4) : [];
  const head = [(rest.length > 0 ? 0x80 : 0) | (type << 4) | (data.length & 0xf), ...rest];
  return joinBytes([Uint8Array.from(head), hexToBytes(baseId), compress(data, "packed")]);
}

/** A loose object goes only once isomorphic-git has read the pack back to its id. */
async function writePack(store: Store, gitdir: string, entries: Map<string, Uint8Array>): Promise<void> {
  const body = joinBytes([utf8("PACK"), bigEndian(PACK_VERSION, 4), bigEndian(entries.size, 4), ...entries.values()]);
  const checksum = sha1(body);
  const filepath = `objects/pack/pack-${bytesToHex(checksum)}.pack`;
  await writeWhole(store, gitdir, `${gitdir}/${filepath}`, joinBytes([body, checksum]));
  const { oids } = await indexPack({ fs: gitFs(store, gitdir), dir: gitdir, gitdir, filepath, onProgress: breathe });
  await sideBySide(
    oids.filter((id) => entries.has(id)),
    (id) => store.remove(loosePath(gitdir, id)),
  );
}

/**
 * Moves loose objects into packs, each as its difference from the next in its list. Every list holds the versions of
 * one file or folder, oldest first. It can be stopped anywhere.
 */
export async function pack(store: Store, gitdir: string, lists: string[][], signal?: AbortSignal): Promise<void> {
  const entries = new Map<string, Uint8Array>();
  const newestFirst = lists.flatMap((list) => list.toReversed().map((id) => ({ id, list })));
  let base: (Loose & { id: string; list: string[]; depth: number }) | undefined;
  for await (const [{ id, list }, loose] of resultsOf(newestFirst, ({ id }) => readLoose(store, gitdir, id))) {
    if (signal?.aborted) return;
    if (list !== base?.list) base = undefined;
    // A delta's base must be in the same pack, so a pack ends only between two lists.
    if (!base && entries.size >= OBJECTS_PER_PACK) {
      await writePack(store, gitdir, entries);
      entries.clear();
    }
    if (!loose || entries.has(id)) continue;
    const { type, content } = loose;
    const steps = base?.type === type && base.depth < LONGEST_CHAIN && delta(base.content, content);
    // This also keeps out the delta of an empty file, which is shorter than any that git accepts.
    const isShorter = steps && steps.length < content.length;
    entries.set(id, isShorter ? packEntry(TYPES.delta, steps, base?.id) : packEntry(TYPES[type], content));
    base = { ...loose, id, list, depth: isShorter ? (base?.depth ?? 0) + 1 : 0 };
  }
  if (entries.size > 0) await writePack(store, gitdir, entries);
}

const isWhole = (file: Uint8Array | null): file is Uint8Array =>
  file !== null && bytesToHex(sha1(file.subarray(0, -ID_BYTES))) === bytesToHex(file.subarray(-ID_BYTES));

/** The ids in the packs whose checksums hold. That is far quicker to learn than by unpacking each. */
export async function packedIds(store: Store, gitdir: string): Promise<Set<string>> {
  const folder = `${gitdir}/objects/pack`;
  const ids = new Set<string>();
  for (const name of (await store.list(folder)).files.filter((file) => file.endsWith(".idx"))) {
    const index = await store.readBytes(`${folder}/${name}`);
    if (!isWhole(index) || !isWhole(await store.readBytes(`${folder}/${name.replace(/idx$/, "pack")}`))) continue;
    const count = new DataView(index.buffer, index.byteOffset).getUint32(INDEX_IDS_START - 4);
    const listed = index.subarray(INDEX_IDS_START, INDEX_IDS_START + count * ID_BYTES);
    for (let at = 0; at < listed.length; at += ID_BYTES) ids.add(bytesToHex(listed.subarray(at, at + ID_BYTES)));
    await breathe();
  }
  return ids;
}
