import type { Provider } from "../../model/types.js";
import { type HostedOptions, hostedProvider, type Service } from "./provider.js";
import { decodeAnswer, encode, usageIn } from "./systemone.js";

export type JevOptions = HostedOptions;

const SERVICE: Service = {
  provider: "jev",
  factory: "createJev",
  variable: "TYPESAFE_API_KEY",
  url: "https://api.typesafe.ai/v1/systemone",
  defaultModel: "jev-latest",
  idHeaders: ["x-typesafe-request-id", "x-request-id", "x-vercel-id"],
  encode,
  decodeAnswer,
  decodeCall: ({ json, requestId }) => ({ usage: usageIn(json), requestId }),
};

/** A provider of TypeSafe's Jev models. */
export function createJev(options: JevOptions = {}): Provider {
  return hostedProvider(SERVICE, options);
}

/** Jev, with the key in `TYPESAFE_API_KEY`. */
export const jev: Provider = /* @__PURE__ */ createJev();
