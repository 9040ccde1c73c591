import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { scratchFolder } from "../support/scratch.mjs";
import { importServe } from "./support.mjs";

const serve = await importServe();
const folder = scratchFolder();
const [policy, journal] = ["policy.html", "journal.jsonl"].map((name) => join(folder, name));
for (const path of [policy, journal, join(folder, "other.txt")]) writeFileSync(path, "as given");
const server = await serve({ policy, journal });
const { hostname, port } = new URL(server.url);
after(() => server.close());

/** `fetch` would tidy the path, and refuse some of the headers. */
const ask = (path, headers = {}, method = "GET") =>
  new Promise((resolve, reject) => {
    const answered = async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: (await response.toArray()).join("") });
    request({ hostname, port, path, headers, method }, answered).on("error", reject).end();
  });

test("it serves the site and the given files, on loopback", async () => {
  assert.equal(hostname, "127.0.0.1");
  assert.match((await ask("/?a=1")).body, /<title>Playground/);
  const listing = JSON.parse((await ask("/files.json")).body);
  assert.deepEqual(listing, [
    { url: "files/policy", name: "policy.html" },
    { url: "files/journal", name: "journal.jsonl" },
  ]);
  const { body, headers } = await ask("/files/policy");
  assert.deepEqual([body, headers["content-type"]], ["as given", "text/plain; charset=utf-8"]);
  assert.equal(headers["access-control-allow-origin"], undefined);
});

test("it serves no other file", async () => {
  const paths = [
    "/../index.js",
    "/%2e%2e/index.js",
    "/..%2findex.js",
    "/files/other.txt",
    "/files/labels",
    "/examples",
    "/%",
    policy,
  ];
  for (const path of paths) assert.equal((await ask(path)).status, 404, path);
  assert.equal((await ask("/files/policy", {}, "PUT")).status, 405);
});

test("it answers no other origin, but a link may lead to it", async () => {
  const foreign = [
    { host: `other.test:${port}` },
    { host: `localhost.other.test:${port}` },
    { origin: "https://other.test" },
    { origin: "null" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate" },
  ];
  for (const headers of foreign)
    assert.equal((await ask("/files/journal", headers)).status, 403, JSON.stringify(headers));
  assert.equal((await ask("/", foreign.at(-1))).status, 200);
  assert.equal((await ask("/files/journal", { host: `localhost:${port}` })).status, 200);
});

test("it says what is wrong with a path or a port, and outlives a file", async () => {
  await assert.rejects(serve({ journal: join(folder, "absent") }), /no journal file at .*absent/);
  await assert.rejects(serve({ labels: folder }), /is not a file/);
  await assert.rejects(serve({ port: Number(port) }), /is in use; choose another with --port/);
  await assert.rejects(serve({ port: 70000 }), /up to 65535/);
  rmSync(journal);
  assert.equal((await ask("/files/journal")).status, 404);
  assert.equal((await ask("/")).status, 200);
});
