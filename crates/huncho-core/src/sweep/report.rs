use serde::Serialize;

use super::certainty::{self, Certainty};
use super::tally::{PRECISION, Performance, RECALL};
use super::{Goal, Pair, SweepTally};
use crate::Result;

/// What a replay with one pair gives. The scores need labels, and are NaN where they would be 0/0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SweepRow {
    /// Where the clause enters.
    pub enter: f64,
    /// Down to where it holds.
    pub exit: f64,
    /// Whether this is the policy's own pair.
    pub current: bool,
    /// The records replayed.
    pub n: u64,
    /// How often the outcome was given.
    pub chosen: u64,
    /// How often a key's outcome differed from its preceding one.
    pub flaps: u64,
    /// Of the times that it was given, the share in which it was due.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub precision: Option<f64>,
    /// Of the times that it was due, the share in which it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<f64>,
    /// The harmonic mean of those two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub f1: Option<f64>,
}

/// The cost for each decision, under the goal's costs.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ExpectedCost {
    /// With the current pair.
    pub current: f64,
    /// With the recommended one.
    pub recommended: f64,
}

/// The result of a sweep.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SweepReport {
    /// A row for each pair, sorted by `enter` and then `exit`.
    pub rows: Vec<SweepRow>,
    /// The place of the row with the highest F1, then the fewest flaps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<usize>,
    /// The place of the row that best meets the goal, if there is a goal and some row meets it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<usize>,
    /// With costs: what the current and the recommended pair cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<ExpectedCost>,
    /// With labels: how sure the scores are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certainty: Option<Certainty>,
}

impl SweepTally {
    /// Scores each pair, and picks among them.
    pub fn report(&self, goal: &Goal) -> Result<SweepReport> {
        goal.check(self.scored)?;
        let total = |pair| self.groups.iter().map(|group| Performance::of(group, pair)).sum();
        let totals: Vec<Performance> = (0..self.pairs.len()).map(total).collect();
        let row = |(index, (&Pair { enter, exit }, of)): (usize, (&Pair, &Performance))| {
            let [precision, recall, f1] =
                [of.rate(PRECISION), of.rate(RECALL), of.f1()].map(|score| self.scored.then_some(score));
            let [n, chosen, flaps] = [of.n, of.chosen, of.flaps].map(|count| count as u64);
            SweepRow { enter, exit, current: index == self.current, n, chosen, flaps, precision, recall, f1 }
        };
        let has_goal = *goal != Goal::default();
        let best = Goal::default().best(&mut totals.iter().copied());
        let recommended = has_goal.then(|| goal.best(&mut totals.iter().copied())).flatten();
        let cost = |pair: usize| goal.cost(totals.get(pair)?);
        let bounds = |pair| certainty::score_bounds(&self.groups, pair);
        Ok(SweepReport {
            rows: self.pairs.iter().zip(&totals).enumerate().map(row).collect(),
            best,
            recommended,
            cost: cost(self.current)
                .zip(recommended.and_then(cost))
                .map(|(current, recommended)| ExpectedCost { current, recommended }),
            certainty: self.scored.then(|| Certainty {
                labelled: totals.first().map_or(0.0, |of| of.labelled),
                current: bounds(self.current),
                best: best.map(bounds),
                recommended: recommended.map(bounds),
                gain: if has_goal { recommended } else { best }
                    .and_then(|chosen| certainty::gain(self, &totals, goal, chosen)),
            }),
        })
    }
}
