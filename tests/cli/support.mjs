// Runs the `huncho` command of the packed and installed package, in a project with a policy of each kind.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { DMN, FEES, NET, ROUTE, RULES } from "../record/support.mjs";
import { installedPackage } from "../support/tarball.mjs";

export const { folder, command, home } = installedPackage();

export function save(name, content) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), content);
  return name;
}

save("route.yaml", ROUTE);
save("fees.yaml", FEES);
save("pay.dmn", DMN);
save("rules.yaml", RULES);
save("net.yaml", `name: breaker\n${NET}`);

/** `args` is a list, or a line to split at blanks. Asserts the exit code, and that no stack trace is shown. */
export async function huncho(args, status = 0, { input = "", env } = {}) {
  const child = spawn(command, typeof args === "string" ? args.split(" ") : args, {
    cwd: folder,
    env: { ...process.env, NO_COLOR: undefined, FORCE_COLOR: undefined, ...env },
  });
  child.stdin.on("error", (error) => assert.equal(error.code, "EPIPE")).end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  assert.equal(code, status, `huncho ${args}\n${stdout}${stderr}`);
  assert.doesNotMatch(stderr, /^\s+at /m);
  return { stdout, stderr };
}

export const json = async (args, status, options) =>
  JSON.parse((await huncho(typeof args === "string" ? `${args} --json` : [...args, "--json"], status, options)).stdout);

/** Asserts that it is bad usage or input, which prints no result. */
export async function refused(args, message, options) {
  const { stdout, stderr } = await huncho(args, 2, options);
  assert.match(stderr, message);
  assert.equal(stdout, "");
}
