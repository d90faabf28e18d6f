// The import modal on large exports.
import { rmSync } from "node:fs";
import type { Host } from "../test/support/browser";
import { CONVERSATIONS_PER_MB } from "./listing";
import { chooseExport, inHost, watchTasks } from "./plugin";
import { makeExport, percentile, report, zipped } from "./support";

/** Times run in the page, from the moment that the file is chosen. */
async function list(host: Host, path: string) {
  const longestTask = await watchTasks(host);
  const firstRows = host.run(async () => {
    // The command palette's field fires this event too.
    const isChooser = ({ target }: Event) => (target as HTMLInputElement).type === "file";
    await new Promise((resolve) => document.addEventListener("change", (e) => isChooser(e) && resolve(e), true));
    const start = performance.now();
    while (!document.querySelector(".insightmesh-row")) await new Promise(requestAnimationFrame);
    const ms = performance.now() - start;
    while (document.querySelector(".insightmesh-picker-bar :disabled")) await sleep(50);
    return ms;
  });
  await chooseExport(host, path);
  return { firstRows: await firstRows, longestTask: await longestTask() };
}

/** From each key going down to the frame after its result. */
async function keystrokes(host: Host, text: string) {
  await host.run(() => {
    const times: number[] = [];
    const painted = (since: number) => () => setTimeout(() => times.push(performance.now() - since));
    document.addEventListener("keydown", ({ timeStamp }) => {
      document.addEventListener("input", () => requestAnimationFrame(painted(timeStamp)), { once: true });
    });
    Object.assign(window, { times });
  });
  await host.page.keyboard.type(text, { delay: 300 });
  return host.page.evaluate<number[]>("times");
}

export async function picker() {
  for (const megabytes of [200, 700]) {
    const { path } = makeExport("chatgpt", megabytes * CONVERSATIONS_PER_MB.chatgpt);
    for (const [form, file] of Object.entries({ plain: path, zipped: await zipped(path) })) {
      const { firstRows, longestTask } = await inHost({}, (host) => list(host, file));
      report(`${megabytes} MB, ${form}: first rows`, firstRows, " ms", 300);
      report(`${megabytes} MB, ${form}: longest task`, longestTask, " ms", 100);
      rmSync(file);
    }
  }
  const times = await inHost({}, async (host) => {
    await list(host, makeExport("chatgpt", 20_000, "--exchanges=1").path);
    return keystrokes(host, "about the ");
  });
  report("Slowest keystroke in 20,000 rows", percentile(times, 1), " ms", 50);
}
