use crate::answers::Layout;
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
    /// A row of checked answers for each record.
    pub cells: Vec<f64>,
    /// For each clause in turn, a column of [`Batch::capacity`] readings.
    pub readings: Vec<f64>,
    width: usize,
    capacity: usize,
}

impl Batch {
    /// An empty batch, sized to stay in the processor's cache.
    pub fn new(layout: &Layout, clauses: usize) -> Self {
        let width = layout.width();
        let capacity = ((1 << 14) / (width + clauses).max(1)).clamp(16, 1024);
        let (cells, readings) = (vec![0.0; capacity * width], vec![0.0; capacity * clauses]);
        Self { entries: Vec::with_capacity(capacity), cells, readings, width, capacity }
    }

    /// The most records that it holds.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The answers of the record at `at`.
    pub fn row(&self, at: usize) -> &[f64] {
        self.cells.get(at * self.width..(at + 1) * self.width).unwrap_or_default()
    }

    #[inline]
    pub(super) fn row_mut(&mut self, at: usize) -> &mut [f64] {
        self.cells.get_mut(at * self.width..(at + 1) * self.width).unwrap_or_default()
    }

    /// Checks rows that the caller has filled, and drops every record from the first that is not valid.
    pub fn settle(&mut self, layout: &Layout) {
        if let Some(invalid) = (0..self.entries.len()).find(|&at| layout.settle(self.row_mut(at)).is_some()) {
            self.entries.truncate(invalid);
        }
    }

    /// Fills the readings of `clause` from each record's answers.
    #[inline]
    pub(crate) fn read_column(&mut self, clause: usize, read: impl Fn(&[f64]) -> f64) {
        let column = self.readings.iter_mut().skip(clause * self.capacity).take(self.entries.len());
        for (at, reading) in column.enumerate() {
            *reading = read(self.cells.get(at * self.width..).unwrap_or_default());
        }
    }

    /// What each clause read in the record at `at`.
    #[inline]
    pub(crate) fn readings_of(&self, at: usize) -> impl DoubleEndedIterator<Item = f64> + ExactSizeIterator {
        self.readings.chunks_exact(self.capacity).map(move |column| column.get(at).copied().unwrap_or(f64::NAN))
    }
}
