import {
  type Action,
  type Diagnostic,
  loadProtocol,
  loadRules,
  loadSupervisor,
  type Regime,
  scpnMetrics,
} from "huncho-wasm";
import { exactly } from "./exactly.js";

const [rules, net] = [loadRules(""), loadProtocol("")];
const metrics = scpnMetrics({ layers: [{ R: 1 }] }, { goodLayers: [0] });
const run = rules.start(rules.start().state());

exactly<Action[]>()(run.step({ regime: "nominal", metrics, now: 0 }));
exactly<Diagnostic[]>()(rules.check({ metrics: new Set(["a"]) }));
exactly<string | null>()(net.start().step({ a: null }).fired);
exactly<Record<string, number>>()(net.start().state().places);
exactly<number | null | undefined>()(net.start().explain({}).transitions[0]?.guard?.value);

interface Stats {
  errors: number;
  latency?: number;
}
declare const stats: Stats;
const supervisor = loadSupervisor("", {
  level: { metric: "errors", degraded: 1, critical: 2 },
  defaultActions: { CRITICAL: [{ knob: "k", scope: "s", value: 1, ttlS: 1 }] },
});
exactly<Regime>()(supervisor.start().step({ metrics: stats, now: 0 }).regime);

// @ts-expect-error no such regime
run.step({ regime: "CALM", metrics, now: 0 });
// @ts-expect-error a metric is a number
run.step({ regime: "NOMINAL", metrics: { a: "1" }, now: 0 });
// @ts-expect-error there is no clock
run.step({ regime: "NOMINAL", metrics });
// @ts-expect-error the state of another kind
net.start(run.state());
// @ts-expect-error a level is switched off, not on
loadSupervisor("", { level: true });
