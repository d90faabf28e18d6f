import { describeProgress } from "../pipeline/describe";
import type { ImportProgress } from "../pipeline/tally";
import { printNotice } from "./output";

const WIDTH = 20;
const REDRAW_MS = 100;

/** One line on a terminal. Anywhere else it only says why a run is waiting. */
export function progressBar(): { show: (progress: ImportProgress) => void; clear: () => void } {
  const { stderr } = process;
  let drawn = 0;
  let lastNotice: string | null = null;
  const clear = (): void => void (stderr.isTTY && drawn > 0 && stderr.write("\r\x1b[K"));
  const show = (progress: ImportProgress): void => {
    if (progress.notice && progress.notice !== lastNotice) {
      clear();
      printNotice((lastNotice = progress.notice));
    }
    if (!stderr.isTTY || Date.now() - drawn < REDRAW_MS) return;
    drawn = Date.now();
    const bar = "█".repeat(Math.round(progress.fraction * WIDTH)).padEnd(WIDTH, "░");
    stderr.write(`\r\x1b[K${`${bar} ${describeProgress(progress).join(" · ")}`.slice(0, (stderr.columns || 80) - 1)}`);
  };
  return { show, clear };
}
