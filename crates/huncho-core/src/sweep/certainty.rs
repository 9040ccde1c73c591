//! How far a sweep's figures can be trusted. A key's records are alike, so groups of keys are the unit, not records.

use serde::Serialize;

use super::tally::{PRECISION, Performance, RECALL, Share};
use super::{Goal, KeyGroup, SweepTally};

const FOLDS: usize = 5;
/// The normal quantile for 95%.
const Z: f64 = 1.959_963_984_540_054;
/// Student's t for 95%, from one degree of freedom to one less than there are groups.
const T: [f64; super::GROUPS - 1] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160, 2.145, 2.131, 2.120,
    2.110, 2.101, 2.093,
];

/// A 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Bounds {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// 95% intervals for one pair's scores.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ScoreBounds {
    /// For precision.
    pub precision: Bounds,
    /// For recall.
    pub recall: Bounds,
    /// For F1.
    pub f1: Bounds,
}

/// What choosing a pair by the sweep gains over the current one: F1 won or, with costs, cost saved for each decision.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Gain {
    /// On the records that the pair was chosen on, which flatters it.
    pub in_sample: f64,
    /// On keys that had no part in choosing the pair.
    pub held_out: f64,
    /// The lower end of a 95% interval for `heldOut`. Above 0, the gain is unlikely to be noise.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// How sure a sweep's scores are.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Certainty {
    /// How many records had a label.
    pub labelled: f64,
    /// For the current pair.
    pub current: ScoreBounds,
    /// For the pair with the best F1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<ScoreBounds>,
    /// For the recommended pair.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<ScoreBounds>,
    /// Of the recommended pair, or else the best. Absent when too few keys have labels to hold some out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain: Option<Gain>,
}

pub(super) fn score_bounds(groups: &[KeyGroup], pair: usize) -> ScoreBounds {
    let parts: Vec<_> = groups.iter().map(|group| Performance::of(group, pair)).collect();
    // F1 is not a share of anything, but it rises with this one.
    let jaccard = wilson(&parts, |of| (of.hits, of.hits + of.false_alarms + of.misses));
    let f1 = |jaccard: f64| 2.0 * jaccard / (1.0 + jaccard);
    ScoreBounds {
        precision: wilson(&parts, PRECISION),
        recall: wilson(&parts, RECALL),
        f1: Bounds { low: f1(jaccard.low), high: f1(jaccard.high) },
    }
}

/// Wilson's interval, on a sample made smaller by as much as the groups differ beyond chance.
fn wilson(groups: &[Performance], share: Share) -> Bounds {
    let shares: Vec<_> = groups.iter().map(share).filter(|&(_, whole)| whole > 0.0).collect();
    let (part, whole) = shares.iter().fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    if whole == 0.0 {
        return Bounds { low: 0.0, high: 1.0 };
    }
    let (p, count) = (part / whole, shares.len() as f64);
    let spread = shares.iter().map(|(part, whole)| (part - p * whole).powi(2)).sum::<f64>() * count / (count - 1.0);
    let design_effect = spread / (whole * p * (1.0 - p));
    let n = whole / if design_effect.is_finite() { design_effect.max(1.0) } else { 1.0 };
    let (centre, reach) = (p + Z * Z / (2.0 * n), Z * (p * (1.0 - p) / n + Z * Z / (4.0 * n * n)).sqrt());
    let scale = 1.0 + Z * Z / n;
    Bounds { low: ((centre - reach) / scale).max(0.0).min(p), high: ((centre + reach) / scale).min(1.0).max(p) }
}

/// Cross-validation: each fold of groups is scored with the pair that `goal` picks on the other folds.
/// The interval is a jackknife over the groups.
pub(super) fn gain(tally: &SweepTally, totals: &[Performance], goal: &Goal, chosen: usize) -> Option<Gain> {
    let groups: Vec<&KeyGroup> = tally.groups.iter().filter(|group| group.labelled > 0).collect();
    let t = T.get(groups.len().checked_sub(2).filter(|_| groups.len() >= FOLDS)?)?;
    let mut held_out = Vec::new();
    for fold in 0..FOLDS {
        let members = || groups.iter().skip(fold).step_by(FOLDS);
        let without = |(pair, total): (usize, &Performance)| {
            total.plus(-1.0, members().map(|group| Performance::of(group, pair)).sum())
        };
        let pair = goal.best(&mut totals.iter().enumerate().map(without)).unwrap_or(tally.current);
        held_out.extend(members().map(|group| (Performance::of(group, pair), Performance::of(group, tally.current))));
    }

    let difference = |new: &Performance, current: &Performance| {
        // F1 has no value where nothing is due and nothing is chosen, which is flawless.
        let [new, current] =
            [new, current].map(|of| goal.merit(of)).map(|merit| if merit.is_nan() { 1.0 } else { merit });
        new - current
    };
    let (new, current): (Performance, Performance) =
        (held_out.iter().map(|pair| pair.0).sum(), held_out.iter().map(|pair| pair.1).sum());
    let leave_outs: Vec<f64> =
        held_out.iter().map(|pair| difference(&new.plus(-1.0, pair.0), &current.plus(-1.0, pair.1))).collect();
    let count = leave_outs.len() as f64;
    let mean = leave_outs.iter().sum::<f64>() / count;
    let reach = t * (leave_outs.iter().map(|one| (one - mean).powi(2)).sum::<f64>() * (count - 1.0) / count).sqrt();
    let held_out = difference(&new, &current);
    let in_sample = difference(totals.get(chosen)?, totals.get(tally.current)?);
    Some(Gain { in_sample, held_out, low: held_out - reach, high: held_out + reach })
}
