import { MetricPolicy } from "../rules/loaded.js";
import { ProtocolRun } from "../rules/protocol.js";
import { RulesRun } from "../rules/rules.js";
import { SupervisorRun } from "../rules/supervisor.js";
import { DmnModel } from "../tables/dmn.js";
import { Table } from "../tables/table.js";
import { described } from "../values.js";
import { checkedOptions, fault, type RecorderOptions } from "./log.js";
import { type AnyRun, RunRecorder, type RunRecorderOptions } from "./runs.js";
import { DmnRecorder, TableRecorder } from "./tables.js";

/** Wraps a table, a DMN model or a started run, so that each call through the wrapper is recorded for `replay`. */
export function recorder<Facts, Outputs>(
  table: Table<Facts, Outputs>,
  options: RecorderOptions,
): TableRecorder<Facts, Outputs>;
export function recorder(model: DmnModel, options: RecorderOptions): DmnRecorder;
export function recorder<Run extends AnyRun>(run: Run, options: RunRecorderOptions): RunRecorder<Run>;
export function recorder(subject: unknown, options: RunRecorderOptions): unknown {
  const checked = checkedOptions(options);
  if (subject instanceof RulesRun || subject instanceof ProtocolRun || subject instanceof SupervisorRun)
    return new RunRecorder(subject, checked, options.key);
  if (subject instanceof MetricPolicy) throw fault("it takes a run, not the loaded file; pass policy.start()");
  if (!(subject instanceof Table || subject instanceof DmnModel))
    throw fault(`got ${described(subject)}; give a table, a DMN model or a run. A huncho takes its journal itself`);
  if (options.key !== undefined) throw fault("a table has no key of its own; pass { key } to each evaluate()");
  return subject instanceof Table ? new TableRecorder(subject, checked) : new DmnRecorder(subject, checked);
}
