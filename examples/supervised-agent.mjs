// An agent calls a tool that has an outage. A supervisor cuts concurrency and backs off, then restores both, and its
// state survives a restart on the way. The tool and its traffic are invented.
import { loadSupervisor } from "huncho-wasm";

const supervisor = loadSupervisor(
  `
protocol_net:
  places: [healthy, strained, tripped, probing]
  initial: {healthy: 1}
  place_regime: {strained: DEGRADED, tripped: CRITICAL, probing: RECOVERY}
  transitions:
    - {name: strain, inputs: [{place: healthy}], outputs: [{place: strained}], guard: error_rate > 0.1}
    - {name: trip, inputs: [{place: strained}], outputs: [{place: tripped}], guard: error_rate > 0.5}
    - {name: ease, inputs: [{place: strained}], outputs: [{place: healthy}], guard: error_rate < 0.05}
    - {name: probe, inputs: [{place: tripped}], outputs: [{place: probing}], guard: error_rate < 0.3}
    - {name: relapse, inputs: [{place: probing}], outputs: [{place: tripped}], guard: error_rate > 0.5}
    - {name: heal, inputs: [{place: probing}], outputs: [{place: healthy}], guard: error_rate < 0.05}
rules:
  - name: shed_load
    regime: [DEGRADED, CRITICAL]
    condition: {metric: concurrency, op: ">", threshold: 4}
    action: {knob: concurrency, scope: tools, value: -6, ttl_s: 50}
  - name: back_off
    regime: [CRITICAL]
    condition: {metric: retries, op: ">=", threshold: 2}
    action: {knob: retry_delay_s, scope: tools, value: 4, ttl_s: 30}
    cooldown_s: 30
  - name: page_once
    regime: [CRITICAL]
    condition: {metric: error_rate, op: ">", threshold: 0.8}
    action: {knob: page, scope: on_call, value: 1, ttl_s: 0}
    max_fires: 1
`,
  { defaultActions: false },
);

const findings = supervisor.check({ metrics: ["error_rate", "retries", "concurrency"] });
if (findings.length > 0) throw new Error(findings.map(({ message }) => message).join("\n"));

// The supervisor only proposes. The agent applies each action, and drops it when its time is up.
let inForce = [];
const setting = (knob, base) => inForce.reduce((sum, action) => sum + (action.knob === knob ? action.value : 0), base);

let run = supervisor.start();
for (const [tick, error_rate] of [0, 0.02, 0.2, 0.7, 0.9, 0.9, 0.85, 0.2, 0.1, 0, 0].entries()) {
  const now = tick * 10;
  if (tick === 5) {
    const saved = JSON.stringify(run.state());
    run = supervisor.start(JSON.parse(saved));
    console.log("      restarted: the cooldown still runs, and nobody is paged twice");
  }
  inForce = inForce.filter(({ until }) => until > now);
  const concurrency = setting("concurrency", 16);
  const metrics = { error_rate, concurrency, retries: Math.round(concurrency * error_rate) };

  const { regime, actions } = run.step({ metrics, now });
  inForce.push(...actions.map((action) => ({ ...action, until: now + action.ttlS })));

  const settings = `concurrency ${String(setting("concurrency", 16)).padStart(2)}  delay ${setting("retry_delay_s", 1)} s`;
  const line = `${String(now).padStart(3)} s errors ${error_rate.toFixed(2)}  ${regime.padEnd(8)}  ${settings}`;
  console.log(`${line}  ${run.firedRules.join(", ")}`.trimEnd());
}
