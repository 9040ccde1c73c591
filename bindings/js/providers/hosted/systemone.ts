// The form of requests and answers that TypeSafe defined, and OpenRouter shares.
import type { ProviderRequest } from "../../model/provider.js";
import type { Question, RawAnswer, Usage } from "../../model/types.js";
import { at, type JsonObject, tokenCount } from "../json.js";
import { choiceIn, expectType, numberIn, probabilitiesIn } from "./fields.js";

export const encode = ({ model, state, questions }: ProviderRequest) => ({ body: { model, state, questions } });

/** The answer as it came, with any fields beyond those checked. */
export function decodeAnswer(answer: JsonObject, { type }: Question): RawAnswer {
  expectType(answer, type);
  if (type === "choice") choiceIn(answer);
  else numberIn(answer, type);
  if (type !== "noul") {
    probabilitiesIn(answer);
    numberIn(answer, "confidence");
  }
  return answer as RawAnswer;
}

export const usageIn = (reply: unknown): Usage => ({
  inputTokens: tokenCount(at(reply, "usage", "input_tokens")),
  outputTokens: tokenCount(at(reply, "usage", "output_tokens")),
});
