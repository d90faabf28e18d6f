/** Long enough to keep the overhead small, short enough that typing and painting do not stall. */
let stretchMs = 10;
let lastBreath = 0;

/** For a host without an interface. */
export function breatheEvery(ms: number): void {
  stretchMs = ms;
}

/**
 * Await this in long loops: now and then it lets the interface, timers and signals have a turn.
 * It posts a message because a window in the background throttles timers.
 */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreath < stretchMs) return;
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  lastBreath = performance.now();
}
