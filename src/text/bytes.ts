import { hexToBytes } from "@noble/hashes/utils.js";

const encoder = new TextEncoder();
const room = new Uint8Array(2 ** 16);

export const utf8 = (text: string): Uint8Array<ArrayBuffer> => encoder.encode(text);

/** Good until the next call. A browser's garbage collector pauses for each buffer it made, and hashes need millions. */
export const borrowedUtf8 = (text: string): Uint8Array =>
  3 * text.length > room.length ? utf8(text) : room.subarray(0, encoder.encodeInto(text, room).written);

export const bigEndian = (value: number, bytes: number): Uint8Array =>
  hexToBytes(value.toString(16).padStart(2 * bytes, "0"));

export function joinBytes(pieces: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    joined.set(piece, offset);
    offset += piece.length;
  }
  return joined;
}
