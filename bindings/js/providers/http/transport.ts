import { sleep, withController } from "../../abort.js";
import { ConfigError, ProviderError } from "../../errors.js";
import { wholeNumber } from "../faults.js";
import { credentialsIn, type HeaderMap, mergeHeaders } from "./headers.js";
import { isPassing, waitAfter } from "./retry.js";
import { Redactor } from "./secrets.js";

const DEFAULT_RETRIES = 4;
const EXCERPT_LENGTH = 300;
const LARGEST_REPLY_MIB = 16;
/** A timer set for longer than this fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type Fetch = (
  url: string,
  init: { method: "POST"; headers: Record<string, string>; body: string; signal: AbortSignal },
) => Promise<Response>;

export interface TransportOptions {
  /** Used in place of the global `fetch`. */
  fetch?: Fetch | undefined;
  /** How many more attempts follow one that failed in a way that may pass. 4 by default. */
  retries?: number | undefined;
  /** How long each attempt may take, to the end of its reply. `Infinity` sets no limit. */
  timeoutMs?: number | undefined;
  /** Sent with each request. They lose to the provider's own, except for `Content-Type`. */
  headers?: HeaderMap | undefined;
}

export const TRANSPORT_OPTIONS = ["fetch", "retries", "timeoutMs", "headers"];

/** What a transport needs to know of a service. */
export interface Endpoint {
  provider: string;
  url: string;
  /** For callers who name none. */
  timeoutMs: number;
  /** Headers that may hold the request's id, the best first. */
  idHeaders: readonly string[];
  /** A status that this service, unlike others, gives for a passing failure. */
  alsoRetry?: number | undefined;
}

export interface Reply {
  json: unknown;
  requestId: string | undefined;
}

interface Received {
  response: Response;
  /** Undefined when the body is too large. */
  text: string | undefined;
}

/** Posts JSON to one URL, and gives every failure the shape of a `ProviderError` with no key in it. */
export class Transport {
  readonly #endpoint: Endpoint;
  readonly #fetch: Fetch | undefined;
  readonly #retries: number;
  readonly #timeoutMs: number;
  readonly #extraHeaders: HeaderMap | undefined;
  #headers: HeaderMap = {};
  #redactor = new Redactor([]);

  constructor(endpoint: Endpoint, options: TransportOptions) {
    const { provider, url } = endpoint;
    const { fetch, retries = DEFAULT_RETRIES, timeoutMs = endpoint.timeoutMs, headers } = options;
    if (!(typeof timeoutMs === "number" && timeoutMs > 0)) {
      throw new ConfigError(`${provider}: timeoutMs must be a number above 0`);
    }
    // What an address means is up to a `fetch` of the caller's own.
    if (!fetch) checkUrl(provider, url);
    else if (typeof fetch !== "function") throw new ConfigError(`${provider}: fetch must be a function`);
    this.#endpoint = endpoint;
    this.#fetch = fetch;
    this.#retries = wholeNumber(provider, "retries", retries, 0);
    this.#timeoutMs = Math.min(timeoutMs, LONGEST_TIMER_MS);
    this.#extraHeaders = headers;
  }

  /** Sets the key that requests carry, if any. */
  authorize(key: string | undefined): void {
    const bearer = key === undefined ? {} : { Authorization: `Bearer ${key}` };
    const json = { "Content-Type": "application/json" };
    this.#headers = mergeHeaders(this.#endpoint.provider, json, this.#extraHeaders, bearer);
    this.#redactor = new Redactor([key ?? "", ...credentialsIn(this.#extraHeaders, this.#endpoint.url)]);
  }

