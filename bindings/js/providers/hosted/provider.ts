import { ConfigError, ProviderError } from "../../errors.js";
import { createProvider, type ProviderReply, type ProviderRequest } from "../../model/provider.js";
import type { Provider, Question, Questions, RawAnswer } from "../../model/types.js";
import { isObject } from "../../values.js";
import { checkOptions } from "../faults.js";
import type { HeaderMap } from "../http/headers.js";
import { authorizing, type KeySource, requiredKey } from "../http/secrets.js";
import { type Endpoint, type Reply, TRANSPORT_OPTIONS, Transport, type TransportOptions } from "../http/transport.js";
import { at, type JsonObject, mapValues } from "../json.js";
import { checkJevLimits } from "./limits.js";

const DEFAULT_TIMEOUT_MS = 10_000;
const OPTIONS = ["url", "apiKey", "defaultModel", ...TRANSPORT_OPTIONS];
/** Any name with a word for an address in it, but not `security`, `hourly` or `database`; and some common slips. */
const LIKE_AN_OPTION = /(?<!sec|ho)ur[li]|(?<!data)base|endpoint|host|^(model(_?id|_?name)?|timeout|(max_?)?retries)$/i;

/** Other unknown options are ignored, as huncho ignores them: programs spread wider settings into these. */
function isMeant(name: string, value: unknown): boolean {
  const isAddress = value instanceof URL || (typeof value === "string" && /^\s*https?:/i.test(value));
  return value !== undefined && name !== "referer" && name !== "title" && (isAddress || LIKE_AN_OPTION.test(name));
}

export interface HostedOptions extends TransportOptions {
  /** Read from the provider's environment variable when left out. */
  apiKey?: string | undefined;
  /** The whole URL to post to. */
  url?: string | undefined;
  defaultModel?: string | undefined;
}

/** What is wrong with one answer in a reply. */
export class Mismatch extends Error {}

/** A service that takes questions and gives answers, and its form of both. */
export interface Service extends KeySource, Omit<Endpoint, "timeoutMs"> {
  defaultModel: string;
  /** The body and the headers that depend on the request. Throws for one that the service would refuse. */
  encode(request: ProviderRequest): { body: unknown; headers?: HeaderMap };
  /** Throws a `Mismatch` for an answer that does not fit its question. */
  decodeAnswer(answer: JsonObject, question: Question, id: string, reply: unknown): RawAnswer;
  decodeCall(reply: Reply): Omit<ProviderReply, "answers">;
}

export function hostedProvider(service: Service, options: HostedOptions, headers = options.headers): Provider {
  const { provider } = service;
  checkOptions(provider, options, OPTIONS, isMeant);
  const { fetch, retries, timeoutMs } = options;
  const transport = new Transport(
    { ...service, url: options.url ?? service.url, timeoutMs: DEFAULT_TIMEOUT_MS },
    { fetch, retries, timeoutMs, headers },
  );

  async function evaluate(request: ProviderRequest): Promise<ProviderReply> {
    const { model, state, questions, signal } = request;
    if (Object.keys(questions).length === 0) throw new ConfigError(`${provider}: ask at least one question`);
    // A router may offer other models, whose limits are not known here.
    if (provider === "jev" || /\bjev\b/.test(model)) checkJevLimits(provider, state, questions);
    const { body, headers } = service.encode(request);
    const reply = await transport.post(body, signal, headers);
    return { answers: decodeAnswers(reply.json, questions), ...service.decodeCall(reply) };
  }

  function decodeAnswers(reply: unknown, questions: Questions): Record<string, RawAnswer> {
    const unusable = (message: string, shown: unknown, more?: ErrorOptions) => {
      const body = transport.excerpt(JSON.stringify(shown));
      return new ProviderError(`${provider}: ${message}`, { provider, retryable: false, body, ...more });
    };
    const answers = at(reply, "answers");
    if (!isObject(answers)) throw unusable("response has no answers", reply);
    const mismatch = (id: string, fault: string) => {
      const cause = new Error(transport.excerpt(`the answer to ${JSON.stringify(id)} ${fault}`));
      return unusable("response answers do not match questions", answers, { cause });
    };
    const unasked = Object.keys(answers).find((id) => !Object.hasOwn(questions, id));
    if (unasked !== undefined) throw mismatch(unasked, "was not asked for");
    return mapValues(questions, (question, id) => {
      const answer = at(answers, id);
      if (!isObject(answer)) throw mismatch(id, "is missing");
      if (answer.type === "refusal") throw mismatch(id, "is a refusal");
      try {
        return service.decodeAnswer(answer, question, id, reply);
      } catch (error) {
        throw error instanceof Mismatch ? mismatch(id, error.message) : error;
      }
    });
  }

  const defaultModel = options.defaultModel ?? service.defaultModel;
  return authorizing(createProvider({ name: provider, defaultModel, evaluate }), () => {
    transport.authorize(requiredKey(service, options.apiKey));
  });
}
