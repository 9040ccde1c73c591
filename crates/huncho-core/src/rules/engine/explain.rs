use serde::Serialize;

use super::run::Tally;
use super::{Action, Rule, RuleLogic, RulesRun};
use crate::Result;
use crate::rules::{ComparisonResult, Metrics, Regime};

/// Why a rule would or would not fire. Of several obstacles it is the first in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum RuleReason {
    /// It is not active in this regime.
    Regime,
    /// Its conditions are not met, and one of them reads a metric that is missing.
    MissingMetric,
    /// Its conditions are not met.
    Condition,
    /// Its cap is used up.
    MaxFires,
    /// It fired too recently.
    Cooldown,
    /// Nothing stops it.
    Fires,
}

/// What one rule would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct RuleExplanation {
    /// The rule.
    pub name: String,
    /// Whether it would fire.
    pub fires: bool,
    /// Why.
    pub reason: RuleReason,
    /// The reason as a sentence.
    pub message: String,
    /// How its conditions combine.
    pub logic: RuleLogic,
    /// Every condition, whatever the reason.
    pub conditions: Vec<ComparisonResult>,
    /// The seconds of cooldown left before this step.
    pub cooldown_left_s: f64,
    /// The firings left before this step, if it has a cap.
    pub fires_left: Option<f64>,
}

/// What a step of rules would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct RulesExplanation {
    /// What the step would give.
    pub actions: Vec<Action>,
    /// Every rule, in file order.
    pub rules: Vec<RuleExplanation>,
}

impl RulesRun {
    /// Says why each rule would or would not fire, by stepping a copy of the run.
    ///
    /// # Errors
    /// A `now` that is not finite.
    pub fn explain(&self, regime: Regime, metrics: &dyn Metrics, now: f64) -> Result<RulesExplanation> {
        let names = &self.policy.metrics;
        let values = names.values(metrics);
        let mut after = self.clone();
        after.step_values(regime, &values, now)?;
        let rules = self.policy.rules.iter().zip(&self.tallies).enumerate().map(|(position, (rule, &tally))| {
            let conditions = rule.conditions.iter().map(|test| test.explain(names, metrics, &values)).collect();
            let fires = after.fired().binary_search(&position).is_ok();
            explain_rule(rule, fires, conditions, regime, tally, after.now)
        });
        Ok(RulesExplanation { rules: rules.collect(), actions: after.actions().cloned().collect() })
    }
}

fn explain_rule(
    rule: &Rule,
    fires: bool,
    conditions: Vec<ComparisonResult>,
    regime: Regime,
    tally @ [count, last]: Tally,
    now: f64,
) -> RuleExplanation {
    let those_that = |hold: bool| {
        let those = conditions.iter().filter(|condition| condition.holds == hold);
        those.map(ToString::to_string).collect::<Vec<_>>().join("; ")
    };
    let cooldown_left_s = if rule.is_cooling(tally, now) { rule.cooldown_s - (now - last) } else { 0.0 };
    let (reason, message) = if fires {
        (RuleReason::Fires, those_that(true))
    } else if !rule.regimes.contains(regime) {
        (RuleReason::Regime, format!("it is not active in {regime}"))
    } else if conditions.iter().filter(|condition| condition.holds).count() < rule.needed() {
        let any_missing = conditions.iter().any(|condition| condition.value.is_none());
        (if any_missing { RuleReason::MissingMetric } else { RuleReason::Condition }, those_that(false))
    } else if rule.is_used_up(tally) {
        (RuleReason::MaxFires, format!("its max_fires of {} is used up", rule.max_fires))
    } else {
        let shown = (cooldown_left_s * 1000.0).round().max(1.0) / 1000.0;
        (RuleReason::Cooldown, format!("{shown} s of its {} s cooldown are left", rule.cooldown_s))
    };
    RuleExplanation {
        name: rule.name.clone(),
        fires,
        reason,
        message,
        logic: rule.logic,
        conditions,
        cooldown_left_s,
        fires_left: rule.max_fires.is_finite().then(|| (rule.max_fires - count).max(0.0)),
    }
}
