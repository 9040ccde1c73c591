// The fields of an answer, each read as its type or refused.

import { isObject } from "../../values.js";
import * as wasm from "../../wasm/index.js";
import { isFiniteNumber, type JsonObject } from "../json.js";
import { Mismatch } from "./provider.js";

export function expectType(answer: JsonObject, type: string): void {
  if (answer.type !== type) throw new Mismatch(`is not of type ${type}`);
}

export function numberIn(answer: JsonObject, field: string): number {
  const value = answer[field];
  if (!isFiniteNumber(value)) throw new Mismatch(`has no number for ${JSON.stringify(field)}`);
  return value;
}

export function choiceIn(answer: JsonObject): string {
  if (typeof answer.choice !== "string") throw new Mismatch("has no choice");
  return answer.choice;
}

export function probabilitiesIn(answer: JsonObject): JsonObject {
  if (!isObject(answer.probabilities)) throw new Mismatch("has no probabilities");
  return answer.probabilities;
}

/** The confidence of an answer that states none. */
export function impliedConfidence(probabilities: JsonObject): number {
  const values = Object.keys(probabilities).map((key) => numberIn(probabilities, key));
  if (values.length === 0) throw new Mismatch("has no probabilities");
  return wasm.margin(Float64Array.from(values));
}
