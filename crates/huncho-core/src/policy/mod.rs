//! Clauses with hysteresis: one outcome from a model's answers.
//!
//! ```
//! use huncho_core::policy::{Policy, Retune, Thresholds, Via};
//!
//! let policy = Policy::new("pager")
//!     .when(|urgency: &f64| *urgency, Thresholds::enter(0.8).exit(0.6), "page")?
//!     .otherwise("wait");
//!
//! assert_eq!(policy.decide(&0.7, None)?.outcome, "wait");
//! assert_eq!(policy.decide(&0.7, Some("page"))?.via, Via::Hold);
//!
//! let eager = policy.with("page", Retune { enter: Some(0.7), exit: None })?;
//! assert_eq!(eager.decide(&0.7, None)?.outcome, "page");
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod explain;
mod outline;
mod thresholds;

use std::fmt;
use std::sync::Arc;

pub use explain::{ClauseExplanation, ClauseStatus, ClauseValue, Decision, Explanation, Via};
pub(crate) use outline::Gate;
pub use outline::{Clause, ClauseText, Outline, test_reading};
pub use thresholds::{Retune, Signal, Thresholds};

use crate::Result;

/// What a selector or a test may return: the value itself, or a [`Result`] of it.
pub trait Reading<T> {
    /// The value, or why there is none.
    fn into_result(self) -> Result<T>;
}

impl<T> Reading<T> for T {
    fn into_result(self) -> Result<T> {
        Ok(self)
    }
}

impl<T> Reading<T> for Result<T> {
    fn into_result(self) -> Result<T> {
        self
    }
}

/// Reads one clause, given the answers and whether the clause is held.
type Reader<A> = Arc<dyn Fn(&A, bool) -> Result<f64> + Send + Sync>;

/// An ordered list of clauses over answers of type `A`. The first that enters or holds decides.
pub struct Policy<A> {
    outline: Outline,
    readers: Vec<Reader<A>>,
}

impl<A> Policy<A> {
    /// A policy with no clauses.
    pub fn new(name: impl Into<String>) -> Self {
        Self { outline: Outline::new(name), readers: Vec::new() }
    }

    /// Adds a numeric clause. The thresholds must be finite, with `exit` at most `enter`.
    pub fn when<R: Reading<f64>>(
        self,
        select: impl Fn(&A) -> R + Send + Sync + 'static,
        thresholds: Thresholds,
        outcome: impl Into<String>,
    ) -> Result<Self> {
        let clause = Clause { outcome: outcome.into(), thresholds: Some(thresholds), text: None };
        clause.check(&self.outline.name)?;
        Ok(self.push(clause, Arc::new(move |answers, _| select(answers).into_result())))
    }

    /// Adds a boolean clause that never holds.
    pub fn when_true<R: Reading<bool>>(
        self,
        test: impl Fn(&A) -> R + Send + Sync + 'static,
        outcome: impl Into<String>,
    ) -> Self {
        self.when_true_holding(test, |_| false, outcome)
    }

    /// Adds a boolean clause that, once entered, holds while `exit` is true.
    pub fn when_true_holding<R: Reading<bool>, X: Reading<bool>>(
        self,
        test: impl Fn(&A) -> R + Send + Sync + 'static,
        exit: impl Fn(&A) -> X + Send + Sync + 'static,
        outcome: impl Into<String>,
    ) -> Self {
        let read = move |answers: &A, held| {
            test_reading::of(test(answers).into_result()?, held, || exit(answers).into_result())
        };
        self.push(Clause { outcome: outcome.into(), thresholds: None, text: None }, Arc::new(read))
    }

    fn push(mut self, clause: Clause, reader: Reader<A>) -> Self {
        self.outline.clauses.push(clause);
        self.readers.push(reader);
        self
    }

    /// Sets the outcome for when no clause is active. The last call wins.
    pub fn otherwise(mut self, outcome: impl Into<String>) -> Self {
        self.outline.fallback = Some(outcome.into());
        self
    }

    /// A copy in which every numeric clause with `outcome` is retuned.
    pub fn with(&self, outcome: &str, change: Retune) -> Result<Self> {
        let mut copy = self.clone();
        copy.outline.retune(outcome, change)?;
        Ok(copy)
    }

    /// The name, outcomes and thresholds.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Tries the clauses in order. Those after the winner are not read.
    pub fn decide(&self, answers: &A, previous: Option<&str>) -> Result<Decision<'_>> {
        Ok(self.outline.walk(previous, |index, held| self.read(index, answers, held))?.1)
    }

    /// Decides, and says what each clause read and why it did or did not win.
    pub fn explain(&self, answers: &A, previous: Option<&str>) -> Result<Explanation> {
        self.decide(answers, previous)?;
        let readings: Vec<f64> = (0..self.readers.len()).map(|index| self.read_ahead(index, answers)).collect();
        self.outline.explain(&readings, previous)
    }

    fn read(&self, index: usize, answers: &A, held: bool) -> Result<f64> {
        self.readers.get(index).map_or(Ok(f64::NAN), |read| read(answers, held))
    }

    pub(crate) fn read_ahead(&self, index: usize, answers: &A) -> f64 {
        read_ahead(|held| self.read(index, answers, held))
    }

    pub(crate) fn from_parts(
        outline: Outline,
        readers: impl Iterator<Item = impl Fn(&A, bool) -> Result<f64> + Send + Sync + 'static>,
    ) -> Self {
        Self { outline, readers: readers.map(|reader| Arc::new(reader) as Reader<A>).collect() }
    }
}

/// Reads a clause before it is known whether it is reached or held, so a failure becomes a reading too.
pub(crate) fn read_ahead(read: impl Fn(bool) -> Result<f64>) -> f64 {
    read(true).or_else(|_| read(false).map(|_| test_reading::EXIT_FAILED)).unwrap_or(f64::NAN)
}

impl<A> Clone for Policy<A> {
    fn clone(&self) -> Self {
        Self { outline: self.outline.clone(), readers: self.readers.clone() }
    }
}

impl<A> fmt::Debug for Policy<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outline.fmt(f)
    }
}
