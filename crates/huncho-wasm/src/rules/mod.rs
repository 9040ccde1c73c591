//! Rules, protocol nets and supervisors.
//!
//! Each class holds a loaded policy and some runs of it, in [`Seats`]. A step finds its metrics in the number slots,
//! leaves its result there, and returns how many slots that takes. `room` is the number of slots that are reserved.

mod output;
mod scpn;
mod seats;

use std::collections::BTreeMap;

use huncho_core::Diagnostic;
use huncho_core::rules::{
    Action, Inventory, Protocol, ProtocolExplanation, ProtocolRun, ProtocolState, Regime, Rules, RulesExplanation,
    RulesRun, RulesState, Run, Supervisor, SupervisorExplanation, SupervisorOptions, SupervisorRun, SupervisorState,
};
use js_sys::Function;
use output::Output;
use seats::Seats;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{to_js, to_js_as_json};
use crate::fault::Fallible;
use crate::slots::with_numbers;

/// What a step returns when `now` is not finite, which is the only way that it can fail.
const BAD_TIME: i32 = -1;

#[inline(always)]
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

fn findings_to_js(
    supplied: Option<Vec<String>>,
    check: &dyn Fn(Option<&[&str]>) -> Vec<Diagnostic>,
) -> Fallible<Vec<Ts<Diagnostic>>> {
    let supplied: Option<Vec<&str>> = supplied.as_ref().map(|all| all.iter().map(String::as_str).collect());
    check(supplied.as_deref()).iter().map(|finding| Ok(to_js(finding)?)).collect()
}

/// Declares a class with the methods that the three have in common.
macro_rules! machine {
    ($class:ident, $run:ty, $state:ident) => {
        /// A loaded policy and some runs of it.
        #[wasm_bindgen]
        pub struct $class(Seats<$run>);

        impl $class {
            pub(crate) fn start(&self) -> $run {
                self.0.fresh.clone()
            }
        }

        #[wasm_bindgen]
        impl $class {
            /// The names in the policy.
            pub fn inventory(&self) -> Fallible<Ts<Inventory>> {
                Ok(to_js(&self.0.fresh.policy().inventory())?)
            }

            /// What is doubtful about the policy.
            pub fn check(&self, supplied: Option<Vec<String>>) -> Fallible<Vec<Ts<Diagnostic>>> {
                findings_to_js(supplied, &|supplied| self.0.fresh.policy().check(supplied))
            }

            /// The memory of a run, by name.
            pub fn state(&mut self, seat: usize) -> Fallible<Ts<$state>> {
                Ok(to_js_as_json(&self.0.run(seat).state())?)
            }

            /// Continues from a state.
            pub fn restore(&mut self, seat: usize, json: &str) -> Fallible<()> {
                Ok(self.0.run(seat).restore_json(json)?)
            }

            /// Writes the memory of a run to the slots, and gives its length.
            pub fn pack(&mut self, seat: usize, room: usize) -> usize {
                self.0.pack(seat, room)
            }

            /// Takes the memory of a run from the first `length` slots.
            pub fn unpack(&mut self, seat: usize, length: usize) {
                self.0.unpack(seat, length);
            }
        }
    };
}

machine!(RulesMachine, RulesRun, RulesState);
machine!(ProtocolMachine, ProtocolRun, ProtocolState);
machine!(SupervisorMachine, SupervisorRun, SupervisorState);

#[wasm_bindgen]
impl RulesMachine {
    /// Loads rules. Errors and findings name `file`.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, file: Option<String>) -> Fallible<Self> {
        Ok(Self(Seats::new(Rules::load_named(text, file.as_deref())?.start())))
    }

    /// The actions of a rule.
    pub fn actions(&self, rule: usize) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(self.0.fresh.policy().actions(rule))
    }

    /// Leaves the rules that fired.
    pub fn step(&mut self, seat: usize, room: usize, regime: usize, now: f64) -> i32 {
        let run = self.0.run(seat);
        with_numbers(room, |slots| match huncho_hot::step_rules(run, regime_at(regime), slots, now) {
            Ok(fired) => Output::over(slots).end(fired),
            Err(_) => BAD_TIME,
        })
    }

    /// What a step would do.
    pub fn explain(
        &mut self,
        seat: usize,
        names: Vec<String>,
        values: &[f64],
        regime: usize,
        now: f64,
    ) -> Fallible<Ts<RulesExplanation>> {
        Ok(to_js(&self.0.run(seat).explain(regime_at(regime), &by_name(names, values), now)?)?)
    }
}

