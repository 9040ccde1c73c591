use serde::{Deserialize, Serialize};

use super::{Clause, Outline, Signal, test_reading};
use crate::Result;

/// How an outcome was reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Via {
    /// No clause was active.
    Else = 0,
    /// A clause kept the previous outcome.
    Hold = 1,
    /// A clause entered.
    Enter = 2,
}

/// An outcome, and how it was reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Decision<'a> {
    /// The outcome.
    pub outcome: &'a str,
    /// How it was reached.
    pub via: Via,
}

/// What became of one clause in a decision.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ClauseStatus {
    /// It won by entering.
    Entered,
    /// It won by holding the previous outcome.
    Held,
    /// It did not enter, and its outcome was not the previous one.
    Missed,
    /// Its outcome was the previous one, but it no longer holds.
    Released,
    /// An earlier clause won.
    NotReached,
}

/// What a selector or a test gave.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum ClauseValue {
    /// The value of a selector.
    Number(f64),
    /// The result of a test.
    Boolean(bool),
}

/// One clause's part in a decision.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ClauseExplanation {
    /// The clause's outcome.
    pub outcome: String,
    /// What it read. Absent if it was not reached and cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<ClauseValue>,
    /// Where a numeric clause enters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enter: Option<f64>,
    /// Down to where a numeric clause holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<f64>,
    /// Whether it won.
    pub status: ClauseStatus,
    /// The status in words.
    pub why: String,
}

/// A decision, clause by clause.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Explanation {
    /// The outcome.
    pub outcome: String,
    /// How it was reached.
    pub via: Via,
    /// Each clause, in order.
    pub clauses: Vec<ClauseExplanation>,
}

impl Outline {
    /// Decides, and gives the index of the winner: past the last clause for the fallback.
    /// `read(index, held)` is called for each clause that is reached.
    pub(super) fn walk(
        &self,
        previous: Option<&str>,
        mut read: impl FnMut(usize, bool) -> Result<f64>,
    ) -> Result<(usize, Decision<'_>)> {
        for (index, clause) in self.clauses.iter().enumerate() {
            let held = previous == Some(&clause.outcome);
            let via = match clause.gate().signal(read(index, held)?, held) {
                Signal::MISS => continue,
                Signal::HOLD => Via::Hold,
                Signal::ENTER => Via::Enter,
                _ => return Err(self.unreadable(index)),
            };
            return Ok((index, Decision { outcome: &clause.outcome, via }));
        }
        let outcome = self.fallback.as_deref().ok_or_else(|| self.undecided())?;
        Ok((self.clauses.len(), Decision { outcome, via: Via::Else }))
    }

    /// Explains a decision from each clause's reading, which is NaN where there is none.
    pub fn explain(&self, readings: &[f64], previous: Option<&str>) -> Result<Explanation> {
        let reading = |index: usize| readings.get(index).copied().unwrap_or(f64::NAN);
        let (winner, Decision { outcome, via }) = self.walk(previous, |index, _| Ok(reading(index)))?;
        let clauses = self.clauses.iter().enumerate().map(|(index, clause)| {
            let status = match via {
                _ if index > winner => ClauseStatus::NotReached,
                Via::Enter if index == winner => ClauseStatus::Entered,
                Via::Hold if index == winner => ClauseStatus::Held,
                _ if previous == Some(&clause.outcome) => ClauseStatus::Released,
                _ => ClauseStatus::Missed,
            };
            explain_clause(clause, reading(index), status)
        });
        Ok(Explanation { outcome: outcome.into(), via, clauses: clauses.collect() })
    }
}

fn explain_clause(clause: &Clause, reading: f64, status: ClauseStatus) -> ClauseExplanation {
    use ClauseStatus::{Entered, Held, Missed, NotReached, Released};
    let gate = clause.gate();
    let (enter, exit, numeric) = (gate.enter, gate.exit, clause.thresholds.is_some());
    let why = match (status, numeric) {
        (NotReached, _) => "an earlier clause won".into(),
        (Entered, true) => format!("{reading} reaches enter {enter}"),
        (Held, true) => {
            format!("{reading} is below enter {enter}, but this was the previous outcome and it reaches exit {exit}")
        }
        (Released, true) => format!("this was the previous outcome, but {reading} is below exit {exit}"),
        (Missed, true) if reading >= exit => {
            format!("{reading} is below enter {enter}, and this was not the previous outcome")
        }
        (Missed, true) => format!("{reading} is below enter {enter}"),
        (Entered, false) => "the test is true".into(),
        (Held, false) => "the test is false, but this was the previous outcome and the exit test is true".into(),
        (Released, false) => "this was the previous outcome, but the test is false and no exit test holds it".into(),
        (Missed, false) => "the test is false".into(),
    };
    let value =
        if numeric { ClauseValue::Number(reading) } else { ClauseValue::Boolean(reading == test_reading::ENTERS) };
    ClauseExplanation {
        outcome: clause.outcome.clone(),
        value: (!reading.is_nan()).then_some(value),
        enter: numeric.then_some(enter),
        exit: numeric.then_some(exit),
        status,
        why,
    }
}
