import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installedPackage } from "../support/tarball.mjs";
import { printed } from "./support.mjs";

const { folder, home } = installedPackage();
const modules = join(import.meta.dirname, "node_modules");

const { exports } = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
const entries = Object.keys(exports).filter((entry) => exports[entry].types);
const consumer = `${entries.map((entry, at) => `export * as entry${at} from "${join("huncho-wasm", entry)}";`).join("\n")}
  import { policy } from "huncho-wasm";
  const gate = policy<{ risk: number }>("gate").when((a) => a.risk, { enter: 0.8 }, "block").else("allow");
  // @ts-expect-error: this shows that the types were found, and are not \`any\`.
  export const outcome: "allow" = gate.decide({ risk: 1 });`;
const files = ["consumer.mts", "consumer.cts"];
for (const name of files) writeFileSync(join(folder, name), consumer);

const PROJECTS = {
  "for Node, without the DOM": { module: "node16", lib: ["es2024"], types: ["node"] },
  "for Node, with the DOM": { module: "nodenext", lib: ["es2024", "dom"], types: ["node"] },
  "for a browser, without Node's types": { module: "preserve", lib: ["es2024", "dom"], types: [] },
};

for (const compiler of ["typescript-5", "typescript-7"]) {
  for (const [name, options] of Object.entries(PROJECTS)) {
    test(`${compiler} checks the types ${name}`, () => {
      const always = { target: "es2024", strict: true, skipLibCheck: false, noEmit: true };
      const compilerOptions = { ...always, ...options, typeRoots: [join(modules, "@types")] };
      writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
      printed(folder, join(modules, compiler, "bin/tsc"));
    });
  }
}
