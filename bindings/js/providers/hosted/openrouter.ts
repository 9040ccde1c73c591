import { ConfigError } from "../../errors.js";
import type { Provider } from "../../model/types.js";
import { aboutQuestion } from "../faults.js";
import { mergeHeaders } from "../http/headers.js";
import { at } from "../json.js";
import { impliedConfidence, probabilitiesIn } from "./fields.js";
import { type HostedOptions, hostedProvider, type Service } from "./provider.js";
import { decodeAnswer, encode, usageIn } from "./systemone.js";

export interface OpenRouterOptions extends HostedOptions {
  /** Your app's URL, by which OpenRouter attributes its calls. */
  referer?: string | undefined;
  /** Your app's name on OpenRouter. */
  title?: string | undefined;
}

const SERVICE: Service = {
  provider: "openrouter",
  factory: "createOpenRouter",
  variable: "OPENROUTER_API_KEY",
  url: "https://openrouter.ai/api/alpha/decisions",
  defaultModel: "~typesafe/jev-latest",
  idHeaders: ["x-request-id", "x-vercel-id"],

  encode(request) {
    for (const [id, { type, criteria }] of Object.entries(request.questions)) {
      if (type === "noul" && (criteria?.true === undefined) !== (criteria?.false === undefined)) {
        throw new ConfigError(`${aboutQuestion("openrouter", id)}: give both criteria, true and false, or neither`);
      }
    }
    return encode(request);
  },

  decodeAnswer(answer, question) {
    if (question.type === "noul") return decodeAnswer(answer, question);
    const confidence = answer.confidence ?? impliedConfidence(probabilitiesIn(answer));
    return decodeAnswer({ ...answer, confidence }, question);
  },

  decodeCall({ json, requestId }) {
    const id = at(json, "id");
    return { usage: usageIn(json), requestId: typeof id === "string" && id ? id : requestId };
  },
};

/** A provider of the decision models on OpenRouter. */
export function createOpenRouter(options: OpenRouterOptions = {}): Provider {
  const { referer, title } = options;
  const headers = mergeHeaders(SERVICE.provider, options.headers, {
    ...(referer && { "HTTP-Referer": referer }),
    ...(title && { "X-Title": title, "X-OpenRouter-Title": title }),
  });
  return hostedProvider(SERVICE, options, headers);
}

/** OpenRouter, with the key in `OPENROUTER_API_KEY`. */
export const openrouter: Provider = /* @__PURE__ */ createOpenRouter();
