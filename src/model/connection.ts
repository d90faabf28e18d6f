import Anthropic, { type ClientOptions as SdkOptions } from "@anthropic-ai/sdk";
import * as z from "zod";
import { UserError } from "../errors";
import { faultOf, type Fault } from "./faults";
import { Gate } from "./gate";
import { Stop } from "./stop";

type Fetch = NonNullable<SdkOptions["fetch"]>;

export interface ConnectionOptions {
  apiKey: string;
  baseUrl?: string;
  /** Aborting with the reason `LEAVE` keeps batches running. Any other reason cancels them. */
  signal?: AbortSignal;
  fetch?: Fetch;
  /** Free of CORS, but gives only whole bodies. Used for batches, and for everything once CORS is refused. */
  fallbackFetch?: Fetch;
  /** Says why a run is waiting. */
  onNotice?: (message: string) => void;
  /** Multiplies the waits between attempts and between looks at a batch. */
  waitScale?: number;
  /** After how much silence a request counts as stalled. */
  silenceMs?: number;
}

const ANTHROPIC_URL = "https://api.anthropic.com";
const SILENCE_MS = 120_000;
const WHOLE_BODY_TIMEOUT_MS = 20 * 60_000;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** Counted in waits and not by the clock, so that a sleeping laptop uses none of it. */
const PATIENCE_MS = 30 * 60_000;
const SERVER_ATTEMPTS = 8;
const FIRST_CONTACT_ATTEMPTS = 3;
/** Replacing a shorter key would garble ordinary words. */
const SHORTEST_SECRET = 8;

/** The SDK takes headers from ANTHROPIC_CUSTOM_HEADERS, the key's among them, and has no option against that. */
class SealedSdk extends Anthropic {
  declare private readonly _options: SdkOptions;

  constructor(options: SdkOptions) {
    super({ webhookKey: null, logLevel: "off", openTelemetry: false, dangerouslyAllowBrowser: true, ...options });
    this._options.defaultHeaders = undefined;
  }
}

/** The API refused one request for good. Others may still succeed. */
export class Rejected extends UserError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** The way to the API, with the one retry policy that all requests share. */
export class Connection {
  readonly stop: Stop;
  readonly gate: Gate;
  private readonly key: string;
  private readonly url: string;
  private hasAnswered = false;
  private corsRefused = false;
  private successes = 0;
  private lastNotice = "";

  constructor(private readonly options: ConnectionOptions) {
    this.stop = new Stop(options.signal ?? new AbortController().signal, options.waitScale);
    this.gate = new Gate(this.stop);
    this.key = options.apiKey.trim();
    this.url = options.baseUrl?.trim() || ANTHROPIC_URL;
  }

  /** Repeats a request until it succeeds, is `Rejected`, or stops the run. */
  async retrying<T>(attempt: () => Promise<T>, route: "live" | "batch" = "live"): Promise<T> {
    const successesBefore = this.successes;
    const failures = new Map<Fault["kind"], number>();
    for (let waitedMs = 0; ;) {
      try {
        const result = await attempt();
        this.successes++;
        this.lastNotice = "";
        return result;
      } catch (error) {
        this.stop.check();
        if (error instanceof UserError) throw error;
        const fault = faultOf(error);
        const count = (failures.get(fault.kind) ?? 0) + 1;
        failures.set(fault.kind, count);
        const backoffMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (count - 1));
        const waitMs = fault.retryAfterMs || backoffMs * (1 - Math.random() / 4);
        waitedMs += waitMs;
        this.giveUpIfHopeless(fault, count, waitedMs, { route, othersSucceed: this.successes > successesBefore });
        this.adaptTo(fault, waitMs);
        await this.stop.wait(waitMs);
      }
    }
  }

  /** An SDK for one attempt. It never retries by itself and reads nothing from the environment. */
  sdk(route: "live" | "batch" = "live"): Anthropic {
    if (!/^[!-~]+$/.test(this.key))
      throw this.stop.fault("The API key is empty or holds stray characters. Enter it again.");
    if (!z.url({ protocol: /^https?$/ }).safeParse(this.url).success)
      throw this.stop.fault("The base URL is not a web address. Correct it, or leave it out to use Anthropic's.");
    const { fallbackFetch, silenceMs = SILENCE_MS } = this.options;
    const fallback = route === "batch" || this.corsRefused ? fallbackFetch : undefined;
    const liveTimeout = Math.ceil(this.hasAnswered ? silenceMs : silenceMs / 8);
    return new SealedSdk({
      apiKey: this.key,
      baseURL: this.url,
      maxRetries: 0,
      timeout: fallback || route === "batch" ? WHOLE_BODY_TIMEOUT_MS : liveTimeout,
      streamIdleTimeout: silenceMs,
      fetch: fallback ?? this.options.fetch,
      middleware: [
        async (request, next) => {
          const response = await next(request);
          this.hasAnswered = true;
          return response;
        },
      ],
    });
  }

  notice(message: string): void {
    if (message !== this.lastNotice) this.options.onNotice?.(message);
    this.lastNotice = message;
  }

  /** A server may quote the key back. */
  redact(text: string): string {
    return this.key.length < SHORTEST_SECRET ? text : text.replaceAll(this.key, "[API key]");
  }

  private giveUpIfHopeless(
    { kind, status, message: raw }: Fault,
    count: number,
    waitedMs: number,
    { route, othersSucceed }: { route: "live" | "batch"; othersSucceed: boolean },
  ): void {
    const message = this.redact(raw);
    // A batch that the API has forgotten is no reason to stop.
    if (kind === "rejected" || (route === "batch" && status === 404))
      throw new Rejected(`The API rejected a request (${message}). Retry it, or try another model.`, status);
    if (kind === "fatal" || (kind === "cors" && (count > 1 || !this.options.fallbackFetch)))
      throw this.stop.fault(message);
    if (kind === "network" && !this.hasAnswered && count >= FIRST_CONTACT_ATTEMPTS)
      throw this.stop.fault(`The API cannot be reached (${message}). Check the network and the base URL.`);
    const isExhausted = kind === "server" && count >= SERVER_ATTEMPTS;
    if (isExhausted && othersSucceed)
      throw new Rejected(`The API keeps failing on a request (${message}). Retry it later.`);
    if (isExhausted || waitedMs > PATIENCE_MS)
      throw this.stop.fault(`The API is not available for now (${message}). Finished work is kept: resume later.`);
  }

  private adaptTo({ kind, status, timedOut }: Fault, waitMs: number): void {
    // To a web page, a refused preflight looks like a dead network.
    if (kind === "cors" || (kind === "network" && !this.hasAnswered && !timedOut)) this.corsRefused = true;
    if (kind === "limit" || status === 529) this.gate.throttle(waitMs);
    if (kind === "limit") this.notice("Slowing down for the account's rate limit.");
    if (kind === "server") this.notice("The API is busy or failing. Trying again.");
    if (kind === "network" && this.hasAnswered) this.notice("The connection is lost. Waiting for it to come back.");
  }
}