#[wasm_bindgen]
impl ProtocolMachine {
    /// Loads a net. Errors and findings name `file`.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, file: Option<String>) -> Fallible<Self> {
        Ok(Self(Seats::new(Protocol::load_named(text, file.as_deref())?.start())))
    }

    /// Leaves the result of the net.
    pub fn step(&mut self, seat: usize, room: usize) {
        let run = self.0.run(seat);
        with_numbers(room, |slots| {
            let step = huncho_hot::step_net(run, slots);
            Output::over(slots).net(step.regime, step.fired, run);
        });
    }

    /// What a step would do.
    pub fn explain(&mut self, seat: usize, names: Vec<String>, values: &[f64]) -> Fallible<Ts<ProtocolExplanation>> {
        Ok(to_js(&self.0.run(seat).explain(&by_name(names, values)))?)
    }
}

#[wasm_bindgen]
impl SupervisorMachine {
    /// Loads a supervisor. `read` gives the text of its policy file, or throws the reason as a string. It may call
    /// back in, since nothing is borrowed yet.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        file: Option<String>,
        options: &str,
        #[wasm_bindgen(unchecked_param_type = "(path: string) => string")] read: &Function,
    ) -> Fallible<Self> {
        let options = SupervisorOptions { file, ..SupervisorOptions::from_json(options)? };
        let text_of = |value: JsValue| value.as_string().unwrap_or_default();
        let read_file = |path: &str| read.call1(&JsValue::UNDEFINED, &path.into()).map(text_of).map_err(text_of);
        Ok(Self(Seats::new(Supervisor::load(text, &options, read_file)?.start())))
    }

    /// The path of the policy file that a text names.
    #[wasm_bindgen(js_name = policyPath)]
    pub fn policy_path(text: &str) -> Option<String> {
        Supervisor::policy_path(text)
    }

    /// The actions of a rule.
    pub fn actions(&self, rule: usize) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(self.0.fresh.policy().rules().actions(rule))
    }

    /// The default actions of a regime, with a layer or -1.
    #[wasm_bindgen(js_name = defaultActions)]
    pub fn default_actions(&self, regime: usize, layer: i32) -> Fallible<Vec<Ts<Action>>> {
        actions_to_js(&self.0.fresh.policy().default_actions(regime_at(regime), layer.try_into().ok()))
    }

    /// Finds `layers` more slots after those of the `metrics`. Leaves the result of the net, the layer to relieve,
    /// and the rules that fired.
    pub fn step(&mut self, seat: usize, room: usize, metrics: usize, layers: usize, now: f64, violated: bool) -> i32 {
        let run = self.0.run(seat);
        with_numbers(room, |slots| {
            let layers = slots.get(metrics..metrics + layers).unwrap_or_default();
            let Ok(step) = huncho_hot::step_supervisor(run, slots, layers, now, violated) else { return BAD_TIME };
            let mut output = Output::over(slots);
            output.net(step.regime, step.fired, run.net());
            output.position(step.layer);
            output.end(run.rules().fired())
        })
    }

    /// What a step would do.
    pub fn explain(
        &mut self,
        seat: usize,
        names: Vec<String>,
        values: &[f64],
        now: f64,
        violated: bool,
    ) -> Fallible<Ts<SupervisorExplanation>> {
        Ok(to_js(&self.0.run(seat).explain(&by_name(names, values), now, violated)?)?)
    }
}

/// The position of a regime, named in any letter case.
#[wasm_bindgen(js_name = regimePosition)]
pub fn regime_position(name: &str) -> Fallible<usize> {
    Ok(name.parse::<Regime>()? as usize)
}
