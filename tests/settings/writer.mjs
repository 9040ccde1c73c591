// Sets the fields `first` to `first + count - 1` of one file, each to its own number.
// With `step`, it sends itself `signal` just before it first calls that function of node:fs.
import fs from "node:fs";
import { defineSettings, settingsStore } from "huncho-wasm";

const { root, first, count, step, signal } = JSON.parse(process.argv[2]);
const numbers = Array.from({ length: count }, (_, i) => first + i);
const fields = Object.fromEntries(numbers.map((number) => [`f${number}`, { kind: "int" }]));
const store = settingsStore(defineSettings({ targets: { t: { fields } } }), {
  app: "demo",
  root,
  lockTimeoutMs: 120_000,
});

if (step) {
  const original = fs[step];
  fs[step] = (...args) => {
    fs[step] = original;
    fs.writeSync(1, "halting\n");
    process.kill(process.pid, signal);
    return original(...args);
  };
}

for (const number of numbers) await store.setField("workspace", "t", `f${number}`, number);
