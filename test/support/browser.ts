import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type * as obsidian from "obsidian";
import type { Locator, Page, Request } from "playwright-core";
import { builtPlugin } from "./build";
import { newContext } from "./host/chromium";
import { WRITES } from "./host/file-calls";
import type { App } from "./host/page/app";
import { type Fault, HostServer } from "./host/server";
import { scratchFolder } from "./scratch";

export interface HostOptions {
  /** The vault's folder. By default a new, empty one. */
  vault?: string;
  /** Written into the vault first, by path. */
  files?: Record<string, string>;
  /** A folder with the plugin's three files, or "installed" for those in the vault. By default, today's build. */
  plugin?: string;
  /** The plugin's data.json. */
  settings?: object;
  secrets?: Record<string, string>;
  mobile?: boolean;
  theme?: "light" | "dark";
  /** Blocks loopback too. */
  offline?: boolean;
  viewport?: { width: number; height: number };
  /** Device pixels for each CSS pixel, for sharp screenshots. */
  scale?: number;
}

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** What `unloadPlugin` should give. */
export const NOTHING_LEFT = { timers: [], listeners: [], requests: [] };

/** The plugin, running in the test host. */
export class Host {
  /** Uncaught errors and uses of what the host lacks. `close` fails on any that a test has not taken out. */
  readonly errors: string[] = [];
  private readonly requests = new Set<Request>();

  constructor(
    readonly page: Page,
    readonly vault: string,
    private readonly url: string,
    private readonly server: HostServer,
  ) {
    const context = page.context();
    context.on("weberror", (event) => this.errors.push(event.error().stack || event.error().message));
    context.on("request", (request) => this.requests.add(request));
    context.on("requestfinished", (request) => this.requests.delete(request));
    context.on("requestfailed", (request) => this.requests.delete(request));
  }

  /** The addresses that the page tried to reach and was kept from. */
  get blocked() {
    return this.server.blocked;
  }

  /** Every adapter call so far. */
  get calls() {
    return this.server.calls;
  }

  get writes() {
    return this.calls.filter(({ op }) => op in WRITES);
  }

  /** Runs a function in the page. It cannot see the test's variables: pass what it needs as `data`. */
  run<Result, Data = undefined>(job: (app: App, api: typeof obsidian, data: Data) => Result, data?: Data) {
    return this.page.evaluate<Awaited<Result>>(`(${job})(app, host.obsidian, ${JSON.stringify(data)})`);
  }

  /** Runs a command as a user does, by keyboard through the palette. */
  async command(name: string) {
    await this.page.keyboard.press("Control+p");
    const input = this.page.getByPlaceholder("Select a command...");
    if (!(await input.isVisible())) throw new Error("The command palette did not open. Is a modal or menu in the way?");
    await input.fill(name);
    const [offered] = await this.page.locator(".prompt .is-selected").allTextContents();
    await this.page.keyboard.press(offered?.endsWith(name) ? "Enter" : "Escape");
    if (!offered?.endsWith(name)) throw new Error(`The command palette does not offer "${name}".`);
  }

  /** Opens a note by its path or link text, in reading mode unless told otherwise. */
  async open(link: string, mode: "preview" | "source" = "preview") {
    await this.run(
      async ({ metadataCache, workspace }, { getLinkpath }, { link, mode }) => {
        if (!metadataCache.getFirstLinkpathDest(getLinkpath(link), "")) throw new Error(`There is no note "${link}".`);
        await workspace.openLinkText(link, "", false, { state: { mode } });
        await sleep(0);
      },
      { link, mode },
    );
  }

  activeFile() {
    return this.run((app) => app.workspace.getActiveFile()?.path);
  }

  /** The page that shows the settings: a second window on a desktop. Escape closes it. */
  async openSettings() {
    const popup = this.url.includes("mobile") ? this.page : this.page.waitForEvent("popup");
    await this.command("Open settings");
    return popup;
  }

  /** The addresses that would have opened in the system's browser. */
  openedLinks() {
    return this.page.evaluate<string[]>("host.openedLinks");
  }

