use serde::{Deserialize, Serialize};
use wide::f64x4;

use super::thresholds::Signals;
use super::{Retune, Signal, Thresholds};
use crate::diagnostic::suggest;
use crate::{Error, ErrorKind, Result};

/// One clause, without the function that reads its value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Clause {
    /// What it decides.
    pub outcome: String,
    /// Those of a numeric clause. A boolean clause has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thresholds: Option<Thresholds>,
    /// What it reads, if that is all text and no function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<ClauseText>,
}

/// A clause's expressions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ClauseText {
    /// The selector of a numeric clause, or the test of a boolean one.
    pub read: String,
    /// A boolean clause's exit test.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<String>,
}

/// A policy as plain data: all of it but the functions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Outline {
    /// The policy's name.
    pub name: String,
    /// The clauses, in the order in which they are tried.
    pub clauses: Vec<Clause>,
    /// The outcome when no clause is active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fallback: Option<String>,
}

/// A boolean clause is read as one number, so that every clause is judged alike.
pub mod test_reading {
    /// The test is true.
    pub const ENTERS: f64 = 1.0;
    /// The test is false, and the exit test true.
    pub const HOLDS: f64 = 0.5;
    /// Both are false.
    pub const MISSES: f64 = 0.0;
    /// The test is false and the exit test failed, which matters only if the clause is held.
    pub const EXIT_FAILED: f64 = -1.0;

    /// The exit test runs only if the clause does not enter and is `held`.
    pub(crate) fn of(enters: bool, held: bool, holds: impl FnOnce() -> crate::Result<bool>) -> crate::Result<f64> {
        Ok(if enters {
            ENTERS
        } else if held && holds()? {
            HOLDS
        } else {
            MISSES
        })
    }
}

/// The comparisons of one clause, ready for a loop.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Gate {
    pub enter: f64,
    pub exit: f64,
    /// The reading that is a fault while the clause is held. NaN, which equals nothing, for a numeric clause.
    exit_failed: f64,
}

impl Gate {
    pub fn signal(self, reading: f64, held: bool) -> Signal {
        self.signals(f64x4::splat(reading), held).first()
    }

    #[inline(always)]
    pub fn signals(self, readings: f64x4, held: bool) -> Signals {
        let signals = Signals::of(readings, self.enter, self.exit, held);
        if held { signals.or_faults(readings.simd_eq(f64x4::splat(self.exit_failed))) } else { signals }
    }
}

impl Clause {
    /// Checks the clause, as part of the policy called `policy`.
    pub fn check(&self, policy: &str) -> Result<()> {
        self.thresholds.map_or(Ok(()), Thresholds::check).map_err(|error| error.within(self.place(policy)))
    }

    pub(crate) fn place(&self, policy: &str) -> String {
        format!("policy {policy:?}, clause {:?}", self.outcome)
    }

    pub(crate) fn gate(&self) -> Gate {
        use test_reading::{ENTERS, EXIT_FAILED, HOLDS};
        match self.thresholds {
            Some(at) => Gate { enter: at.enter, exit: at.lowest_held(), exit_failed: f64::NAN },
            None => Gate { enter: ENTERS, exit: HOLDS, exit_failed: EXIT_FAILED },
        }
    }
}

impl Outline {
    /// A policy with no clauses.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), clauses: Vec::new(), fallback: None }
    }

    /// The outcome of each clause, then the fallback. An outcome may come more than once.
    pub fn outcomes(&self) -> impl Iterator<Item = &str> {
        self.clauses.iter().map(|clause| clause.outcome.as_str()).chain(self.fallback.as_deref())
    }

    /// Retunes every numeric clause with `outcome`, which must be declared.
    pub fn retune(&mut self, outcome: &str, change: Retune) -> Result<()> {
        self.require(outcome)?;
        for clause in self.clauses.iter_mut().filter(|clause| clause.outcome == outcome) {
            clause.thresholds = clause.thresholds.map(|thresholds| thresholds.retuned(change));
            clause.check(&self.name)?;
        }
        Ok(())
    }

    pub(crate) fn require(&self, outcome: &str) -> Result<()> {
        if self.outcomes().any(|declared| declared == outcome) {
            return Ok(());
        }
        Err(Error::config("unknown-outcome", format!("policy {:?} has no outcome {outcome:?}", self.name))
            .help(suggest(outcome, self.outcomes())))
    }

    /// The error of a decision in which no clause is active and there is no fallback.
    pub fn undecided(&self) -> Error {
        let message = format!("policy \"{}\": no clause matched and there is no else", self.name);
        Error::new(ErrorKind::Policy, "no-outcome", message)
    }

    /// The error of a decision that reaches the clause at `index` and reads NaN.
    pub fn unreadable(&self, index: usize) -> Error {
        let place = self.clauses.get(index).map(|clause| clause.place(&self.name)).unwrap_or_default();
        Error::answer("not-a-number", format!("{place}: its value is NaN"))
            .help("check the selector for 0/0 and for values that are missing")
    }
}
