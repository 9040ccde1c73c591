use crate::answers::{Columns, Layout, Row};
use crate::journal::NO_WORD;

/// One record, as the folds see it. Keys and outcomes are small numbers.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    /// The record's place in its frame or list.
    pub index: u32,
    /// Its key, numbered from 0 without gaps.
    pub key: u32,
    /// Its recorded outcome, as a number of [`Outcomes`](super::Outcomes).
    pub outcome: u32,
    /// Its recorded previous outcome, or [`Entry::NONE`].
    pub previous: u32,
    /// [`Entry::HAS_PREVIOUS_FROM`] and [`Entry::OTHER_QUESTIONS`].
    pub flags: u32,
}

impl Entry {
    /// No outcome.
    pub const NONE: u32 = NO_WORD;
    /// The record says where its previous outcome came from.
    pub const HAS_PREVIOUS_FROM: u32 = 1;
    /// The record answers questions with another hash.
    pub const OTHER_QUESTIONS: u32 = 2;

    /// Whether replay takes this record as its key's first. `preceding` is the key's last recorded outcome.
    ///
    /// A decision that did not follow on from the one before it (after a restart, an eviction or a supplied
    /// previous) must not follow on in replay either, or an unchanged policy would report changes.
    #[inline]
    pub(crate) fn starts_afresh(self, preceding: u32) -> bool {
        (preceding == Self::NONE) | ((self.flags & Self::HAS_PREVIOUS_FROM != 0) & (self.previous != preceding))
    }
}

/// A run of records on their way through a fold. Lists, frames and streams differ only in how they fill it.
#[derive(Debug, Default)]
pub struct Batch {
    /// The records.
    pub entries: Vec<Entry>,
    /// The checked answers: for each cell of a row in turn, a column of [`Batch::capacity`] numbers.
    pub cells: Vec<f64>,
    /// For each clause in turn, a column of [`Batch::capacity`] readings.
    pub readings: Vec<f64>,
    capacity: usize,
}

impl Batch {
    /// An empty batch, sized to stay in the processor's cache.
    pub fn new(layout: &Layout, clauses: usize) -> Self {
        let width = layout.width();
        // Not a power of two, at which the columns would compete for the same cache lines.
        let capacity = (12_000 / (width + clauses).max(1)).clamp(24, 1000);
        let (cells, readings) = (vec![0.0; capacity * width], vec![0.0; capacity * clauses]);
        Self { entries: Vec::with_capacity(capacity), cells, readings, capacity }
    }

    /// The most records that it holds.
    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The answers of the record at `at`.
    #[inline]
    pub(crate) fn row(&self, at: usize) -> Row<'_> {
        Row { cells: self.cells.get(at..).unwrap_or_default(), stride: self.capacity }
    }

    /// Checks the cells, and drops every record from the first that is not valid, which it gives.
    #[inline]
    pub fn settle(&mut self, layout: &Layout) -> Option<Entry> {
        let (invalid, _) =
            layout.settle(Columns { cells: &mut self.cells, stride: self.capacity, rows: self.entries.len() })?;
        self.entries.drain(invalid.min(self.entries.len())..).next()
    }

    /// Fills the readings of `clause` from each record's answers.
    #[inline]
    pub(crate) fn read_column(&mut self, clause: usize, read: impl Fn(Row<'_>) -> f64) {
        let column = self.readings.iter_mut().skip(clause * self.capacity).take(self.entries.len());
        for (at, reading) in column.enumerate() {
            *reading = read(Row { cells: self.cells.get(at..).unwrap_or_default(), stride: self.capacity });
        }
    }

    /// Fills the readings of `clause` from one cell of each record's answers.
    #[inline]
    pub(crate) fn read_cells(&mut self, clause: usize, cell: usize, read: impl Fn(f64) -> f64) {
        let readings = self.readings.chunks_exact_mut(self.capacity).nth(clause).unwrap_or_default();
        let cells = self.cells.chunks_exact(self.capacity).nth(cell).unwrap_or_default();
        readings.iter_mut().zip(cells).for_each(|(reading, &cell)| *reading = read(cell));
    }

    /// What each clause read in the record at `at`.
    #[inline]
    pub(crate) fn readings_of(&self, at: usize) -> impl Iterator<Item = f64> {
        self.readings.chunks_exact(self.capacity).map(move |column| column.get(at).copied().unwrap_or(f64::NAN))
    }
}
