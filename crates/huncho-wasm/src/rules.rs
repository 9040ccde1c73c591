//! Rules, protocol nets and supervisors.
//!
//! Each class holds a loaded policy and one run of it. JavaScript owns the memory of every other run, and swaps it in
//! with `pack` and `unpack`. A step finds its metrics in the number slots, leaves its result there, and returns how
//! many slots that takes. Each call is told the `room`, the number of slots that are reserved.

use std::cell::RefCell;
use std::collections::BTreeMap;

use huncho_core::rules::{
    self, Action, Inventory, Protocol, ProtocolExplanation, ProtocolRun, ProtocolState, Regime, Rules,
    RulesExplanation, RulesRun, RulesState, Run, ScpnKey, ScpnLayerRoles, ScpnState, Supervisor, SupervisorExplanation,
    SupervisorOptions, SupervisorRun, SupervisorState,
};
use huncho_core::{Diagnostic, Error, ErrorKind};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js, to_js_as_json};
use crate::fault::Fallible;
use crate::slots::with_numbers;

/// What a step returns when `now` is not finite, which is the only way that it can fail.
const BAD_TIME: i32 = -1;

thread_local! {
    static PACKED: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
}

/// Fills the slots from their start.
struct Output<'s> {
    slots: &'s mut [f64],
    length: usize,
}

impl<'s> Output<'s> {
    fn over(slots: &'s mut [f64]) -> Self {
        Self { slots, length: 0 }
    }

    fn push(&mut self, number: f64) {
        if let Some(slot) = self.slots.get_mut(self.length) {
            *slot = number;
            self.length += 1;
        }
    }

    fn position(&mut self, position: Option<usize>) {
        self.push(position.map_or(-1.0, |position| position as f64));
    }

    /// The regime, the transition, the number of marked places, and then each of those with its tokens.
    fn net(&mut self, regime: Regime, fired: Option<usize>, run: &ProtocolRun) {
        self.push(f64::from(regime as u8));
        self.position(fired);
        self.push(run.marking().len() as f64);
        for &(place, tokens) in run.marking() {
            self.push(place as f64);
            self.push(tokens as f64);
        }
    }

    /// Ends with the rules that fired, and gives the length.
    fn end(mut self, fired: &[usize]) -> i32 {
        fired.iter().for_each(|&rule| self.push(rule as f64));
        self.length as i32
    }
}

fn regime_at(position: usize) -> Regime {
    Regime::ALL.get(position).copied().unwrap_or_default()
}

fn by_name(names: Vec<String>, values: &[f64]) -> BTreeMap<String, f64> {
    let mut metrics = BTreeMap::new();
    metrics.extend(names.into_iter().zip(values.iter().copied()));
    metrics
}

fn actions_to_js(actions: &[Action]) -> Fallible<Vec<Ts<Action>>> {
    actions.iter().map(|action| Ok(to_js(action)?)).collect()
}

/// Declares a class with the methods that the three have in common.
macro_rules! machine {
    ($class:ident, $run:ty, $state:ident) => {
        /// A loaded policy and one run of it.
        #[wasm_bindgen]
        pub struct $class(pub(crate) $run);

        #[wasm_bindgen]
        impl $class {
            /// The names in the policy.
            pub fn inventory(&self) -> Fallible<Ts<Inventory>> {
                Ok(to_js(&self.0.policy().inventory())?)
            }

            /// What is doubtful about the policy.
            pub fn check(&self, supplied: Option<Vec<String>>) -> Fallible<Vec<Ts<Diagnostic>>> {
                let supplied: Option<Vec<&str>> = supplied.as_ref().map(|all| all.iter().map(String::as_str).collect());
                self.0.policy().check(supplied.as_deref()).iter().map(|finding| Ok(to_js(finding)?)).collect()
            }

            /// The memory of the run, by name.
            pub fn state(&self) -> Fallible<Ts<$state>> {
                Ok(to_js_as_json(&self.0.state())?)
            }

            /// Continues from a state.
            pub fn restore(&mut self, json: &str) -> Fallible<()> {
                Ok(self.0.restore_json(json)?)
            }

            /// Writes the memory of the run to the slots, and gives its length.
            pub fn pack(&self, room: usize) -> usize {
                PACKED.with_borrow_mut(|packed| {
                    packed.clear();
                    self.0.pack(packed);
                    with_numbers(room, |slots| {
                        slots.iter_mut().zip(&*packed).for_each(|(slot, number)| *slot = *number)
                    });
                    packed.len()
                })
            }

            /// Takes the memory of a run from the first `length` slots.
            pub fn unpack(&mut self, length: usize) {
                with_numbers(length, |slots| self.0.unpack(slots).len());
            }
        }
    };
}

machine!(RulesMachine, RulesRun, RulesState);
machine!(ProtocolMachine, ProtocolRun, ProtocolState);
machine!(SupervisorMachine, SupervisorRun, SupervisorState);

