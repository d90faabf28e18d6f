import { resultsOf } from "../side-by-side";
import type { Store } from "../store";

/** Gives each file that exists to `use`, in order, and holds only a few in memory. */
export async function readEach(
  store: Store,
  paths: string[],
  use: (path: string, text: string) => Promise<void> | void,
): Promise<void> {
  for await (const [path, text] of resultsOf(paths, (one) => store.read(one))) if (text !== null) await use(path, text);
}
