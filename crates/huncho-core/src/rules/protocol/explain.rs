use serde::Serialize;

use super::ProtocolRun;
use crate::rules::{ComparisonResult, Metrics, Regime};

/// Why a transition would or would not fire. Of several obstacles it is the first in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum TransitionReason {
    /// An input place holds too few tokens.
    Tokens,
    /// Its guard reads a metric that is missing.
    MissingMetric,
    /// Its guard fails.
    Guard,
    /// An earlier transition fires instead.
    Preceded,
    /// Nothing stops it.
    Fires,
}

/// What one transition would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TransitionExplanation {
    /// The transition.
    pub name: String,
    /// Whether it would fire.
    pub fires: bool,
    /// Why.
    pub reason: TransitionReason,
    /// The reason as a sentence.
    pub message: String,
    /// Its guard, if it has one, whatever the reason.
    pub guard: Option<ComparisonResult>,
}

/// What a step of a net would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct ProtocolExplanation {
    /// The regime afterwards.
    pub regime: Regime,
    /// The transition that would fire.
    pub fired: Option<String>,
    /// Every transition, in file order.
    pub transitions: Vec<TransitionExplanation>,
}

impl ProtocolRun {
    /// Says why each transition would or would not fire, by stepping a copy of the run.
    pub fn explain(&self, metrics: &dyn Metrics) -> ProtocolExplanation {
        let net = &self.policy;
        let values = net.metrics.values(metrics);
        let step = self.clone().step_values(&values);
        let fired = step.fired.map(|position| net.transition_name(position));
        let transitions = net.transitions.iter().enumerate().map(|(position, transition)| {
            let guard = transition.guard.as_ref().map(|guard| guard.explain(&net.metrics, metrics, &values));
            let fires = step.fired == Some(position);
            let (reason, message) = match (self.marking.shortfall(&transition.inputs), &guard) {
                (_, Some(guard)) if fires => (TransitionReason::Fires, guard.to_string()),
                (_, None) if fires => (TransitionReason::Fires, "it has its inputs and no guard".into()),
                (Some((place, weight)), _) => {
                    let (name, tokens) = (net.place_name(place), self.marking.tokens(place));
                    (TransitionReason::Tokens, format!("the place {name:?} holds {tokens}, and it needs {weight}"))
                }
                (_, Some(guard)) if guard.value.is_none() => (TransitionReason::MissingMetric, guard.to_string()),
                (_, Some(guard)) if !guard.holds => (TransitionReason::Guard, guard.to_string()),
                _ => (TransitionReason::Preceded, format!("{:?} comes first", fired.unwrap_or_default())),
            };
            TransitionExplanation { name: transition.name.clone(), fires, reason, message, guard }
        });
        ProtocolExplanation { regime: step.regime, transitions: transitions.collect(), fired: fired.map(Into::into) }
    }
}
