// Tells dropped files apart and reads them.
import { type Frame, type JournalBytes, type Label, loadAny, loadJournal, parseLabels } from "huncho-wasm";
import { messageOf } from "./faults.js";
import type { Progress } from "./types.js";

export type Role = "policy" | "journal" | "labels";

export interface Contents {
  policy?: { file: string; text: string };
  /** Every policy file's text by name, as a supervisor may name another. */
  texts: Map<string, string>;
  journal?: { file: string; frame: Frame };
  labels?: { file: string; list: Label[] };
}

const HEAD_BYTES = 1 << 16;
const MOST_POLICY_BYTES = 1 << 24;

const isGzip = (file: File): boolean => /\.gz$/i.test(file.name);

async function roleOf(file: File): Promise<Role> {
  if (isGzip(file)) return "journal";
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
      const reader = (isGzip(file) ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes).getReader();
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

/** Gives a supervisor the rules file that it names, if that has been opened too. */
export const readerOf =
  (texts: ReadonlyMap<string, string>) =>
  (path: string): string => {
    const text = texts.get(path.split(/[\\/]/).at(-1) as string);
    if (text === undefined) throw new Error(`it names ${path}; open the two files together`);
    return text;
  };

/** The one file that no other names. */
function mainPolicy(texts: ReadonlyMap<string, string>): Contents["policy"] {
  const named = new Set<string>();
  for (const [file, text] of texts) {
    const readFile = (path: string): string => {
      named.add(readerOf(texts)(path));
      return readerOf(texts)(path);
    };
    (loadAny(text, { file, supervisor: { readFile } }).policy as Partial<Disposable>)[Symbol.dispose]?.();
  }
  const [main, other] = [...texts].filter(([, text]) => !named.has(text));
  if (main && other) throw new Error(`${main[0]} and ${other[0]} are both policies; open one at a time`);
  return main && { file: main[0], text: main[1] };
}

/** Reads all of `files`, or throws. A file's role is told from how it starts, unless `roles` has it. */
export async function readFiles(
  files: readonly File[],
  roles: readonly Role[],
  report: (progress: Progress) => void,
): Promise<Contents> {
  const found = await Promise.all(files.map((file, at) => roles[at] ?? roleOf(file)));
  const having = (role: Role): File[] =>
    files.filter((_, at) => found[at] === role).sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const namesOf = (role: Role): string =>
    having(role)
      .map(({ name }) => name)
      .join(", ");

  const contents: Contents = { texts: new Map() };
  for (const file of having("policy")) contents.texts.set(file.name, await textOf(file));
  contents.policy = mainPolicy(contents.texts);
  for (const file of having("labels")) {
    const list = parseLabels(new Uint8Array(await file.arrayBuffer()), { file: file.name });
    contents.labels = { file: namesOf("labels"), list: (contents.labels?.list ?? []).concat(list) };
  }
  if (found.includes("journal"))
    contents.journal = { file: namesOf("journal"), frame: await readJournals(having("journal"), report) };
  return contents;
}