  /** Holds back the metadata cache, and gives the function that lets it catch up. */
  async holdMetadata() {
    await this.run((app) => app.metadataCache.hold(true));
    return () => this.run((app) => app.metadataCache.hold(false));
  }

  /**
   * Strikes at the nth write from now, counting only paths that match, and resolves then. After "kill" or "torn" the
   * app is gone until `restart`; "full" lasts until then. A function runs just before the write, as a user's edit.
   */
  async atWrite(nth: number, fault: Fault | (() => void), matching = /./) {
    await new Promise<void>((resolve) => {
      this.server.beforeWrite = (path) => {
        if (!matching.test(path) || --nth > 0) return;
        this.server.beforeWrite = fault === "full" ? () => fault : undefined;
        resolve();
        return typeof fault === "function" ? void fault() : fault;
      };
    });
    if (fault === "kill" || fault === "torn") await this.page.goto("about:blank");
  }

  /** Ends the app without warning, and starts it again. Secrets, local storage and the layout are kept. */
  async restart() {
    for (const other of this.page.context().pages()) if (other !== this.page) await other.close();
    await this.page.goto("about:blank");
    this.server.beforeWrite = undefined;
    this.requests.clear();
    await this.page.goto(this.url, { timeout: 0 });
    await this.page.evaluate("host.ready");
    if (this.errors.length > 0) throw new Error(`The page had errors:\n${this.errors.splice(0).join("\n")}`);
  }

  /** Switches the plugin off, and lists what it left running. */
  async unloadPlugin() {
    await this.run(async (app) => (app.plugins.disablePlugin(), await sleep(100)));
    const left = await this.page.evaluate<{ timers: string[]; listeners: string[] }>("host.leaks()");
    const requests = [
      ...[...this.requests].map((each) => each.url()),
      ...[...this.server.requests].map(({ url }) => url),
    ];
    return { ...left, requests };
  }

  loadPlugin() {
    return this.run((app) => app.plugins.enablePlugin());
  }

  async close() {
    await this.page.context().close();
    this.server.close();
    if (this.errors.length > 0) throw new Error(`The page had errors:\n${this.errors.splice(0).join("\n")}`);
  }
}

/** Opened inside a test, a host closes when that test ends. Elsewhere, call `close`. */
export async function openHost(options: HostOptions = {}) {
  const { vault = scratchFolder(), plugin = builtPlugin(), mobile = false, theme = "light", offline } = options;
  writeFiles(vault, options.files ?? {});
  const server = await new HostServer({ vault, plugin, offline }).listen();
  const dataFile = `${server.configDir}/plugins/${server.manifest.id}/data.json`;
  if (options.settings) writeFiles(vault, { [dataFile]: JSON.stringify(options.settings) });

  const context = await newContext({
    viewport: options.viewport ?? (mobile ? { width: 375, height: 812 } : { width: 1280, height: 800 }),
    deviceScaleFactor: options.scale,
    hasTouch: mobile,
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
  }).catch((error) => {
    server.close();
    throw error;
  });
  // tsx wraps named functions in this helper, also those that a benchmark sends to the page.
  await context.addInitScript("window.__name = (value) => value");
  const secrets = JSON.stringify(JSON.stringify(options.secrets ?? {}));
  await context.addInitScript(`if (location.host) localStorage.secrets ??= ${secrets}`);
  const url = `${server.url}?theme=${theme}${mobile ? "&mobile" : ""}`;
  const host = new Host(await context.newPage(), vault, url, server);

  const vitest = process.env.VITEST ? await import("vitest") : undefined;
  if (vitest?.TestRunner.getCurrentTest()) vitest.onTestFinished(() => host.close());
  await host.restart().catch(async (error) => {
    await host.close();
    throw error;
  });
  return host;
}

/** Presses Tab until the control has the focus, and then a key on it. */
export async function byKeyboard(control: Locator, key = "Enter", tab: "Tab" | "Shift+Tab" = "Tab") {
  const { keyboard } = control.page();
  for (let presses = 0; !(await control.evaluate((el) => el === el.ownerDocument.activeElement)); presses++) {
    if (presses > 60) throw new Error(`The keyboard cannot reach ${control}.`);
    await keyboard.press(tab);
  }
  await keyboard.press(key);
}
