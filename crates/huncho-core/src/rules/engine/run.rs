use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Action, Rule, Rules};
use crate::diagnostic::excerpt;
use crate::rules::state::{expect_kind, misfit};
use crate::rules::{Kind, Metrics, Regime, RuleHistory, RulesState, Run};
use crate::{Error, ErrorKind, Result};

/// A rule's count of firings and the time of its last, as a pair so that a whole run packs in one copy.
pub(super) type Tally = [f64; 2];

/// The last firing is so long ago that any cooldown is over.
const NEVER_FIRED: Tally = [0.0, f64::NEG_INFINITY];

impl Rule {
    #[inline]
    pub(super) fn is_cooling(&self, [_, last]: Tally, now: f64) -> bool {
        now - last < self.cooldown_s
    }

    #[inline]
    pub(super) fn is_used_up(&self, [fires, _]: Tally) -> bool {
        fires >= self.max_fires
    }
}

/// Started [`Rules`], with their cooldowns and counts.
#[derive(Debug, Clone)]
pub struct RulesRun {
    pub(super) policy: Arc<Rules>,
    pub(super) tallies: Vec<Tally>,
    /// The highest `now` so far.
    pub(super) now: f64,
    fired: Vec<usize>,
}

#[inline]
pub(in crate::rules) fn check_time(now: f64) -> Result<()> {
    #[cold]
    fn not_finite(now: f64) -> Error {
        Error::new(ErrorKind::Type, "bad-time", format!("now must be a finite number of seconds, not {now}"))
    }
    if now.is_finite() { Ok(()) } else { Err(not_finite(now)) }
}

impl RulesRun {
    pub(super) fn new(policy: Arc<Rules>) -> Self {
        Self { tallies: vec![NEVER_FIRED; policy.rules.len()], now: f64::NEG_INFINITY, fired: Vec::new(), policy }
    }

    /// The rules that it runs.
    pub fn policy(&self) -> &Rules {
        &self.policy
    }

    /// Fires every rule that qualifies, and gives their actions in file order. A `now` below the highest so far
    /// counts as that highest.
    ///
    /// # Errors
    /// A `now` that is not finite. Nothing changes.
    pub fn step(&mut self, regime: Regime, metrics: &dyn Metrics, now: f64) -> Result<Vec<&Action>> {
        self.step_values(regime, &self.policy.metrics.values(metrics), now)?;
        Ok(self.actions().collect())
    }

    /// [`step`](Self::step) with no lookup or allocation. `values` follow the metrics of the inventory, with NaN for
    /// a missing one. Gives the positions of the rules that fired.
    #[inline]
    pub fn step_values(&mut self, regime: Regime, values: &[f64], now: f64) -> Result<&[usize]> {
        check_time(now)?;
        self.advance(regime, values, now);
        Ok(&self.fired)
    }

    /// The positions of the rules that fired in the last step.
    pub fn fired(&self) -> &[usize] {
        &self.fired
    }

    pub(in crate::rules) fn actions(&self) -> impl Iterator<Item = &Action> {
        self.fired.iter().flat_map(|&rule| self.policy.actions(rule))
    }

    #[inline]
    pub(in crate::rules) fn advance(&mut self, regime: Regime, values: &[f64], now: f64) {
        let now = if now > self.now { now } else { self.now };
        self.now = now;
        self.fired.clear();
        self.policy.index.for_each_match(regime, values, |position| {
            if let (Some(rule), Some(tally)) = (self.policy.rules.get(position), self.tallies.get_mut(position))
                && !rule.is_cooling(*tally, now)
                && !rule.is_used_up(*tally)
            {
                *tally = [tally[0] + 1.0, now];
                self.fired.push(position);
            }
        });
    }

    pub(in crate::rules) fn resumed(&self, now: Option<f64>, past: &BTreeMap<String, RuleHistory>) -> Result<Self> {
        const HELP: &str = "pass the object that state() gave, unchanged";
        if now.is_some_and(|now| !now.is_finite()) {
            return Err(misfit("its time is not finite", HELP));
        }
        let mut run = Self { now: now.unwrap_or(f64::NEG_INFINITY), ..self.policy.start() };
        for (rule, tally) in self.policy.rules.iter().zip(&mut run.tallies) {
            let Some(&RuleHistory { fires, last_fired_at }) = past.get(&rule.name) else { continue };
            if !last_fired_at.is_finite() || last_fired_at > run.now {
                return Err(misfit(format!("rule {:?} last fired after the state's time", excerpt(&rule.name)), HELP));
            }
            *tally = [fires as f64, last_fired_at];
        }
        Ok(run)
    }
}

impl Run for RulesRun {
    type State = RulesState;

    const KIND: Kind = Kind::Rules;

    fn state(&self) -> RulesState {
        let mut rules = BTreeMap::new();
        for (rule, &[fires, last_fired_at]) in self.policy.rules.iter().zip(&self.tallies) {
            if last_fired_at.is_finite() {
                rules.insert(rule.name.clone(), RuleHistory { fires: fires as u64, last_fired_at });
            }
        }
        RulesState { kind: Self::KIND, now: self.now.is_finite().then_some(self.now), rules }
    }

    fn restore(&mut self, state: &RulesState) -> Result<()> {
        expect_kind(state.kind, Self::KIND)?;
        *self = self.resumed(state.now, &state.rules)?;
        Ok(())
    }

    fn pack(&self, numbers: &mut Vec<f64>) {
        numbers.push(self.now);
        numbers.extend_from_slice(self.tallies.as_flattened());
    }

    fn unpack<'n>(&mut self, numbers: &'n [f64]) -> &'n [f64] {
        let tallies = self.tallies.as_flattened_mut();
        let Some(([now, packed @ ..], rest)) = numbers.split_at_checked(1 + tallies.len()) else { return &[] };
        self.now = *now;
        tallies.copy_from_slice(packed);
        rest
    }
}
