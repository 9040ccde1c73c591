import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installedPackage } from "../support/tarball.mjs";
import { assertAsShown, printed, saveExample, tool } from "./support.mjs";

const { folder } = installedPackage();
saveExample(folder);

const RUNTIMES = {
  Node: () => [process.execPath],
  Bun: () => [tool("bun")],
  Deno: () => [tool("deno"), "run", "--allow-read=."],
};

for (const [name, command] of Object.entries(RUNTIMES)) {
  for (const file of ["example.mjs", "example.cjs"]) {
    test(`${name} runs ${file}`, (t) => {
      t.diagnostic(printed(folder, command()[0], "--version").split("\n")[0]);
      assertAsShown(printed(folder, ...command(), file));
    });
  }
}

test("Deno needs no permission", () => assertAsShown(printed(folder, tool("deno"), "run", "example.mjs")));

test("workerd runs what Wrangler bundles", (t) => {
  t.diagnostic(printed(folder, tool("workerd"), "--version"));
  const offline = ["WRANGLER_SEND_METRICS=false", "WRANGLER_HIDE_BANNER=true", tool("wrangler"), "deploy", "--dry-run"];
  const settings = ["--name=example", "--compatibility-date=2027-01-01", "--outdir=worker"];
  printed(folder, "env", ...offline, "worker.mjs", ...settings);
  const wasm = printed(join(folder, "worker"), "ls").match(/.+\.wasm/g);
  assert.equal(wasm.length, 1);

  writeFileSync(
    join(folder, "worker/test.js"),
    `import worker from "./worker.js";
    export default { test: async () => console.log(await (await worker.fetch()).text()) };`,
  );
  writeFileSync(
    join(folder, "worker/config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "example", worker = (
      compatibilityDate = "2027-01-01",
      modules = [
        (name = "test.js", esModule = embed "test.js"),
        (name = "worker.js", esModule = embed "worker.js"),
        (name = "${wasm[0]}", wasm = embed "${wasm[0]}"),
      ],
    ))]);`,
  );
  assertAsShown(printed(join(folder, "worker"), tool("workerd"), "test", "config.capnp"));
});

test("a host without Symbol.dispose or finalizers gets no stray method", () => {
  writeFileSync(
    join(folder, "bare.mjs"),
    `const real = Symbol;
    globalThis.Symbol = new Proxy((name) => real(name), { get: (_, key) => (key === "dispose" ? undefined : real[key]) });
    delete globalThis.FinalizationRegistry;
    const { parseJournal } = await import("huncho-wasm");
    const frame = parseJournal("");
    if ("undefined" in frame) throw new Error("a method is named 'undefined'");
    frame[Symbol.for("Symbol.dispose")]();
    await import("./example.mjs");`,
  );
  assertAsShown(printed(folder, process.execPath, "bare.mjs"));
});
