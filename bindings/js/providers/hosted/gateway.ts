import type { ProviderRequest } from "../../model/provider.js";
import type { Provider, Question, RawAnswer } from "../../model/types.js";
import { at, isFiniteNumber, type JsonObject, mapValues, textOf, tokenCount } from "../json.js";
import { choiceIn, expectType, impliedConfidence, numberIn, probabilitiesIn } from "./fields.js";
import { type HostedOptions, hostedProvider, Mismatch, type Service } from "./provider.js";

export type GatewayOptions = HostedOptions;

/** The gateway has two routes, which differ in the name of a header and in how the state is sent. */
const encodeFor =
  (route: "Decision" | "Evaluation") =>
  ({ model, state, questions }: ProviderRequest) => {
    const part = typeof state === "string" ? { type: "text", text: state } : { type: "json", value: state };
    return {
      body: {
        ...(route === "Decision" ? { stateParts: [part] } : { state }),
        questions: mapValues(questions, (each) => (each.type === "noul" ? { ...each, type: "boolean" } : each)),
      },
      headers: {
        "Ai-Gateway-Protocol-Version": "0.0.1",
        "Ai-Gateway-Auth-Method": "api-key",
        [`Ai-${route}-Model-Specification-Version`]: "4",
        "Ai-Model-Id": model,
      },
    };
  };

function decodeAnswer(answer: JsonObject, question: Question, id: string, reply: unknown): RawAnswer {
  expectType(answer, question.type === "noul" ? "boolean" : question.type);
  if (question.type === "noul") return { type: "noul", noul: numberIn(answer, "probability") };

  const options = { ...question.criteria } as JsonObject;
  const given = probabilitiesIn(answer);
  const probabilities = mapValues(options, (_, option) => numberIn(given, option));
  if (Object.keys(given).length > Object.keys(options).length)
    throw new Mismatch("weighs an option that was not offered");
  const stated = at(reply, "providerMetadata", "typesafe", "confidence", id);
  const confidence = isFiniteNumber(stated) ? Math.min(1, Math.max(0, stated)) : impliedConfidence(probabilities);

  if (question.type === "choice") {
    const choice = choiceIn(answer);
    if (!Object.hasOwn(options, choice)) throw new Mismatch("chooses an option that was not offered");
    return { type: "choice", choice, probabilities, confidence };
  }
  const score = numberIn(answer, "score");
  if (score < 0 || score > question.criteria.length - 1) throw new Mismatch("has a score outside the levels");
  return { type: "score", score, probabilities, confidence, legend: mapValues(options, textOf) };
}

const SERVICE: Service = {
  provider: "gateway",
  factory: "createGateway",
  variable: "AI_GATEWAY_API_KEY",
  url: "https://ai-gateway.vercel.sh/v4/ai/decision-model",
  defaultModel: "typesafe-ai/jev",
  idHeaders: ["x-vercel-id", "x-request-id"],
  alsoRetry: 409,
  encode: encodeFor("Decision"),
  decodeAnswer,
  decodeCall: ({ json, requestId }) => ({
    usage: {
      inputTokens: tokenCount(at(json, "usage", "inputTokens")),
      outputTokens: tokenCount(at(json, "usage", "outputTokens")),
    },
    requestId,
  }),
};

/** A provider of the decision models on Vercel's AI Gateway. A `url` ending in `/evaluation-model` gets that route's form. */
export function createGateway(options: GatewayOptions = {}): Provider {
  const isEvaluation = /\/evaluation-model\/?([?#]|$)/.test(options.url ?? "");
  return hostedProvider(isEvaluation ? { ...SERVICE, encode: encodeFor("Evaluation") } : SERVICE, options);
}

/** Vercel's AI Gateway, with the key in `AI_GATEWAY_API_KEY`. */
export const gateway: Provider = /* @__PURE__ */ createGateway();
