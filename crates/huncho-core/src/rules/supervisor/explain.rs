use serde::Serialize;

use super::{Proposer, SupervisorRun, SupervisorStep};
use crate::Result;
use crate::rules::{Action, Metrics, Regime, RuleExplanation, TransitionExplanation};

/// What a step of a supervisor would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct SupervisorExplanation {
    /// The regime that would be in force.
    pub regime: Regime,
    /// The regime that would be proposed, which the gate may drop.
    pub proposed: Regime,
    /// The level, if one is in use. NaN if its metric is missing.
    pub level: Option<f64>,
    /// In how many more steps the gate would let the proposal through, or 0 if it does not hold it back.
    pub steps_left: f64,
    /// How the regime comes about, as a sentence.
    pub message: String,
    /// The default actions, then those of the rules.
    pub actions: Vec<Action>,
    /// The transition that would fire.
    pub fired: Option<String>,
    /// Every transition, in file order.
    pub transitions: Vec<TransitionExplanation>,
    /// Every rule, in file order, under `regime`.
    pub rules: Vec<RuleExplanation>,
}

impl SupervisorRun {
    /// Says how the regime would come about and why each transition and rule would or would not fire, by stepping a
    /// copy of the run.
    ///
    /// # Errors
    /// A `now` that is not finite.
    pub fn explain(&self, metrics: &dyn Metrics, now: f64, hard_violation: bool) -> Result<SupervisorExplanation> {
        let mut after = self.clone();
        let step = after.step(metrics, now, hard_violation)?;
        let SupervisorStep { regime, proposed, level, .. } = step;
        let cause = if hard_violation { "a hard violation".into() } else { self.cause(level, metrics) };
        let mut message = format!("{cause} proposes {proposed}");
        let mut steps_left = 0.0;
        if proposed != regime {
            steps_left = self.policy.cooldown_steps as f64 - after.steps_since_change;
            let steps = if steps_left == 1.0 { "step" } else { "steps" };
            message += &format!(", but {regime} is held for {steps_left} more {steps}");
        }
        let net = self.net().explain(metrics);
        Ok(SupervisorExplanation {
            regime,
            proposed,
            level,
            steps_left,
            message,
            actions: after.actions(&step),
            fired: net.fired,
            transitions: net.transitions,
            rules: self.rules().explain(regime, metrics, now)?.rules,
        })
    }

    fn cause(&self, level: Option<f64>, metrics: &dyn Metrics) -> String {
        match (self.policy.proposer, level) {
            (Proposer::Layers(_), Some(mean)) if metrics.metric("R_0").is_some() => {
                format!("the layers' mean of {mean}")
            }
            (Proposer::Layers(metric) | Proposer::Metric(metric, _), _) => {
                let name = self.policy.metrics.name(metric);
                metrics
                    .metric(name)
                    .map_or(format!("the missing metric {name:?}"), |value| format!("{name} at {value}"))
            }
            (Proposer::Net, _) => "the net".into(),
            (Proposer::Nothing, _) => "the absence of a hard violation".into(),
        }
    }
}
