import { ConfigError } from "./errors.js";

interface Builtins {
  "node:fs": typeof import("node:fs");
  "node:os": typeof import("node:os");
  "node:path": typeof import("node:path");
  "node:stream": typeof import("node:stream");
  "node:url": typeof import("node:url");
  "node:zlib": typeof import("node:zlib");
}

/** A Node module, fetched at first use and out of a bundler's sight, so that the root entry loads where there is none. */
export function builtin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  const module = globalThis.process?.getBuiltinModule?.(name);
  if (!module) throw new ConfigError(`this host has no ${name}; work with text, bytes or memory instead of files`);
  return module as Builtins[Name];
}
