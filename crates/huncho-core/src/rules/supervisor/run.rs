use std::sync::Arc;

use super::{LevelBounds, Proposer, Supervisor};
use crate::Result;
use crate::rules::engine::check_time;
use crate::rules::state::expect_kind;
use crate::rules::{Action, Kind, Metrics, ProtocolRun, Regime, RulesRun, Run, SupervisorState, scpn};

/// What a step of a supervisor decided. [`SupervisorRun::actions`] gives its actions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SupervisorStep {
    /// The regime in force.
    pub regime: Regime,
    /// The regime that was proposed, which the gate may have dropped.
    pub proposed: Regime,
    /// The level, if one is in use. NaN if its metric is missing.
    pub level: Option<f64>,
    /// The position of the transition that fired.
    pub fired: Option<usize>,
    /// The layer that a default action relieves.
    pub layer: Option<usize>,
}

/// A started [`Supervisor`].
#[derive(Debug, Clone)]
pub struct SupervisorRun {
    pub(super) policy: Arc<Supervisor>,
    net: ProtocolRun,
    rules: RulesRun,
    regime: Regime,
    /// Infinite until the first change, which therefore never waits.
    pub(super) steps_since_change: f64,
}

impl LevelBounds {
    #[inline]
    fn propose(self, level: f64, current: Regime, hysteresis: f64) -> Regime {
        // Negating is exact, so a level that is worse when high is judged as the mirror image of the usual one.
        let sign = if self.critical > self.degraded { -1.0 } else { 1.0 };
        let (health, degraded, critical) = (sign * level, sign * self.degraded, sign * self.critical);
        match current {
            _ if !health.is_finite() || health < critical => Regime::Critical,
            Regime::Critical => Regime::Recovery,
            Regime::Nominal if health < degraded => Regime::Degraded,
            Regime::Degraded | Regime::Recovery if health < degraded + hysteresis => current,
            _ => Regime::Nominal,
        }
    }
}

impl SupervisorRun {
    pub(super) fn new(policy: Arc<Supervisor>) -> Self {
        let (net, rules) = (policy.net.start(), policy.rules.start());
        Self { policy, net, rules, regime: Regime::Nominal, steps_since_change: f64::INFINITY }
    }

    /// The supervisor that it runs.
    pub fn policy(&self) -> &Supervisor {
        &self.policy
    }

    /// Its net, which holds the marking.
    pub fn net(&self) -> &ProtocolRun {
        &self.net
    }

    /// Its rules, which know those that fired.
    pub fn rules(&self) -> &RulesRun {
        &self.rules
    }

    /// Proposes a regime, passes it through the gate, and runs the rules under the result. A `hard_violation`
    /// forces `Critical`.
    ///
    /// # Errors
    /// A `now` that is not finite. Nothing changes.
    pub fn step(&mut self, metrics: &dyn Metrics, now: f64, hard_violation: bool) -> Result<SupervisorStep> {
        let layers = if self.policy.reads_layers() { scpn::layers(metrics) } else { Vec::new() };
        self.step_values(&self.policy.metrics.values(metrics), &layers, now, hard_violation)
    }

    /// [`step`](Self::step) with no lookup. `values` follow the metrics of the inventory, with NaN for a missing one.
    #[inline]
    pub fn step_values(
        &mut self,
        values: &[f64],
        layers: &[f64],
        now: f64,
        hard_violation: bool,
    ) -> Result<SupervisorStep> {
        check_time(now)?;
        let policy = &*self.policy;
        let value = |metric: usize| values.get(metric).copied().unwrap_or(f64::NAN);
        let judge =
            |level, bounds: LevelBounds| (bounds.propose(level, self.regime, policy.hysteresis), Some(level), None);
        let (proposed, level, fired) = match policy.proposer {
            Proposer::Net => {
                let step = self.net.step_values(values);
                (step.regime, None, step.fired)
            }
            Proposer::Layers(metric) => judge(scpn::mean(layers).unwrap_or(value(metric)), LevelBounds::default()),
            Proposer::Metric(metric, bounds) => judge(value(metric), bounds),
            Proposer::Nothing if self.regime == Regime::Critical => (Regime::Recovery, None, None),
            Proposer::Nothing => (Regime::Nominal, None, None),
        };
        let proposed = if hard_violation { Regime::Critical } else { proposed };

        self.steps_since_change += 1.0;
        let may_change = proposed == Regime::Critical || self.steps_since_change >= policy.cooldown_steps as f64;
        if proposed != self.regime && may_change {
            (self.regime, self.steps_since_change) = (proposed, 0.0);
        }

        self.rules.advance(self.regime, values, now);
        let layer = if policy.relieves_layer && self.regime == Regime::Critical { scpn::lowest(layers) } else { None };
        Ok(SupervisorStep { regime: self.regime, proposed, level, fired, layer })
    }

    /// The actions of the step just taken: the defaults of its regime, then those of the rules that fired.
    pub fn actions(&self, step: &SupervisorStep) -> Vec<Action> {
        let mut actions = self.policy.default_actions(step.regime, step.layer);
        actions.extend(self.rules.actions().cloned());
        actions
    }
}

impl Run for SupervisorRun {
    type State = SupervisorState;

    const KIND: Kind = Kind::Supervisor;

    fn state(&self) -> SupervisorState {
        let rules = self.rules.state();
        SupervisorState {
            kind: Self::KIND,
            regime: self.regime,
            steps_since_change: self.steps_since_change.is_finite().then_some(self.steps_since_change as u64),
            now: rules.now,
            rules: rules.rules,
            places: self.net.state().places,
        }
    }

    fn restore(&mut self, state: &SupervisorState) -> Result<()> {
        expect_kind(state.kind, Self::KIND)?;
        (self.net, self.rules) = (self.net.resumed(&state.places)?, self.rules.resumed(state.now, &state.rules)?);
        self.regime = state.regime;
        self.steps_since_change = state.steps_since_change.map_or(f64::INFINITY, |steps| steps as f64);
        Ok(())
    }

    fn pack(&self, numbers: &mut Vec<f64>) {
        numbers.extend([f64::from(self.regime as u8), self.steps_since_change]);
        self.net.pack(numbers);
        self.rules.pack(numbers);
    }

    fn unpack<'n>(&mut self, numbers: &'n [f64]) -> &'n [f64] {
        let [regime, steps_since_change, rest @ ..] = numbers else { return &[] };
        self.regime = Regime::ALL.get(*regime as usize).copied().unwrap_or_default();
        self.steps_since_change = *steps_since_change;
        self.rules.unpack(self.net.unpack(rest))
    }
}
