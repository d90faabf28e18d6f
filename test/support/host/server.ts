import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join, resolve } from "node:path";
import { type WebSocket, WebSocketServer } from "ws";
import { hostBundle } from "./bundle";
import { Disk } from "./disk";
import { fileCalls, WRITES } from "./file-calls";
import { parseMetadata } from "./metadata";
import { type Boot, type Call, normalizePath, pack, type Reply, unpack } from "./protocol";

export interface ServerOptions {
  vault: string;
  /** A folder with main.js, manifest.json and styles.css, or "installed" for those in the vault's config folder. */
  plugin: string;
  port?: number;
  /** Blocks loopback too. */
  offline?: boolean;
}

/** "kill" ends the app before the write and "torn" halfway through it. "full" fails the write. */
export type Fault = "kill" | "torn" | "full";

const LOOPBACK = ["127.0.0.1", "localhost"];
const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test host</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<link rel="stylesheet" href="/app.css"><body><script src="/app.js"></script>`;

function findInstalled(vault: string) {
  for (const configDir of readdirSync(vault).filter((name) => name.startsWith("."))) {
    const plugins = join(vault, configDir, "plugins");
    for (const id of existsSync(plugins) ? readdirSync(plugins) : [])
      if (existsSync(join(plugins, id, "main.js"))) return { configDir, folder: join(plugins, id) };
  }
  throw new Error(`No plugin is installed in ${vault}.`);
}

/** Serves the page on loopback, and answers its calls on the vault's folder. */
export class HostServer {
  url = "";
  readonly configDir: string;
  /** Every adapter call so far. */
  readonly calls: { op: string; path: string }[] = [];
  /** The addresses that the page was kept from reaching. */
  readonly blocked: string[] = [];
  /** The `requestUrl` calls that have not ended. */
  readonly requests = new Set<{ url: string }>();
  beforeWrite?: (path: string) => Fault | undefined;

  private readonly pluginFolder: string;
  private readonly disk: Disk;
  private readonly parsed = new WeakMap<object, string>();
  private readonly closing = new AbortController();
  private readonly http = createServer((request, response) => {
    const found = this.isOwn(request) ? this.resource(request.url?.split("?")[0]) : undefined;
    if (!found) return void response.writeHead(404).end();
    const reach = this.options.offline ? [] : LOOPBACK.map((host) => `http://${host}:*`);
    response.writeHead(200, {
      "content-type": `${found.type}; charset=utf-8`,
      "content-security-policy": `default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: ${reach.join(" ")}`,
    });
    response.end(found.text);
  });
  private readonly sockets = new WebSocketServer({
    noServer: true,
    maxPayload: 0,
  });

  constructor(private readonly options: ServerOptions) {
    const { vault, plugin } = options;
    const found = plugin === "installed" ? findInstalled(vault) : { configDir: ".host-config", folder: plugin };
    this.configDir = found.configDir;
    this.pluginFolder = found.folder;
    this.disk = new Disk(vault, (changes) => this.sockets.clients.forEach((page) => page.send(pack({ changes }))));
    this.http.on("upgrade", (request, socket, head) => {
      if (!this.isOwn(request)) return void socket.destroy();
      const mobile = new URL(request.url!, this.url).searchParams.has("mobile");
      this.sockets.handleUpgrade(request, socket, head, (page) =>
        page.on("message", (frame: Buffer) => void this.answer(page, frame, mobile)),
      );
    });
  }

  get manifest(): Boot["plugin"]["manifest"] {
    return JSON.parse(this.pluginFile("manifest.json"));
  }

  async listen() {
    await once(this.http.listen(this.options.port ?? 0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.http.address() as AddressInfo).port}/`;
    return this;
  }

  close() {
    this.closing.abort();
    this.disk.close();
    for (const page of this.sockets.clients) page.terminate();
    this.http.close().closeAllConnections();
  }

  /** Other sites that are open in the same browser must not get at the folder. */
  private isOwn({ headers: { host = "", origin } }: IncomingMessage) {
    return LOOPBACK.includes(host.split(":")[0]!) && (!origin || origin === `http://${host}`);
  }

  private pluginFile(name: string) {
    return readFileSync(join(this.pluginFolder, name), "utf8");
  }

  private resource(path?: string) {
    if (path === "/") return { type: "text/html", text: PAGE };
    if (path === "/app.js") return { type: "text/javascript", text: hostBundle().script };
    if (path === "/app.css") return { type: "text/css", text: hostBundle().styles };
    if (path === "/boot") return { type: "application/json", text: JSON.stringify(this.boot()) };
  }

  /** Metadata is parsed here and kept across restarts, as Obsidian keeps its cache. */
  private boot(): Boot {
    const entries = [...this.disk.index].map(([path, stat]) => {
      if (stat.type === "file" && path.endsWith(".md") && !this.parsed.has(stat) && this.disk.stat(path))
        this.parsed.set(stat, JSON.stringify(parseMetadata(readFileSync(this.disk.locate(path), "utf8"))));
      return { path: normalizePath(path), stat, metadata: this.parsed.get(stat) };
    });
    const plugin = { manifest: this.manifest, main: this.pluginFile("main.js"), styles: this.pluginFile("styles.css") };
    return { vaultName: basename(resolve(this.options.vault)), configDir: this.configDir, plugin, entries };
  }

  private async answer(page: WebSocket, frame: Buffer, mobile: boolean) {
    if (page.readyState !== page.OPEN) return;
    const { head, body } = unpack<Call>(frame);
    const reply: Reply = { id: head.id };
    let bytes: Uint8Array | undefined;
    try {
      if (head.op === "blocked") this.blocked.push(String(head.args[0]));
      else if (head.op === "request") [reply.value, bytes] = await this.request(head.args, body);
      else {
        const value = this.fileCall(page, head, body, mobile, (reply.changes = []));
        if (value instanceof Uint8Array) bytes = value;
        else reply.value = value;
      }
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      reply.error = mobile ? { message: code ? "The operation failed." : message } : { message, code };
    }
    if (page.readyState === page.OPEN) page.send(pack(reply, bytes));
  }

  private fileCall(page: WebSocket, { op, args }: Call, body: Uint8Array, mobile: boolean, changes: Reply["changes"]) {
    const path = String(args[0]);
    this.calls.push({ op, path });
    const fault = op in WRITES ? this.beforeWrite?.(path) : undefined;
    if (fault === "full") throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    if (fault) page.terminate();
    if (fault === "kill") return;

    const written = args.slice(0, WRITES[op] ?? 0) as string[];
    const before = written.map((path) => this.disk.spelled(path));
    const calls = fileCalls(this.disk, mobile, fault ? body.subarray(0, body.length >> 1) : body);
    const value: unknown = Reflect.apply(calls[op as keyof typeof calls], undefined, args);
    const touched = new Set([...before, ...written.map((path) => this.disk.spelled(path))]);
    for (const path of touched) this.disk.rescan(path, changes);
    // Two writes within a millisecond can leave the same stamp, and the second is a change all the same.
    const stat = op === "write" && changes?.length === 0 ? this.disk.index.get(before[0]!) : undefined;
    if (stat) {
      this.parsed.delete(stat);
      changes?.push({ path: normalizePath(before[0]!), stat });
    }
    return value;
  }

  /** As `requestUrl` does it: outside the page, so with no Origin and no CORS, and the whole body at once. */
  private async request(args: unknown[], body: Uint8Array) {
    const [url, init] = args as [string, RequestInit];
    if (this.options.offline || !LOOPBACK.includes(new URL(url).hostname)) {
      this.blocked.push(url);
      throw new Error("net::ERR_INTERNET_DISCONNECTED");
    }
    const request = { url };
    this.requests.add(request);
    try {
      const sent = body.length > 0 ? new Uint8Array(body) : undefined;
      const response = await fetch(url, { ...init, body: sent, redirect: "manual", signal: this.closing.signal });
      const head = { status: response.status, headers: Object.fromEntries(response.headers) };
      return [head, new Uint8Array(await response.arrayBuffer())] as const;
    } finally {
      this.requests.delete(request);
    }
  }
}