#[wasm_bindgen]
impl RulesMachine {
    /// Loads rules.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Fallible<Self> {
        Ok(Self(Rules::load(text)?.start()))
    }

    /// The actions of a rule.
    pub fn actions(&self, rule: usize) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(self.0.policy().actions(rule))
    }

    /// Leaves the rules that fired.
    pub fn step(&mut self, room: usize, regime: usize, now: f64) -> i32 {
        with_numbers(room, |slots| match huncho_hot::step_rules(&mut self.0, regime_at(regime), slots, now) {
            Ok(fired) => Output::over(slots).end(fired),
            Err(_) => BAD_TIME,
        })
    }

    /// What a step would do.
    pub fn explain(
        &self,
        names: Vec<String>,
        values: &[f64],
        regime: usize,
        now: f64,
    ) -> Fallible<Ts<RulesExplanation>> {
        Ok(to_js(&self.0.explain(regime_at(regime), &by_name(names, values), now)?)?)
    }
}

#[wasm_bindgen]
impl ProtocolMachine {
    /// Loads a net.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Fallible<Self> {
        Ok(Self(Protocol::load(text)?.start()))
    }

    /// Leaves the result of the net.
    pub fn step(&mut self, room: usize) {
        with_numbers(room, |slots| {
            let step = huncho_hot::step_net(&mut self.0, slots);
            Output::over(slots).net(step.regime, step.fired, &self.0);
        });
    }

    /// What a step would do.
    pub fn explain(&self, names: Vec<String>, values: &[f64]) -> Fallible<Ts<ProtocolExplanation>> {
        Ok(to_js(&self.0.explain(&by_name(names, values)))?)
    }
}

#[wasm_bindgen]
impl SupervisorMachine {
    /// Loads a supervisor. `policy` is the text of its policy file, or else `failure` says why there is none.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        options: &str,
        file: Option<String>,
        policy: Option<String>,
        failure: &str,
    ) -> Fallible<Self> {
        let options = SupervisorOptions { file, ..SupervisorOptions::from_json(options)? };
        Ok(Self(Supervisor::load(text, &options, |_| policy.clone().ok_or_else(|| failure.into()))?.start()))
    }

    /// The path of the policy file that a text names.
    #[wasm_bindgen(js_name = policyPath)]
    pub fn policy_path(text: &str) -> Option<String> {
        Supervisor::policy_path(text)
    }

    /// The actions of a rule.
    pub fn actions(&self, rule: usize) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(self.0.policy().rules().actions(rule))
    }

    /// The default actions of a regime, with a layer or -1.
    #[wasm_bindgen(js_name = defaultActions)]
    pub fn default_actions(&self, regime: usize, layer: i32) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(&self.0.policy().default_actions(regime_at(regime), layer.try_into().ok()))
    }

    /// Finds `layers` more slots after those of the `metrics`. Leaves the result of the net, the layer to relieve,
    /// and the rules that fired.
    pub fn step(&mut self, room: usize, metrics: usize, layers: usize, now: f64, hard_violation: bool) -> i32 {
        with_numbers(room, |slots| {
            let layers = slots.get(metrics..metrics + layers).unwrap_or_default();
            let Ok(step) = self.0.step_values(slots, layers, now, hard_violation) else { return BAD_TIME };
            let mut output = Output::over(slots);
            output.net(step.regime, step.fired, self.0.net());
            output.position(step.layer);
            output.end(self.0.rules().fired())
        })
    }

    /// What a step would do.
    pub fn explain(
        &self,
        names: Vec<String>,
        values: &[f64],
        now: f64,
        hard_violation: bool,
    ) -> Fallible<Ts<SupervisorExplanation>> {
        Ok(to_js(&self.0.explain(&by_name(names, values), now, hard_violation)?)?)
    }
}

/// The position of a regime, named in any letter case.
#[wasm_bindgen(js_name = regimePosition)]
pub fn regime_position(name: &str) -> Fallible<usize> {
    Ok(name.parse::<Regime>()? as usize)
}

/// The metrics of an SCPN state: keys and values by turns.
#[wasm_bindgen(js_name = scpnValues)]
pub fn scpn_values(state: &Ts<ScpnState>, roles: &Ts<ScpnLayerRoles>) -> Fallible<Vec<f64>> {
    let as_type_error = |error: Error| error.with_kind(ErrorKind::Type);
    let state = from_js(state, "scpnMetrics: the state").map_err(as_type_error)?;
    let roles = from_js(roles, "scpnMetrics: goodLayers and badLayers").map_err(as_type_error)?;
    Ok(rules::scpn_values(&state, &roles).into_iter().flat_map(|(key, value)| [key.0 as f64, value]).collect())
}

/// The name behind such a key.
#[wasm_bindgen(js_name = scpnName)]
pub fn scpn_name(key: usize) -> String {
    ScpnKey(key).name()
}
