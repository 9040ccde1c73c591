import { trace } from "@opentelemetry/api";
import { createGateway, createOpenRouter, fallback, huncho, jev, type Model, noul, withTracing } from "huncho-wasm";
import { createLocal, local } from "huncho-wasm/local";
import { createOpenAI } from "huncho-wasm/openai";
import { exactly } from "./exactly.js";

const model = fallback([jev(), createGateway({ fetch })(), createOpenAI({ baseURL: "" })("small"), local()]);
exactly<Model>()(model);
// @ts-expect-error a provider must be called to give a model
fallback([jev]);
// @ts-expect-error its address goes in url
createOpenRouter({ baseURL: "" });
createLocal({ onProgress: ({ loaded }) => exactly<number>()(loaded) });

const desk = huncho("desk", { model })
  .shape((ticket: { text: string }) => ticket.text)
  .ask({ urgent: noul("Urgent?") })
  .when((a) => a.urgent.yes, "page")
  .else("wait");
const traced = withTracing(desk, trace.getTracer("desk"));
exactly<"page" | "wait">()((await traced.decide({ text: "" }, { key: "a" })).outcome);
// @ts-expect-error tracing keeps the type of the input
traced.decide("text");
