import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { createJev, fallback, huncho } from "huncho-wasm";
import { withTracing } from "huncho-wasm/otel";
import { failureOf, KEY, REPLY, REQUEST, replying } from "./support.mjs";

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
const tracer = trace.getTracer("test");
beforeEach(() => exporter.reset());

const answering = replying({ ...REPLY, usage: { input_tokens: 12, output_tokens: 3 } });
const deciding = (name, outcome, fetch = answering) =>
  huncho(name, { model: createJev({ apiKey: KEY, fetch })() })
    .ask(REQUEST.questions)
    .else(outcome);

test("a decision is one span, with its outcome, model and cost", async () => {
  const traced = withTracing(deciding("desk", "wait"), tracer);
  const decision = await traced.decide("text", { key: "T-1", previous: "page" });
  assert.deepEqual([Object.keys(traced), decision.key, decision.previous], [["name", "decide"], "T-1", "page"]);
  const [span, ...others] = exporter.getFinishedSpans();
  assert.deepEqual([span.name, span.status.code, others], ["desk", SpanStatusCode.UNSET, []]);
  assert.deepEqual(span.attributes, {
    "huncho.outcome": "wait",
    "huncho.provider": "jev",
    "huncho.model": "jev-latest",
    "huncho.ms": decision.ms,
    "huncho.usage.input_tokens": 12,
    "huncho.usage.output_tokens": 3,
  });
});

test("a child has a span only if it is traced, and then within its parent's", async () => {
  const middle = deciding("middle", "down").branch({ down: withTracing(deciding("leaf", "refund"), tracer) });
  const { path } = await withTracing(deciding("top", "on").branch({ on: middle }), tracer).decide("text");
  const [leaf, top, ...others] = exporter.getFinishedSpans();
  assert.deepEqual([path, leaf.name, top.name, others], [["on", "down", "refund"], "leaf", "top", []]);
  assert.equal(leaf.parentSpanContext.spanId, top.spanContext().spanId);
});

test("calls queued on one key each reach the model within their own span", async () => {
  const active = [];
  const fetch = (...args) => {
    active.push(trace.getActiveSpan().spanContext().spanId);
    return answering(...args);
  };
  const traced = withTracing(deciding("desk", "wait", fetch), tracer);
  await Promise.all([traced.decide("one"), traced.decide("two")]);
  assert.deepEqual(
    active,
    exporter.getFinishedSpans().map((span) => span.spanContext().spanId),
  );
});

test("a failure is recorded, without the key, and rethrown", async () => {
  const fetch = async () => new Response(`Bad key ${KEY}`, { status: 401 });
  const error = await failureOf(withTracing(deciding("desk", "wait", fetch), tracer).decide("text"));
  const [{ status, events, attributes }] = exporter.getFinishedSpans();
  assert.deepEqual(status, { code: SpanStatusCode.ERROR, message: "jev: HTTP 401" });
  assert.deepEqual([error.status, events[0].attributes["exception.type"]], [401, "ProviderError"]);
  assert(!JSON.stringify([events, attributes]).includes(KEY));
});

test("a reply that quotes the state stays out of the span, and in the error", async () => {
  const quoting = (status) =>
    createJev({ apiKey: KEY, retries: 0, fetch: replying("bad: ann@example.com", { status }) })();
  for (const model of [quoting(422), fallback([quoting(500), quoting(503)])]) {
    const desk = huncho("desk", { model }).ask(REQUEST.questions).else("wait");
    assert.match((await failureOf(withTracing(desk, tracer).decide("ann@example.com"))).message, /ann@/);
  }
  const spans = JSON.stringify(exporter.getFinishedSpans().map(({ status, events }) => [status, events]));
  assert.match(spans, /HTTP 422.*HTTP 500.*HTTP 503/);
  assert.doesNotMatch(spans, /ann@/);
});

test("a throw that is no Error is recorded as one, and rethrown as it was", async () => {
  const decider = withTracing(deciding("desk", "wait"), tracer);
  assert.equal(await failureOf(decider.decide("text", { signal: AbortSignal.abort("left") })), "left");
  assert.equal(exporter.getFinishedSpans()[0].events[0].attributes["exception.message"], "left");
});
