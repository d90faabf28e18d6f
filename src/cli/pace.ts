// What the bin does between stretches of work. Only Ctrl-C and the lock's beat wait for a turn here.
import { setImmediate } from "node:timers/promises";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import type { Pace } from "../breathe";

const YOUNG_BYTES = 2 ** 24;

/**
 * A long job would grow V8's space for new objects to 64 MiB, and be no quicker for it. Its limit can only be set on
 * Node's command line, but its growth can be stopped.
 */
function holdYoungSpace(): void {
  const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space");
  if (young && young.space_size >= YOUNG_BYTES) setFlagsFromString("--semi-space-growth-factor=1");
}

export const pace: Pace = {
  stretchMs: 50,
  pause() {
    holdYoungSpace();
    // To deliver a message, as the plugin does, Node would load its HTTP client.
    return setImmediate();
  },
};
