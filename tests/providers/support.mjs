import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { choice, noul, score } from "huncho-wasm";

export const KEY = "sk-test/0123456789abcdef";
export const REQUEST = { state: "Checkout is down.", questions: { urgent: noul("Is it urgent?") } };
export const REPLY = { answers: { urgent: { type: "noul", noul: 0.9 } } };
export const TOPIC = choice("Which team?", ["billing", "bug"]);
export const SEVERITY = score("How bad is it?", ["low", { level: "high" }]);

/** A server on loopback until the test ends. Request `i` goes to handler `i`, and those after to the last. */
export async function serve(t, ...handlers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const seen = { url, headers, at: performance.now(), closed: once(response, "close"), body: await json(request) };
    handlers[Math.min(requests.push(seen), handlers.length) - 1](response, seen);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const respond = (status, body, headers) => (response) =>
  response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));

/** A `fetch` that always gives `reply`, with a log of its `calls`. */
export function replying(reply, init) {
  const calls = [];
  const fetch = async (url, { headers, body }) => {
    calls.push({ url, headers, body: JSON.parse(body) });
    return Response.json(reply, init);
  };
  return Object.assign(fetch, { calls });
}

export const failureOf = (promise) =>
  promise.then(
    (value) => assert.fail(`gave ${JSON.stringify(value)}`),
    (error) => error,
  );

/** Sets or, with undefined, removes an environment variable until the test ends. */
export function setEnv(t, name, value) {
  const set = (text) => (text === undefined ? delete process.env[name] : Object.assign(process.env, { [name]: text }));
  const before = process.env[name];
  t.after(() => set(before));
  set(value);
}
