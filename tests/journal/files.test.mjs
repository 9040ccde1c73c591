import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { memoryJournal, parseJournal, replay } from "huncho-wasm";
import { fileJournal, fileLabels, openJournal, readJournal } from "huncho-wasm/node";
import { jsonLines, pager, record } from "../support/desk.mjs";
import { scratchFolder } from "../support/scratch.mjs";

function file(content) {
  const path = join(scratchFolder(), "journal.jsonl");
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

const script = (body) => [
  "--input-type=module",
  "--eval",
  `import { fileJournal } from "huncho-wasm/node"; import { pager } from ${JSON.stringify(import.meta.resolve("../support/desk.mjs"))}; ${body}`,
];

/** The records and the skipped lines, which both readers must agree on. */
async function readBothWays(path) {
  const skipped = [];
  const records = await readJournal(path, { onSkip: (fragment) => skipped.push(fragment) });
  const frame = await openJournal(path);
  assert.deepEqual([[...frame], frame.skipped], [records, skipped]);
  return [records, skipped.map(({ line }) => line)];
}

const [a, b] = [record("é", 0.9, "page", { unknown: [{}] }), record("b", 0.1, "wait")];
const [lineA, lineB] = [a, b].map((one) => JSON.stringify(one));

test("a memory journal copies on the way in and out", async () => {
  const journal = memoryJournal();
  const written = structuredClone(a);
  journal.write(written);
  written.answers.urgent.noul = 0;
  (await journal.read())[0].answers.urgent.noul = 0;
  assert.deepEqual(journal.records, [a]);
});

test("reads and writes run in call order, each record as it was at the call", async () => {
  const journal = fileJournal(file());
  const changing = { ...a };
  const calls = [journal.read(), journal.write(changing), journal.read(), journal.write(b), journal.read()];
  changing.key = "changed";
  assert.deepEqual(await Promise.all(calls), [[], undefined, [a], undefined, [a, b]]);
});

test("a failure rejects that call only, and a removed file is made again", async () => {
  const path = file();
  const journal = fileJournal(path);
  const results = await Promise.allSettled([journal.write({ ...a, big: 1n }), journal.write(b)]);
  assert.deepEqual(
    results.map(({ status }) => status),
    ["rejected", "fulfilled"],
  );
  rmSync(path);
  await journal.write(a);
  assert.deepEqual(await journal.read(), [a]);
  await assert.rejects(fileJournal(join(path, "..", "missing", "j.jsonl")).write(a), { code: "ENOENT" });
});

test("state is stored only on request", async () => {
  for (const includeState of [true, false, undefined]) {
    const journal = fileJournal(file(), { includeState });
    await pager({ journal }).decide({ p: 1 });
    await journal.write({ ...a, state: "secret" });
    assert.deepEqual(
      (await journal.read()).map(({ state }) => state),
      includeState ? [{ p: 1 }, "secret"] : [undefined, undefined],
    );
  }
});

test("a BOM, CRLF, blank lines and a missing last newline change nothing", async () => {
  assert.deepEqual(await readBothWays(file(`\ufeff${lineA}\r\n\r\n \t\n${lineB}`)), [[a, b], []]);
});

test("a torn fragment is reported, and costs no record, wherever it stands", async () => {
  const torn = lineA.slice(0, 40);
  assert.deepEqual(await readBothWays(file(`${torn}\n${lineA}\n${torn}${lineB}\n${torn}`)), [
    [a, b],
    [1, 3, 4],
  ]);
  const path = file(`${lineA}\n${torn}`);
  await fileJournal(path).write(b);
  assert.equal(readFileSync(path, "utf8"), `${lineA}\n${torn}\n${lineB}\n`);
  const [warning] = await Promise.all([once(process, "warning"), readJournal(path)]);
  assert.match(warning[0].message, /torn fragment .*journal.jsonl, line 2/);
});

test("a stored state that looks like a record or a label is never read as one, wherever its record is torn", async () => {
  const journal = memoryJournal({ includeState: true });
  const route = pager({ journal });
  await route.decide({ p: 0.9 });
  const [past, label] = [
    { ...journal.records[0], p: 0.9 },
    { id: "a", t: "2027-01-01", truth: true, p: 0.9 },
  ];
  for (const state of [past, label, { ...a, p: 0.9 }, { p: 0.9, z: "é\n", history: [past, past] }])
    await route.decide(state);
  const next = journal.records[0];
  for (const line of journal.records.slice(1).map((one) => JSON.stringify(one))) {
    for (let cut = 1; cut < line.length; cut++) {
      const read = (rest) => [...parseJournal(line.slice(0, cut) + rest)];
      assert.deepEqual([read(""), read("\t\n"), read(jsonLines([next]))], [[], [], [next]], line.slice(0, cut));
    }
    const torn = line.slice(0, -1);
    assert.deepEqual(await readBothWays(file(`${lineA}\n${torn}\r\n${torn}\n${lineB}\n`)), [
      [a, b],
      [2, 3],
    ]);
  }
  const last = JSON.stringify(journal.records.at(-1));
  const path = file(last.slice(0, last.indexOf("},{") + 1));
  await fileJournal(path).write(b);
  assert.deepEqual(await readBothWays(path), [[b], [1]]);
});

test("a record that lost only its newline is kept when the next is written", async () => {
  const path = file(lineA);
  await fileJournal(path).write(b);
  assert.deepEqual(await readBothWays(path), [[a, b], []]);
});

test("labels survive a torn line too", async () => {
  const [path, label] = [file('{"id":"a","t":"20'), { id: "b", t: "2027-01-01", truth: true }];
  const labels = fileLabels(path, { onSkip() {} });
  await labels.write(label);
  assert.deepEqual(await labels.read(), [label]);
});

test("any other bad line is an error with the file and the line", async () => {
  const cases = [
    ["oops", /expected a JSON object/],
    ["[1]", /expected a JSON object/],
    ['{"a":1,}', /bad line/],
    [Buffer.from('{"a":"\xe9"}', "latin1"), /not UTF-8/],
  ];
  for (const [bad, message] of cases) {
    const path = file(Buffer.concat([`${lineA}\n\n`, bad, `\n${lineB}\n`].map((part) => Buffer.from(part))));
    for (const read of [readJournal, openJournal]) {
      await assert.rejects(read(path), { name: "SyntaxError", message });
      await assert.rejects(read(path), { message: /journal.jsonl, line 3/ });
    }
  }
  await assert.rejects(openJournal(file(`${lineA}\n{"key":"a"}\n`)), { message: /"huncho" is missing .*line 2/ });
  await assert.rejects(openJournal(file(Buffer.from(`\ufeff${lineA}\n`, "utf16le"))), { message: /UTF-16/ });
  await assert.rejects(openJournal(file()), { name: "ConfigError", message: /there is no journal at/ });
});

test("a line past the limit is refused by the readers and the writer", async () => {
  const path = file("{");
  truncateSync(path, 129 << 20);
  for (const read of [readJournal, openJournal]) await assert.rejects(read(path), { message: /longer than 128 MiB/ });
  await assert.rejects(fileJournal(file()).write({ ...a, big: "x".repeat(128 << 20) }), { name: "ConfigError" });
});

test("several files make one frame, whose errors and records point into the right one", async () => {
  const [first, second] = [file(lineA), file(jsonLines([b, record("c", 7, "wait")]))];
  const frame = await openJournal([first, second]);
  assert.deepEqual(
    [frame.length, frame.hunchos, frame.at(0), frame.at(-2), frame.at(3)],
    [3, { route: 3 }, a, b, undefined],
  );
  assert.throws(
    () => replay(frame, pager()),
    ({ diagnostic }) => diagnostic.file === second && diagnostic.location.line === 2,
  );
});

test("a frame outlives appends, and fails clearly after a rewrite or its disposal", async () => {
  const path = file(jsonLines([a, b]));
  const frame = await openJournal(path);
  appendFileSync(path, jsonLines([a]));
  assert.deepEqual([...frame], [a, b]);
  writeFileSync(path, jsonLines([a, record("b", 0.2, "wait")]));
  assert.throws(() => replay(frame, pager()).results.at(1).record, { name: "ConfigError", message: /rewritten/ });
  rmSync(path);
  assert.throws(() => frame.at(0), { name: "ConfigError", message: /can no longer be read/ });
  frame[Symbol.dispose]();
  assert.throws(() => replay(frame, pager()), { name: "ConfigError", message: /disposed/ });
});

test("long runs of records are read again whole, across the edges of what is read ahead", async () => {
  const records = Array.from({ length: 3000 }, (_, index) =>
    record(`k${index}`, 0.5, "wait", { state: "x".repeat(index % 997 ? 300 : 400_000) }),
  );
  assert.deepEqual(await readBothWays(file(jsonLines(records))), [records, []]);
  assert.deepEqual([...parseJournal(new TextEncoder().encode(jsonLines(records)).buffer)], records);
});

test("processes that share a file never mix lines or leave a blank one", async () => {
  const path = file();
  const body = `const journal = fileJournal(${JSON.stringify(path)}, { includeState: true });
    const route = pager({ journal });
    await Promise.all(Array.from({ length: 8 }, async (_, lane) => {
      for (let i = 0; i < 25; i++) await route.decide({ p: 0.5, pad: "x".repeat(i % 12 ? 10 : 600000) }, { key: process.pid + "/" + lane });
    }));`;
  await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, script(body))));
  const lines = readFileSync(path, "utf8").split("\n");
  assert.equal(lines.pop(), "");
  assert.equal(new Set(lines.map((line) => JSON.parse(line).id)).size, 600);
});

test("every decision that resolved survives kill -9", async () => {
  const path = file();
  const body = `import { writeSync } from "node:fs";
    const route = pager({ journal: fileJournal(${JSON.stringify(path)}) });
    await Promise.all(Array.from({ length: 16 }, async (_, lane) => {
      for (let i = 0; i < 40; i++) {
        writeSync(1, (await route.decide({ p: 0.5 }, { key: String(lane) })).id + "\\n");
        if (i === 30) process.kill(process.pid, "SIGKILL");
      }
    }));`;
  const writer = spawn(process.execPath, script(body));
  const [output, [, signal]] = await Promise.all([writer.stdout.toArray(), once(writer, "exit")]);
  const stored = new Set((await readJournal(path)).map(({ id }) => id));
  const resolved = output.join("").trim().split("\n");
  assert.deepEqual([signal, resolved.length > 400, resolved.filter((id) => !stored.has(id))], ["SIGKILL", true, []]);
});