  async post(payload: unknown, signal: AbortSignal | undefined, ownHeaders?: HeaderMap): Promise<Reply> {
    const { provider, alsoRetry } = this.#endpoint;
    const headers = ownHeaders ? mergeHeaders(provider, this.#headers, ownHeaders) : { ...this.#headers };
    const body = JSON.stringify(payload);
    for (let attempts = 1; ; attempts++) {
      let received: Received | undefined;
      let cause: unknown;
      try {
        received = await this.#attempt(headers, body, signal);
      } catch (thrown) {
        signal?.throwIfAborted();
        cause = thrown;
      }
      if (received) {
        const { ok, status } = received.response;
        if (ok) return this.#parse(received);
        if (!isPassing(status) && status !== alsoRetry) throw this.#httpError(received, "", false);
      }
      const wait = attempts > this.#retries ? undefined : waitAfter(attempts, received?.response.headers);
      if (wait === undefined) throw this.#giveUp(attempts, received, cause);
      await sleep(wait, signal);
    }
  }

  /** The start of `text`, fit to put in an error. */
  excerpt(text: string | undefined): string | undefined {
    return this.#redactor.text(text ?? "").slice(0, EXCERPT_LENGTH) || undefined;
  }

  async #attempt(headers: Record<string, string>, body: string, signal: AbortSignal | undefined): Promise<Received> {
    const send = this.#fetch ?? globalThis.fetch;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let response: Response | undefined;
    try {
      return await withController(signal, async (controller) => {
        const timeOut = () => controller.abort(new DOMException(`no reply in ${this.#timeoutMs} ms`, "TimeoutError"));
        timer = setTimeout(timeOut, this.#timeoutMs);
        response = await send(this.#endpoint.url, { method: "POST", headers, body, signal: controller.signal });
        return { response, text: await readText(response) };
      });
    } catch (thrown) {
      // A failing status says all that matters, even when its body is lost.
      if (response && !response.ok && !signal?.aborted) return { response, text: "" };
      throw thrown;
    } finally {
      clearTimeout(timer);
    }
  }

  #parse(received: Received): Reply {
    const { response, text } = received;
    if (text === undefined) throw this.#httpError(received, ` body is over ${LARGEST_REPLY_MIB} MiB`, false);
    try {
      return { json: this.#redactor.json(text), requestId: this.#requestId(response) };
    } catch (thrown) {
      // The parser quotes a few characters of the body, which could be a piece of a key.
      const cause = this.#redactor.text(text) === text ? thrown : new SyntaxError("the body is not JSON");
      throw this.#httpError(received, " body is not JSON", false, { cause });
    }
  }

  #giveUp(attempts: number, received: Received | undefined, thrown: unknown): ProviderError {
    const { provider } = this.#endpoint;
    const after = ` after ${attempts} ${attempts === 1 ? "attempt" : "attempts"}`;
    if (received) return this.#httpError(received, after, true);
    const cause = this.#redactor.error(thrown);
    return new ProviderError(`${provider}: request failed${after}`, { provider, retryable: true, cause });
  }

  #httpError({ response, text }: Received, detail: string, retryable: boolean, more?: ErrorOptions): ProviderError {
    const { provider } = this.#endpoint;
    const { status } = response;
    const body = this.excerpt(text);
    const message = `${provider}: HTTP ${status}${detail}${body ? `: ${body}` : ""}`;
    return new ProviderError(message, {
      provider,
      retryable,
      status,
      requestId: this.#requestId(response),
      body,
      ...more,
    });
  }

  #requestId({ headers }: Response): string | undefined {
    const id = this.#endpoint.idHeaders.map((name) => headers.get(name)).find(Boolean);
    return id ? this.#redactor.text(id) : undefined;
  }
}

/** The message leaves the URL out, since it may hold a key. */
function checkUrl(provider: string, text: string): void {
  const page = globalThis.location?.href;
  const url = URL.canParse(text, page) ? new URL(text, page) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ConfigError(`${provider}: the URL must be whole, and start with http:// or https://`);
  }
  if (url.username || url.password) {
    throw new ConfigError(`${provider}: the URL holds a user name or password; pass it as apiKey or in headers`);
  }
}

async function readText(response: Response): Promise<string | undefined> {
  if (!response.body?.getReader) return response.text();
  const reader = response.body.getReader();
  const decoder = new TextDecoder();
  let text = "";
  for (let size = 0; size <= LARGEST_REPLY_MIB * 2 ** 20;) {
    const { done, value } = await reader.read();
    if (done) return text + decoder.decode();
    size += value.length;
    text += decoder.decode(value, { stream: true });
  }
  await reader.cancel();
  return undefined;
}
