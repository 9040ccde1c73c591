use serde::{Deserialize, Serialize};

use crate::policy::Thresholds;
use crate::{Error, Result};

/// The most values in a range of candidates.
pub const MAX_RANGE_VALUES: usize = 1000;
/// The most pairs in a sweep.
pub const MAX_PAIRS: usize = 1_000_000;

/// The values to try for a threshold.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Candidates {
    /// These.
    List(#[cfg_attr(feature = "tsify", tsify(type = "readonly number[]"))] Vec<f64>),
    /// Those from `from` to `to`, `step` apart.
    Range {
        /// The first.
        from: f64,
        /// The last, if a step lands on it.
        to: f64,
        /// The distance between them.
        step: f64,
    },
}

/// One pair of thresholds to try.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Pair {
    /// Where the clause enters.
    pub enter: f64,
    /// Down to where it holds.
    pub exit: f64,
}

impl Candidates {
    /// Sorted and distinct.
    fn values(&self, name: &str) -> Result<Vec<f64>> {
        let fault =
            |cause: &str, help: &str| Error::config("bad-candidates", format!("sweep: {name} {cause}")).help(help);
        let values = match *self {
            Self::List(ref values) if values.iter().all(|value| value.is_finite()) => values.clone(),
            Self::List(_) => return Err(fault("has a candidate that is not a finite number", "list numbers only")),
            Self::Range { from, to, step } => {
                if !([from, to, step].iter().all(|value| value.is_finite()) && step > 0.0 && from <= to) {
                    return Err(fault(
                        "is not a range",
                        "give a list, or finite { from, to, step } with from at most to and step above 0",
                    ));
                }
                let steps = ((to - from) / step + 1e-9).floor();
                if steps >= MAX_RANGE_VALUES as f64 {
                    return Err(fault(&format!("has more than {MAX_RANGE_VALUES} candidates"), "take a larger step"));
                }
                // So that three steps of 0.1 are 0.3, which is what a person would write in the policy.
                let rounded = |value: f64| fast_float2::parse(format!("{value:.11e}")).unwrap_or(value);
                (0..=steps as u32).map(|index| rounded(from + f64::from(index) * step)).collect()
            }
        };
        Ok(sorted_distinct(values))
    }
}

pub(super) fn sorted_distinct(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

/// Every pair with `exit` at most `enter`, and the `current` one, sorted. Also gives the place of the current one.
pub(super) fn pairs(enter: &Candidates, exit: Option<&Candidates>, current: Thresholds) -> Result<(Vec<Pair>, usize)> {
    let (enters, exits) = (enter.values("enter")?, exit.map(|exit| exit.values("exit")).transpose()?);
    let mut pairs = Vec::new();
    for enter in enters {
        let exits = exits.as_deref().unwrap_or(std::slice::from_ref(&enter));
        pairs.extend(exits.iter().take_while(|&&exit| exit <= enter).map(|&exit| Pair { enter, exit }));
        if pairs.len() > MAX_PAIRS {
            return Err(Error::config("bad-candidates", format!("sweep: there are more than {MAX_PAIRS} pairs"))
                .help("list fewer candidates"));
        }
    }
    let current = Pair { enter: current.enter, exit: current.lowest_held() };
    let place = pairs.partition_point(|pair| (pair.enter, pair.exit) < (current.enter, current.exit));
    if pairs.get(place) != Some(&current) {
        pairs.insert(place, current);
    }
    Ok((pairs, place))
}
