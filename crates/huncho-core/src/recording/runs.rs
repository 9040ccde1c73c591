//! Replays rules, nets and supervisors, carrying each run's state from one record to the next.

use std::fmt::Debug;

use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::fields::{Fields, text_of};
use super::replayer::{Engine, Notes, Replayed};
use super::tables::Started;
use crate::journal::bad_record;
use crate::json::{Members, Token};
use crate::rules::{Inventory, ProtocolRun, Regime, RulesRun, Run, SupervisorRun};
use crate::{Error, ErrorKind, Result};

/// How many runs may take turns under one key and each be followed.
const RUNS_PER_KEY: usize = 8;
const NO_STATE: &str = "the state before it is not known, as the record before it is absent or not replayable";

/// The three kinds of run, as replay drives them.
pub(super) trait Stepper: Debug {
    fn inventory(&self) -> Inventory;
    fn step(&mut self, record: &Fields, metrics: &Readings, notes: &mut Notes) -> Result<Replayed>;
    fn restore(&mut self, json: &str) -> Result<()>;
    fn state_json(&self) -> Option<String>;
    fn save(&self, numbers: &mut Vec<f64>);
    fn load(&mut self, numbers: &[f64]);
}

/// The metrics of one step, with NaN for a missing one.
#[derive(Debug, Default)]
pub(super) struct Readings {
    named: Vec<f64>,
    layers: Vec<f64>,
}

/// Where a recorded run has got to in the replay.
#[derive(Debug, Default)]
struct Thread {
    run: u64,
    /// The hash of the recorded state, not of `state`.
    to: u64,
    state: Vec<f64>,
}

#[derive(Debug)]
pub(super) struct Runs {
    stepper: Box<dyn Stepper>,
    inventory: Inventory,
    fresh: Vec<f64>,
    /// The state from which the latest step was taken.
    before: Vec<f64>,
    readings: Readings,
    /// By key, the latest last.
    threads: Vec<Vec<Thread>>,
}

/// Whether it was given, but not as a number.
fn is_opaque(source: &str) -> bool {
    Members::of(source).is_some_and(|tagged| tagged.get("$opaque").is_some())
}

/// None if it was missing.
fn metric(source: &str, name: &str) -> Result<Option<f64>> {
    let number = match source.as_bytes() {
        b"null" => return Ok(None),
        [b'{', ..] => {
            let text = Members::of(source).and_then(|tagged| Token::from(tagged.get("$number")?).text());
            text.and_then(|text| fast_float2::parse(text).ok())
        }
        digits => fast_float2::parse(digits).ok(),
    };
    number.map(Some).ok_or_else(|| bad_record(name, "a number"))
}

impl Runs {
    pub fn of(stepper: Box<dyn Stepper>) -> Started {
        let (inventory, mut fresh) = (stepper.inventory(), Vec::new());
        stepper.save(&mut fresh);
        let rules = inventory.rules.iter().chain(&inventory.transitions).cloned().collect();
        let reads = inventory.metrics.clone();
        let (before, readings, threads) = Default::default();
        (Box::new(Self { stepper, inventory, fresh, before, readings, threads }), rules, reads)
    }

    /// Fills the readings, or else says why the step cannot be taken.
    fn read(&mut self, record: &mut Fields, notes: &mut Notes) -> Result<Option<Replayed>> {
        let mut metrics = record.metrics.take().ok_or_else(|| bad_record("metrics", "an object"))?;
        let (complete, mut obstacle) = (record.complete, None);
        let mut read = |name: &str| {
            let found = match metrics.get(name) {
                Some(source) if is_opaque(source) => {
                    let message = format!("the metric {name:?} must be a number");
                    Replayed::Failed(Error::new(ErrorKind::Type, "bad-metric", message))
                }
                Some(source) => return metric(source, name),
                None if complete => return Ok(None),
                None => Replayed::Lacking(format!("the metric {name:?} was not kept")),
            };
            obstacle.get_or_insert(found);
            Ok(None)
        };
        let Readings { named, layers } = &mut self.readings;
        named.clear();
        layers.clear();
        for (position, name) in self.inventory.metrics.iter().enumerate() {
            named.push(read(name)?.inspect(|_| notes.appeared.tick(position)).unwrap_or(f64::NAN));
        }
        if self.inventory.reads_layers {
            while let Some(layer) = read(&format!("R_{}", layers.len()))? {
                layers.push(layer);
            }
        }
        Ok(obstacle)
    }
}

