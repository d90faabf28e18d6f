import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { REPOSITORY, scratchRoot } from "../scratch";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];
const WINDOWS_FOLDERS = [process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA];
const USUAL_PLACES = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/opt/google/chrome/chrome",
  "/usr/bin/chromium",
  ...WINDOWS_FOLDERS.flatMap((folder) => (folder ? join(folder, "Google/Chrome/Application/chrome.exe") : [])),
];

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Behind the page's content security policy, a second guard: no name but loopback's resolves.
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
  "--no-proxy-server",
];

function find() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return [...onPath, ...USUAL_PLACES, chromium.executablePath()].find((path) => existsSync(path));
}

function install() {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const run = (program: string, ...args: string[]) => spawnSync(program, args, { env, stdio: ["ignore", 2, 2] });
  if (process.getuid?.() === 0) {
    run("apt-get", "update", "-qq");
    run("apt-get", "install", "-qq", "--no-install-recommends", "chromium");
  }
  if (!find()) run(process.execPath, join(REPOSITORY, "node_modules/playwright-core/cli.js"), "install", "chromium");
}

/** The path of Chrome or Chromium, which is installed first if there is none. */
async function ensureChromium() {
  const given = process.env.CHROME_PATH;
  if (given && !existsSync(given)) throw new Error(`CHROME_PATH is ${given}, but there is no such file.`);
  if (given) return given;

  // Test files run side by side, and only one of them may install.
  const lock = join(scratchRoot(), "installing-chromium");
  if (!find() && mkdirSync(lock, { recursive: true })) {
    install();
    rmdirSync(lock);
  }
  while (existsSync(lock)) await setTimeout(500);
  const found = find();
  if (found) return found;
  throw new Error(
    "The browser tests need Chrome or Chromium, and none could be found or installed. " +
      "Install one (such as with `sudo apt-get install chromium`), or set CHROME_PATH to its program.",
  );
}

const IDLE_MS = 500;
let shared: Promise<Browser> | undefined;
let users = 0;

/** A fresh profile in a browser that this process shares, and that closes soon after its last profile. */
export async function newContext(options: BrowserContextOptions) {
  users++;
  shared ??= ensureChromium().then((executablePath) => chromium.launch({ executablePath, args: FLAGS }));
  const browser = await shared;
  const context = await browser.newContext(options);
  return context.on("close", async () => {
    await setTimeout(IDLE_MS);
    if (--users > 0) return;
    shared = undefined;
    await browser.close();
  });
}
