import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { borrowedUtf8 } from "./bytes";

export const SHORT_ID_LENGTH = 7;

export function sha256Hex(text: string): string {
  return bytesToHex(sha256(borrowedUtf8(text)));
}

/** Seven lower-case letters and digits that stand for the parts. Stored in vaults, so the recipe is fixed. */
export function shortId(...parts: (string | number | null)[]): string {
  const leading = parseInt(sha256Hex(JSON.stringify(parts)).slice(0, 12), 16);
  return leading.toString(36).padStart(SHORT_ID_LENGTH, "0").slice(-SHORT_ID_LENGTH);
}
