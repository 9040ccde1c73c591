// Tells dropped files apart and reads them.
import { type Frame, type JournalBytes, type Label, loadJournal, parseLabels } from "huncho-wasm";
import { messageOf } from "./faults.js";
import type { Policies, PolicyText } from "./policies.js";
import type { Progress } from "./types.js";

export type Role = "policy" | "journal" | "labels";

export interface Contents extends Policies {
  journal?: { file: string; frame: Frame };
  labels?: { file: string; list: Label[] };
}

const HEAD_BYTES = 1 << 16;
const MOST_POLICY_BYTES = 1 << 24;

async function isGzip(file: File): Promise<boolean> {
  const [first, second] = await file.slice(0, 2).bytes();
  return /\.gz$/i.test(file.name) || (first === 0x1f && second === 0x8b);
}

async function roleOf(file: File): Promise<Role> {
  if (await isGzip(file)) return "journal";
  if (/\.(ya?ml|dmn|xml)$/i.test(file.name)) return "policy";
  const [line = ""] = (await file.slice(0, HEAD_BYTES).text()).trimStart().split("\n", 1);
  const has = (key: string): boolean => new RegExp(`^\\{(.*[\\s,])?"${key}"\\s*:`, "s").test(line);
  if (has("huncho")) return "journal";
  if (has("truth")) return "labels";
  if (/\.(jsonl|ndjson|log)$/i.test(file.name)) return /label/i.test(file.name) ? "labels" : "journal";
  return "policy";
}

async function textOf(file: File): Promise<string> {
  if (file.size > MOST_POLICY_BYTES)
    throw new Error(`${file.name}: it does not start as a journal or labels do, and is too large for a policy`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch (cause) {
    const why = cause instanceof TypeError ? "it is not UTF-8 text; save it as that" : messageOf(cause);
    throw new Error(`${file.name}: ${why}`, { cause });
  }
}

async function readJournals(files: readonly File[], report: (progress: Progress) => void): Promise<Frame> {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  let read = 0;
  const sources = files.map((file): JournalBytes => {
    const counted = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
      transform(piece, next) {
        read += piece.length;
        report({ label: `Reading ${file.name}`, done: read / total });
        next.enqueue(piece);
      },
    });
    async function* pieces(): AsyncGenerator<Uint8Array> {
      const bytes = file.stream().pipeThrough(counted);
      const reader = ((await isGzip(file)) ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes).getReader();
      try {
        for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value as Uint8Array;
      } catch (cause) {
        throw new Error(`${file.name} cannot be read to its end: ${messageOf(cause)}`, { cause });
      }
    }
    return Object.assign(pieces(), { name: file.name });
  });
  const frame = await loadJournal(sources);
  if (frame.length > 0) return frame;
  frame[Symbol.dispose]();
  throw new Error(`${files.map(({ name }) => name).join(", ")}: there are no records in it`);
}

/** Reads all of `files`, or throws. A file's role is told from how it starts, unless `roles` has it. */
export async function readFiles(
  files: readonly File[],
  roles: readonly Role[],
  pair: (policies: PolicyText[]) => Policies,
  report: (progress: Progress) => void,
): Promise<Contents> {
  const found = await Promise.all(files.map((file, at) => roles[at] ?? roleOf(file)));
  const having = (role: Role): File[] =>
    files.filter((_, at) => found[at] === role).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const namesOf = (role: Role): string =>
    having(role)
      .map(({ name }) => name)
      .join(", ");

  const texts = having("policy").map(async (file) => ({ file: file.name, text: await textOf(file) }));
  const contents: Contents = pair(await Promise.all(texts));
  for (const file of having("labels")) {
    const list = parseLabels(new Uint8Array(await file.arrayBuffer()), { file: file.name });
    contents.labels = { file: namesOf("labels"), list: (contents.labels?.list ?? []).concat(list) };
  }
  if (found.includes("journal"))
    contents.journal = { file: namesOf("journal"), frame: await readJournals(having("journal"), report) };
  return contents;
}
