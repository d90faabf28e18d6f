import { UserError } from "../errors";
import { damaged, incomplete, joinBytes } from "./file";
import { enforce, LIMITS } from "./limits";

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const FOUR_QUOTES = 0x22222222;
const FOUR_BACKSLASHES = 0x5c5c5c5c;
/** Room for the wrapper's key with its white space. */
const KEY_BYTES = 128;

/** One parsed value, and the bytes of the file that it came from. */
export interface Entry {
  value: unknown;
  start: number;
  end: number;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parseBytes(name: string, bytes: Uint8Array, offset: number): unknown {
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    if (error instanceof SyntaxError) throw damaged(name, `the part from byte ${offset} on is not valid JSON`);
    throw new UserError(`${name} is not valid UTF-8 text. Save it as UTF-8, or download the export again.`);
  }
}

const isBlank = (bytes: Uint8Array): boolean => bytes.every((byte) => " \t\r\n".includes(String.fromCharCode(byte)));

/**
 * Splits a JSON document into entries as its bytes arrive: the elements of a top-level array or of a
 * top-level `conversations` array, or else the one value. It only finds the borders; `JSON.parse` checks
 * each entry, and at the end the frame around them.
 */
export class Scanner {
  private depth = 0;
  private inString = false;
  /** Where to go on in the present chunk. An escape at the end of one chunk reaches into the next. */
  private position = 0;
  /** The depth of the list's elements, while inside it. */
  private listDepth = 0;
  private hasList = false;
  private entries = 0;
  /** The bytes since the last border, and where they start in the file. */
  private pending: Uint8Array[] = [];
  private start = 0;
  private scanned = 0;
  /** Everything before the list's first element. */
  private frame: Uint8Array = new Uint8Array();

  constructor(private readonly name: string) {}

  *push(chunk: Uint8Array): Generator<Entry> {
    let from = 0;
    for (let at = this.nextBorder(chunk); at < chunk.length; at = this.nextBorder(chunk)) {
      const opens = chunk[at] === OPEN_LIST;
      this.pending.push(chunk.subarray(from, (from = opens ? at + 1 : at)));
      if (opens) {
        this.enterList();
        continue;
      }
      const start = this.start;
      const bytes = this.take();
      const closes = chunk[at] !== COMMA;
      if (closes) this.listDepth = 0;
      else [from, this.start] = [from + 1, this.start + 1];
      if (closes && this.entries === 0 && isBlank(bytes)) continue;
      this.entries++;
      yield { value: parseBytes(this.name, bytes, start), start, end: start + bytes.length };
    }
    this.pending.push(chunk.subarray(from));
    this.position -= chunk.length;
    this.scanned += chunk.length;
    enforce(LIMITS.conversationBytes, this.scanned - this.start, this.name);
  }

  *end(): Generator<Entry> {
    if (this.depth > 0 || this.inString) throw incomplete(this.name);
    const start = this.start;
    const value = parseBytes(this.name, joinBytes([this.frame, ...this.pending]), start);
    if (!this.hasList) yield { value, start, end: this.scanned };
  }

  private take(): Uint8Array {
    const [first, second] = this.pending;
    const bytes = first && !second ? first : joinBytes(this.pending);
    this.pending = [];
    this.start += bytes.length;
    return bytes;
  }

  /** An array has just opened at the top, or as a value of the top-level object. */
  private enterList(): void {
    // Each piece but the last ends at a chunk's end or at an array, and the key may span one-byte chunks.
    const tail = joinBytes(this.pending.slice(-KEY_BYTES).map((piece) => piece.subarray(-KEY_BYTES)));
    if (this.depth > 1 && !/[{,]\s*"conversations"\s*:\s*\[$/.test(new TextDecoder().decode(tail))) return;
    this.frame = this.take();
    this.listDepth = this.depth;
    this.hasList = true;
  }

  /** The offset of the next byte that may open the list, or that ends one of its elements. */
  private nextBorder(chunk: Uint8Array): number {
    const { length } = chunk;
    const { listDepth, hasList } = this;
    let { depth, inString, position: at } = this;
    const words = new DataView(chunk.buffer, chunk.byteOffset, length);
    let border = length;
    while (at < length && border === length) {
      const byte = inString ? QUOTE : chunk[at++];
      if (byte === QUOTE) {
        at = stringEnd(chunk, words, at);
        inString = at >= length;
        if (!inString) at++;
      } else if (byte === COMMA) {
        if (depth === listDepth && depth > 0) border = at - 1;
      } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        if (++depth > 2) enforce(LIMITS.jsonDepth, depth, this.name);
        else if (!hasList && byte === OPEN_LIST) border = at - 1;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (depth-- === listDepth && listDepth > 0) border = at - 1;
      }
    }
    [this.depth, this.inString, this.position] = [depth, inString, at];
    return border;
  }
}

/** The offset of the quote that ends a string, or one at or past the chunk's end. */
function stringEnd(chunk: Uint8Array, words: DataView, from: number): number {
  const { length } = chunk;
  let at = from;
  while (at < length) {
    // Most of an export is inside strings, so they are crossed four bytes at a time.
    for (; at + 4 <= length; at += 4) {
      const word = words.getInt32(at, true);
      const found = zeroBytes(word ^ FOUR_QUOTES) | zeroBytes(word ^ FOUR_BACKSLASHES);
      if (found === 0) continue;
      at += (31 - Math.clz32(found & -found)) >> 3;
      break;
    }
    if (at === length || chunk[at] === QUOTE) break;
    at += chunk[at] === BACKSLASH ? 2 : 1;
  }
  return at;
}

/** Zero unless a byte of the word is zero. Then the lowest set bit is in the first such byte. */
function zeroBytes(word: number): number {
  return (word - 0x01010101) & ~word & 0x80808080;
}
