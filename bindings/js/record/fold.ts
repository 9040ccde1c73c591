// Starts the core's replay of a table, a DMN decision or a run, and feeds it.
import type { Reread } from "../journal/frame.js";
import { DmnModel } from "../tables/dmn.js";
import { Table } from "../tables/table.js";
import * as wasm from "../wasm/index.js";
import { byteSlots, sendBytes } from "../wasm/slots.js";
import { decisionIn, type Recordable, type RecordingReplayOptions, recordedName } from "./subject.js";

const encoder = new TextEncoder();

export function foldOf(policy: Recordable, options: RecordingReplayOptions): wasm.RecordingFold {
  const name = recordedName(policy, options);
  if (policy instanceof Table) return wasm.RecordingFold.ofTable(name, policy.core);
  if (policy instanceof DmnModel)
    return wasm.RecordingFold.ofDecision(name, policy.core, decisionIn(policy, options.decision));
  const { machine } = policy.host;
  if (policy.kind === "rules") return wasm.RecordingFold.ofRules(name, machine as wasm.RulesMachine);
  if (policy.kind === "protocol") return wasm.RecordingFold.ofProtocol(name, machine as wasm.ProtocolMachine);
  return wasm.RecordingFold.ofSupervisor(name, machine as wasm.SupervisorMachine, policy.recordedOptions);
}

/** Replays what `reader` has. It knows only where the records are, so they are read again. */
export function foldReader(fold: wasm.RecordingFold, reader: wasm.JournalReader, reread: Reread): void {
  for (let span = fold.nextPiece(reader); span; span = fold.nextPiece(reader)) {
    fold.pushPiece(reader, sendBytes(reread(span)));
  }
}

export function foldList(fold: wasm.RecordingFold, records: readonly { huncho: string }[], name: string): void {
  for (let index = 0; index < records.length; index++) {
    const record = records[index];
    if (typeof record?.huncho === "string" && record.huncho !== name) continue;
    const json = JSON.stringify(record) ?? "";
    fold.push(index, encoder.encodeInto(json, byteSlots(3 * json.length)).written);
  }
}
