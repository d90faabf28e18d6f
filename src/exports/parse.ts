import { UserError } from "../errors";

const decoder = new TextDecoder("utf-8", { fatal: true });

/** What stands between two messages in an object that has their ids for keys. */
const NEXT_ID = /^,[ \t\r\n]*"([\w-]{16,})"[ \t\r\n]*:[ \t\r\n]*$/;
/** ChatGPT's messages by id. When they are parsed in parts they are given as a `Map`, which is far quicker to fill. */
const BY_ID = "mapping";

interface Part {
  value: unknown;
  /** The members that come next in its object. The outline lacks them: ever new keys make `JSON.parse` slow. */
  followers: [string, unknown][];
}

/**
 * Parses the JSON value that lies at `offset` in a file. `borders` may give the start and end in the file of every
 * object and array two levels inside it. In a conversation those are the messages, and parsing them one by one takes
 * less time and memory: the strings stay small, and one accent does not slow the decoding of all that follows it.
 */
export function parseBytes(name: string, bytes: Uint8Array, offset: number, borders: number[] = []): unknown {
  try {
    return (borders.length > 0 && parseInParts(bytes, offset, borders)) || JSON.parse(decoder.decode(bytes));
  } catch (error) {
    if (error instanceof SyntaxError) {
      const cause = `the part from byte ${offset} on is not valid JSON`;
      throw new UserError(`${name} is damaged: ${cause}. Mend it if you edited it, or download the export again.`);
    }
    throw new UserError(`${name} is not valid UTF-8 text. Save it as UTF-8, or download the export again.`);
  }
}

/** Null when a follower finds no place of its own, as when a key is repeated. Parsing it whole then decides. */
function parseInParts(bytes: Uint8Array, offset: number, borders: number[]): object | null {
  let done = 0;
  const textUpTo = (border = offset + bytes.length): string =>
    decoder.decode(bytes.subarray(done, (done = border - offset)));
  const parts: Part[] = [];
  let outline = "";
  for (let index = 0; index < borders.length; index += 2) {
    const between = textUpTo(borders[index]);
    const value: unknown = JSON.parse(textUpTo(borders[index + 1]));
    const id = NEXT_ID.exec(between)?.[1];
    if (id) parts.at(-1)?.followers.push([id, value]);
    else outline += `${between}[${parts.push({ value, followers: [] }) - 1}]`;
  }
  const whole = JSON.parse(outline + textUpTo()) as Record<string, unknown>;
  return putBack(parts, whole) === borders.length / 2 - parts.length ? whole : null;
}

/** Every array two levels inside the outline stands for a part, and holds its number. Counts the followers placed. */
function putBack(parts: Part[], outline: Record<string, unknown>): number {
  const partFor = (value: unknown): Part =>
    (Array.isArray(value) && parts[value[0] as number]) || { value, followers: [] };
  let placed = 0;
  for (const [name, child] of Object.entries(outline)) {
    if (Array.isArray(child)) outline[name] = child.map((item) => partFor(item).value);
    else if (typeof child === "object" && child !== null) {
      const members = new Map<string, unknown>();
      for (const [key, member] of Object.entries(child)) {
        const { value, followers } = partFor(member);
        members.set(key, value);
        for (const follower of followers) members.set(follower[0], follower[1]);
      }
      placed += members.size - Object.keys(child).length;
      outline[name] = name === BY_ID ? members : Object.fromEntries(members);
    }
  }
  return placed;
}
