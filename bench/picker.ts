// The import modal on large exports, and what the plugin adds to Obsidian's start.
import { execFileSync } from "node:child_process";
import { createReadStream, createWriteStream, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { ZipWriter } from "@zip.js/zip.js";
import { type Host, openHost } from "../test/support/browser";
import { REPOSITORY, scratchFolder } from "../test/support/scratch";

const MAKE_EXPORT = join(REPOSITORY, "../shared/tools/make-export.mjs");
const CONVERSATIONS_PER_MB = 26;

function makeExport(conversations: number, exchanges = 8) {
  const out = join(scratchFolder(), "conversations.json");
  const options = { format: "chatgpt", conversations, exchanges, out, seed: Date.now() % 100_000 };
  execFileSync(process.execPath, [
    MAKE_EXPORT,
    ...Object.entries(options).map(([name, value]) => `--${name}=${value}`),
  ]);
  return out;
}

async function zipped(path: string) {
  const writer = new ZipWriter(Writable.toWeb(createWriteStream(`${path}.zip`)), { useWebWorkers: false });
  await writer.add("conversations.json", Readable.toWeb(createReadStream(path)) as ReadableStream);
  await writer.close();
  return `${path}.zip`;
}

/** Times run in the page, from the moment that the file is chosen. */
async function list(host: Host, path: string) {
  await host.command("Import conversations");
  await host.page.locator("input[multiple]").waitFor({ state: "attached" });
  const timing = host.run(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    await new Promise((resolve) => document.addEventListener("change", resolve, { capture: true, once: true }));
    const start = performance.now();
    const tasks = [0];
    new PerformanceObserver((seen) => tasks.push(...seen.getEntries().map(({ duration }) => duration))).observe({
      type: "longtask",
    });
    while (!document.querySelector(".insightmesh-row")) await frame();
    const firstRows = performance.now() - start;
    while (document.querySelector(".insightmesh-picker-bar :disabled")) await sleep(50);
    const whole = performance.now() - start;
    await sleep(100);
    return { "first rows, ms": firstRows, "longest task over 50 ms": Math.max(...tasks), "whole list, ms": whole };
  });
  await host.page.locator("input[multiple]").setInputFiles(path, { timeout: 0 });
  return timing;
}

/** From each key going down to the frame after its result, sorted. */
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
  return (await host.page.evaluate<number[]>("times")).sort((a, b) => a - b);
}

async function startUp(host: Host) {
  const times: number[] = [];
  while (times.length < 7) {
    await host.unloadPlugin();
    // A new comment keeps the browser from reusing what it compiled last time.
    await host.page.evaluate("void (app.plugins.files.main += `\\n// ${Math.random()}`)");
    times.push(
      await host.run(async (app) => {
        const start = performance.now();
        await app.plugins.enablePlugin();
        return performance.now() - start;
      }),
    );
  }
  return times.sort((a, b) => a - b)[3];
}

async function inHost(measure: (host: Host) => Promise<Record<string, number>>) {
  const host = await openHost();
  const figures = await measure(host).finally(() => host.close());
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Math.round(value)]));
}

export default async function picker(megabytes = [200, 700]) {
  const listings: Record<string, object> = {};
  for (const size of megabytes) {
    const plain = makeExport(size * CONVERSATIONS_PER_MB);
    const name = `${Math.round(statSync(plain).size / 1e6)} MB`;
    const files = { [name]: plain, [`${name}, zipped`]: await zipped(plain) };
    for (const [label, path] of Object.entries(files)) {
      listings[label] = await inHost((host) => list(host, path));
      rmSync(path);
    }
  }
  console.table(listings);
  console.table(
    await inHost(async (host) => {
      const start = await startUp(host);
      await list(host, makeExport(20_000, 1));
      const times = await keystrokes(host, "about the ");
      return {
        "plugin start, ms": start,
        "keystroke in 20,000 rows, median ms": times[times.length >> 1],
        "keystroke in 20,000 rows, slowest ms": times.at(-1)!,
      };
    }),
  );
}
