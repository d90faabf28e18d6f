import delay from "delay";

/**
 * Does a job again and again, with a pause before each time. One that fails is made up for by the next.
 * Gives a function that stops it, and waits for the job that is under way.
 */
export function repeat(pauseMs: number, job: () => Promise<unknown>): () => Promise<void> {
  const stopped = new AbortController();
  const { signal } = stopped;
  const repeating = (async (): Promise<void> => {
    while (!signal.aborted)
      await delay(pauseMs, { signal })
        .then(job)
        .catch(() => undefined);
  })();
  return () => {
    stopped.abort();
    return repeating;
  };
}
