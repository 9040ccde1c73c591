use serde::Serialize;

use super::Batch;
use crate::{Error, Result};

const MOST_BINS: usize = 10_000;

/// How a clause's values are spread.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Histogram {
    /// One more than there are bins, evenly spaced. They run from 0 to 1, or further if some value does.
    pub edges: Vec<f64>,
    /// The values from each edge up to the next. Only the last bin includes its upper edge.
    pub counts: Vec<u32>,
    /// The records for which the selector gave no finite number.
    pub unreadable: u32,
}

/// Gathers one clause's values from batches whose readings are filled.
#[derive(Debug)]
pub struct HistogramFold {
    clause: usize,
    bins: usize,
    values: Vec<f64>,
}

impl HistogramFold {
    /// For the clause at `clause` in the outline.
    pub fn new(clause: usize, bins: usize) -> Result<Self> {
        if !(1..=MOST_BINS).contains(&bins) {
            return Err(Error::config("bad-bins", "histogram: bins is out of range")
                .help(format!("give a whole number from 1 to {MOST_BINS}")));
        }
        Ok(Self { clause, bins, values: Vec::new() })
    }

    /// Adds the batch's records.
    pub fn push(&mut self, batch: &Batch) {
        self.values.extend(batch.readings_of(self.clause).iter().take(batch.indexes().len()));
    }

    /// The values so far, counted.
    pub fn histogram(&self) -> Histogram {
        let finite = || self.values.iter().copied().filter(|value| value.is_finite());
        let (low, high) = finite().fold((0.0_f64, 1.0_f64), |(low, high), value| (low.min(value), high.max(value)));
        let share = |edge: usize| edge as f64 / self.bins as f64;
        let edges: Vec<f64> = (0..=self.bins).map(|edge| low * (1.0 - share(edge)) + high * share(edge)).collect();
        let inner = edges.get(1..self.bins).unwrap_or_default();
        let (mut counts, mut unreadable) = (vec![0; self.bins], self.values.len() as u32);
        // Compared with the edges themselves, so that a value on a threshold falls on the side that enters.
        for value in finite() {
            if let Some(count) = counts.get_mut(inner.partition_point(|&edge| edge <= value)) {
                *count += 1;
                unreadable -= 1;
            }
        }
        Histogram { edges, counts, unreadable }
    }
}