impl Engine for Runs {
    fn replay(&mut self, record: &mut Fields, key: usize, notes: &mut Notes) -> Result<Replayed> {
        let obstacle = self.read(record, notes)?;
        let hash = |source: &str| xxh3_64(source.as_bytes());
        let (run, from, to, fresh) = (hash(record.run), hash(record.from), hash(record.to), record.fresh);
        self.threads.resize_with(self.threads.len().max(key + 1), Vec::new);
        let Some(threads) = self.threads.get_mut(key) else { return Ok(Replayed::Lacking(NO_STATE.into())) };

        // A new run that starts where one of the key's ended is that run, after a restart.
        let own = threads.iter().position(|thread| thread.run == run);
        let position = own.or_else(|| threads.iter().rposition(|thread| thread.to == from && !fresh));
        let thread = position.map(|position| threads.remove(position));
        if let Some(obstacle) = obstacle {
            return Ok(obstacle);
        }
        // A step that did not follow on from the one before it must not in replay either.
        let follows_on = thread.as_ref().is_some_and(|thread| thread.to == from);
        let mut state = thread.unwrap_or_default().state;
        if fresh {
            state.clone_from(&self.fresh);
        }
        if fresh || follows_on {
            self.stepper.load(&state);
        } else if record.start.is_empty() {
            return Ok(Replayed::Lacking(NO_STATE.into()));
        } else if let Err(misfit) = self.stepper.restore(record.start) {
            return Ok(Replayed::Lacking(misfit.diagnostic().message.clone()));
        } else {
            state.clear();
            self.stepper.save(&mut state);
        }
        let replayed = self.stepper.step(record, &self.readings, notes)?;

        std::mem::swap(&mut state, &mut self.before);
        state.clear();
        self.stepper.save(&mut state);
        if threads.len() == RUNS_PER_KEY {
            threads.remove(0);
        }
        threads.push(Thread { run, to, state });
        Ok(replayed)
    }

    fn state_before(&mut self) -> Option<String> {
        self.stepper.load(Some(&self.before).filter(|before| !before.is_empty()).unwrap_or(&self.fresh));
        self.stepper.state_json()
    }
}

fn now(record: &Fields) -> f64 {
    Token::from(record.now).number()
}

macro_rules! stateful {
    () => {
        fn inventory(&self) -> Inventory {
            self.policy().inventory()
        }

        fn restore(&mut self, json: &str) -> Result<()> {
            self.restore_json(json)
        }

        fn state_json(&self) -> Option<String> {
            serde_json::to_string(&self.state()).ok()
        }

        fn save(&self, numbers: &mut Vec<f64>) {
            self.pack(numbers);
        }

        fn load(&mut self, numbers: &[f64]) {
            self.unpack(numbers);
        }
    };
}

impl Stepper for RulesRun {
    stateful!();

    fn step(&mut self, record: &Fields, metrics: &Readings, notes: &mut Notes) -> Result<Replayed> {
        let regime: Regime = String::from_utf8_lossy(&text_of(record.regime, "regime")?).parse()?;
        self.step_values(regime, &metrics.named, now(record))?;
        let fired = self.fired();
        fired.iter().for_each(|&rule| notes.fired.tick(rule));
        let actions = || json!(fired.iter().flat_map(|&rule| self.policy().actions(rule)).collect::<Vec<_>>());
        Ok(Replayed::Decided(notes.outcome_by(fired, &actions), !fired.is_empty()))
    }
}

/// Stands for no transition or no layer in the cause of an outcome.
const NONE: usize = usize::MAX;

impl Stepper for ProtocolRun {
    stateful!();

    fn step(&mut self, _: &Fields, metrics: &Readings, notes: &mut Notes) -> Result<Replayed> {
        let step = self.step_values(&metrics.named);
        step.fired.into_iter().for_each(|transition| notes.fired.tick(transition));
        let name = step.fired.map(|transition| self.policy().transition_name(transition));
        let result = || json!({ "regime": step.regime, "fired": name });
        let outcome = notes.outcome_by(&[step.regime as usize, step.fired.unwrap_or(NONE)], &result);
        Ok(Replayed::Decided(outcome, step.fired.is_some()))
    }
}

impl Stepper for SupervisorRun {
    stateful!();

    fn step(&mut self, record: &Fields, metrics: &Readings, notes: &mut Notes) -> Result<Replayed> {
        let step = self.step_values(&metrics.named, &metrics.layers, now(record), record.hard_violation)?;
        if let Some(level) = self.policy().stand_in_level().filter(|_| !metrics.layers.is_empty()) {
            notes.appeared.tick(level);
        }
        let (fired, rule_count) = (self.rules().fired(), self.policy().rules().rule_count());
        let transition = step.fired.map(|transition| rule_count + transition);
        fired.iter().copied().chain(transition).for_each(|position| notes.fired.tick(position));
        let name = step.fired.map(|transition| self.policy().net().transition_name(transition));
        let result = || json!({ "regime": step.regime, "fired": name, "actions": self.actions(&step) });
        let cause = [&[step.regime as usize, step.fired.unwrap_or(NONE), step.layer.unwrap_or(NONE)], fired].concat();
        Ok(Replayed::Decided(notes.outcome_by(&cause, &result), step.fired.is_some() || !fired.is_empty()))
    }
}
