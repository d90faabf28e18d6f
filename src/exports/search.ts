import type { Conversation } from "./conversation";

/** Without case, accents or width. Upper case, because that makes ß and ss, or σ and ς, the same. */
function fold(text: string): string {
  const plain = (run: string): string =>
    run
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC");
  return text.replace(/[\u0080-\uffff]+/g, plain).toUpperCase();
}

/**
 * Tests whether a conversation has every word of the query, in its title or its messages. A word matches
 * inside a longer one, which serves scripts without spaces. Without exchanges, only the title is searched.
 */
export function matcher(query: string): (title: string, exchanges?: Conversation["exchanges"]) => boolean {
  const words: string[] = fold(query).match(/\S+/g) ?? [];
  return (title, exchanges = []) => {
    let missing = words;
    for (const text of [title, ...exchanges.flatMap(({ user, assistant }) => [user, assistant])]) {
      if (missing.length === 0) break;
      const folded = fold(text);
      missing = missing.filter((word) => !folded.includes(word));
    }
    return missing.length === 0;
  };
}
