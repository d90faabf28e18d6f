export interface Pace {
  stretchMs: number;
  pause: () => Promise<unknown>;
}

/** It posts a message because a window in the background throttles timers. */
async function untilMessage(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
}

/** Long enough to keep the overhead small, short enough that typing and painting do not stall. */
let pace: Pace = { stretchMs: 10, pause: untilMessage };
let lastBreath = 0;

/** For a host without an interface. */
export function setPace(own: Pace): void {
  pace = own;
}

/** Await this in long loops: now and then it lets the interface, timers and signals have a turn. */
export async function breathe(): Promise<void> {
  if (performance.now() - lastBreath < pace.stretchMs) return;
  await pace.pause();
  lastBreath = performance.now();
}
