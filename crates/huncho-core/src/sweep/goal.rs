use serde::Deserialize;

use super::tally::{PRECISION, Performance, RECALL};
use crate::{Error, Result};

/// What each kind of mistake costs, in any one unit. What is left out costs nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Costs {
    /// Giving the outcome where it was not due.
    pub false_alarm: f64,
    /// Not giving it where it was.
    pub miss: f64,
    /// A key's outcome differing from its preceding one.
    pub flap: f64,
}

/// What a pair must achieve to be considered.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Constraints {
    /// The least precision.
    pub min_precision: Option<f64>,
    /// The least recall.
    pub min_recall: Option<f64>,
    /// The most flaps for each decision.
    pub max_flap_rate: Option<f64>,
}

/// What makes one pair better than another. With neither field, that is F1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default)]
pub struct Goal {
    /// Recommends the pair with the lowest cost for each decision, in place of the highest F1.
    pub costs: Option<Costs>,
    /// Recommends only among the pairs that meet these.
    pub constraints: Option<Constraints>,
}

impl Goal {
    /// Checks the numbers, and that there are labels if the goal needs them.
    pub fn check(&self, scored: bool) -> Result<()> {
        let fault = |message: &str, help: &str| Err(Error::config("bad-goal", format!("sweep: {message}")).help(help));
        let Constraints { min_precision, min_recall, max_flap_rate } = self.constraints.unwrap_or_default();
        if let Some(Costs { false_alarm, miss, flap }) = self.costs {
            let costs = [false_alarm, miss, flap];
            if !costs.iter().all(|cost| (0.0..=f64::MAX).contains(cost)) || costs == [0.0; 3] {
                return fault(
                    "the costs cannot rank pairs",
                    "give finite costs of 0 or more, and at least one above 0",
                );
            }
        }
        if ![min_precision, min_recall, max_flap_rate].iter().flatten().all(|bound| (0.0..=1.0).contains(bound)) {
            return fault("a constraint is not a share", "give numbers from 0 to 1");
        }
        if !scored && *self != Self::default() {
            return fault("costs and constraints need labels", "pass them as labels");
        }
        Ok(())
    }

    /// Mistakes are known only where there are labels, and flaps everywhere, so each is a rate over its own records.
    pub(super) fn cost(&self, of: &Performance) -> Option<f64> {
        let Costs { false_alarm, miss, flap } = self.costs?;
        Some((false_alarm * of.false_alarms + miss * of.misses) / of.labelled + flap * of.flaps / of.n)
    }

    /// Higher is better. NaN if it cannot be told.
    pub(super) fn merit(&self, of: &Performance) -> f64 {
        self.cost(of).map_or_else(|| of.f1(), |cost| -cost)
    }

    fn allows(&self, of: &Performance) -> bool {
        let Constraints { min_precision, min_recall, max_flap_rate } = self.constraints.unwrap_or_default();
        min_precision.is_none_or(|least| of.rate(PRECISION) >= least)
            && min_recall.is_none_or(|least| of.rate(RECALL) >= least)
            && max_flap_rate.is_none_or(|most| of.flaps / of.n <= most)
    }

    /// The place of the allowed pair with the most merit, then the fewest flaps, then the first.
    pub(super) fn best(&self, pairs: &mut dyn Iterator<Item = Performance>) -> Option<usize> {
        let ranked = pairs
            .enumerate()
            .filter(|(_, of)| self.allows(of))
            .map(|(index, of)| (index, (self.merit(&of), -of.flaps)));
        let best = ranked
            .filter(|(_, (merit, _))| !merit.is_nan())
            .reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map(|(index, _)| index)
    }
}
