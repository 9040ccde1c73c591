# Watches an agent's tool calls. Edit a guard
# to see the recorded hour go another way.
name: agent.tools
protocol_net:
  places: [healthy, strained, tripped, probing]
  initial: { healthy: 1 }
  place_regime:
    strained: DEGRADED
    tripped: CRITICAL
    probing: RECOVERY
  transitions:
    - name: strain
      guard: error_rate > 0.1
      inputs: [{ place: healthy }]
      outputs: [{ place: strained }]
    - name: trip
      guard: error_rate > 0.35
      inputs: [{ place: strained }]
      outputs: [{ place: tripped }]
    - name: ease
      guard: error_rate < 0.05
      inputs: [{ place: strained }]
      outputs: [{ place: healthy }]
    - name: probe
      guard: error_rate < 0.2
      inputs: [{ place: tripped }]
      outputs: [{ place: probing }]
    - name: heal
      guard: error_rate < 0.05
      inputs: [{ place: probing }]
      outputs: [{ place: healthy }]
rules:
  - name: back_off
    regime: [DEGRADED, CRITICAL]
    condition: { metric: retries, op: ">=", threshold: 8 }
    action: { knob: delay_s, scope: tools, value: 4, ttl_s: 60 }
    cooldown_s: 90
  - name: shed_load
    regime: [CRITICAL]
    condition: { metric: error_rate, op: ">", threshold: 0.3 }
    action: { knob: workers, scope: tools, value: -2, ttl_s: 60 }
    cooldown_s: 60
