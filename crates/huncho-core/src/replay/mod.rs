//! Runs a policy over past decisions. [`Huncho::replay`](crate::Huncho::replay) does it all.
//!
//! The parts are public for hosts whose selectors are not Rust functions, and for streams: a [`Cursor`] fills a
//! [`Batch`], the host reads each clause into it, and a [`Fold`] decides.

mod batch;
mod chain;
mod choices;
mod cursor;
mod fold;
mod histogram;
mod kept;
mod links;
mod outcomes;
mod summary;

pub use batch::{Batch, Entry};
pub use chain::{Link, chain_of};
pub(crate) use choices::Choices;
pub use cursor::Cursor;
pub use fold::{Fold, Step, Undecidable};
pub use histogram::{Histogram, HistogramFold};
pub(crate) use kept::Shelf;
pub(crate) use links::Links;
pub use outcomes::Outcomes;
pub use summary::{Flaps, ReplaySummary};

use crate::policy::Via;

/// What a policy would have decided.
#[derive(Debug)]
pub struct Replay {
    /// The counts.
    pub summary: ReplaySummary,
    names: Vec<String>,
    fold: Fold,
}

/// What a policy would have decided for one record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Replayed<'a> {
    /// The record's place in the frame.
    pub index: usize,
    /// The outcome now.
    pub outcome: &'a str,
    /// How it was reached.
    pub via: Via,
    /// Whether that is not the recorded outcome.
    pub changed: bool,
}

impl Replay {
    pub(crate) fn new(fold: Fold, outcomes: &Outcomes) -> Self {
        let names = (0..outcomes.declared() as u32).filter_map(|number| outcomes.name(number)).collect();
        Self { summary: fold.summary(outcomes), names, fold }
    }

    /// The result for each record, in order.
    pub fn results(&self) -> impl ExactSizeIterator<Item = Replayed<'_>> {
        self.fold.indexes.iter().zip(&self.fold.steps).map(|(&index, &step)| {
            let step = Step(step);
            let outcome = self.names.get(step.outcome() as usize).map_or("", String::as_str);
            Replayed { index: index as usize, outcome, via: step.via(), changed: step.changed() }
        })
    }
}
