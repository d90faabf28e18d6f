import { breathe } from "./breathe";

/** Enough to hide the wait for each file call, and few enough to hold their files in memory. */
export const AT_ONCE = 16;

/**
 * Runs jobs that mostly wait for files, a few at a time, and gives their results in order.
 * A failure is thrown only once the jobs beside it have ended, so nothing is written after it.
 */
export async function* resultsOf<T, R>(items: Iterable<T>, job: (item: T) => Promise<R>): AsyncGenerator<[T, R]> {
  const all = [...items];
  const paired = async (item: T): Promise<[T, R]> => [item, await job(item)];
  for (let start = 0; start < all.length; start += AT_ONCE) {
    const running: Promise<[T, R]>[] = [];
    for (const item of all.slice(start, start + AT_ONCE)) {
      running.push(paired(item));
      // A failure during the breath must not count as unhandled.
      running.at(-1)?.catch(() => undefined);
      await breathe();
    }
    await Promise.allSettled(running);
    for (const result of running) {
      yield await result;
      await breathe();
    }
  }
}

/** All the results at once. */
export async function sideBySide<T, R>(items: Iterable<T>, job: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for await (const [, result] of resultsOf(items, job)) results.push(result);
  return results;
}
