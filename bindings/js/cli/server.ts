// Serves the playground, and the files that it should open, to this machine's browser and nobody else.
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";
import { basename, extname, join, relative, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { ConfigError } from "../errors.js";

export interface ServeOptions {
  readonly policy?: string | undefined;
  /** The file of rules that `policy` names, if it is such a supervisor. */
  readonly rules?: string | undefined;
  readonly journal?: string | undefined;
  readonly labels?: string | undefined;
  /** By default, any that is free. */
  readonly port?: number | undefined;
}

export interface Playground {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'",
  "content-type": "text/plain; charset=utf-8",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

/** The site's files by their URL paths. A request only ever picks from this list, so it cannot name another file. */
function siteFiles(): Map<string, string> {
  const home = join(createRequire(import.meta.url).resolve("huncho-wasm/package.json"), "../dist/www");
  const paths = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const files = new Map(paths.map((path) => [`/${relative(home, path).replaceAll(sep, "/")}`, path]));
  return files.set("/", join(home, "index.html"));
}

/** A page of another site can reach loopback, even under a name of its own that it has pointed here. */
function isOwnRequest({ headers, url }: IncomingMessage): boolean {
  const isOwnHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(headers.host ?? "");
  const isOwnOrigin = headers.origin === undefined || headers.origin === `http://${headers.host}`;
  const followsLink = url === "/" && headers["sec-fetch-mode"] === "navigate";
  return isOwnHost && isOwnOrigin && (followsLink || !/-site$/.test(headers["sec-fetch-site"] ?? ""));
}

async function sendFile(path: string, type: string | undefined, response: ServerResponse): Promise<void> {
  const file = await open(path);
  response.writeHead(200, { ...HEADERS, ...(type && { "content-type": type }) });
  await pipeline(file.createReadStream(), response);
}

function checkedFile(role: string, path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new ConfigError(`there is no ${role} file at ${path}; check the path`);
  if (!stats.isFile()) throw new ConfigError(`${path} is not a file; name the ${role} file itself`);
  return resolve(path);
}

/** Serves the playground on loopback until `close`. The files are read again at each load of the page. */
export async function serve({ port = 0, policy, rules, journal, labels }: ServeOptions = {}): Promise<Playground> {
  if (!Number.isInteger(port) || port < 0 || port > 65535)
    throw new ConfigError(`the port is ${port}; give a whole number up to 65535`);
  const given = Object.entries({ policy, "named/policy": rules, journal, labels }).flatMap(([role, path]) =>
    path === undefined ? [] : [{ url: `files/${role}`, name: basename(path), path: checkedFile(role, path) }],
  );
  const files = new Map([...siteFiles(), ...given.map(({ url, path }) => [`/${url}`, path] as const)]);
  const listing = JSON.stringify(given.map(({ url, name }) => ({ url, name })));

  // An `import` of this module also loads Node's HTTP client, which would add 30 ms to every command.
  const server = process.getBuiltinModule("node:http").createServer((request, response) => {
    const answer = (status: number, text: string): void => void response.writeHead(status, HEADERS).end(text);
    if (!isOwnRequest(request)) return answer(403, "The playground answers only its own pages.");
    if (request.method !== "GET" && request.method !== "HEAD") return answer(405, "The playground only reads.");
    const [route = ""] = (request.url ?? "").split("?");
    if (route === "/files.json") return answer(200, listing);
    const path = files.get(route);
    if (path === undefined) return answer(404, "There is no such page.");
    const type = route.startsWith("/files/") ? undefined : MEDIA_TYPES[extname(path)];
    sendFile(path, type, response).catch(() => response.headersSent || answer(404, "The file can no longer be read."));
  });

  await once(server.listen(port, LOOPBACK), "listening").catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === "EADDRINUSE" ? "is in use" : `cannot be opened (${cause.code})`;
    throw new ConfigError(`port ${port} ${why}; choose another with --port`, { cause });
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
