import { breathe } from "../breathe";
import type { Store } from "../store";

/** Files read side by side, to hide a phone's slow storage. */
const READ_AHEAD = 16;

/** Gives each file that exists to `use`, in order, and holds only a few in memory. */
export async function readEach(
  store: Store,
  paths: string[],
  use: (path: string, text: string) => Promise<void> | void,
): Promise<void> {
  for (let start = 0; start < paths.length; start += READ_AHEAD) {
    const group = paths.slice(start, start + READ_AHEAD);
    const files = await Promise.all(group.map(async (path) => ({ path, text: await store.read(path) })));
    for (const { path, text } of files) {
      if (text !== null) await use(path, text);
      await breathe();
    }
  }
}
