use crate::answers::{Columns, Layout, Row};
use crate::words::NO_WORD;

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

    /// Replay takes it as its key's first. [`Batch::settle`] sets this.
    pub(crate) const AFRESH: u32 = 4;
    /// Its key has had a record before. [`Batch::settle`] sets this.
    pub(crate) const FOLLOWS: u32 = 8;

    #[inline]
    pub(crate) fn has(self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Whether replay takes this record as its key's first. `preceding` is the key's last recorded outcome.
    ///
    /// A decision that did not follow on from the one before it (after a restart, an eviction or a supplied
    /// previous) must not follow on in replay either, or an unchanged policy would report changes.
    #[inline]
    pub(crate) fn starts_afresh(self, preceding: u32) -> bool {
        (preceding == Self::NONE) | (self.has(Self::HAS_PREVIOUS_FROM) & (self.previous != preceding))
    }
}

/// What a batch's entries add up to, whatever the policy.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Totals {
    /// One more than the greatest number of a key, and of a recorded outcome.
    pub keys: usize,
    pub outcomes: usize,
    pub flaps: u32,
    pub other_questions: u32,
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
    pub(crate) totals: Totals,
    /// The last recorded outcome of each key, in this batch or one before it.
    recorded: Vec<u32>,
    capacity: usize,
}

impl Batch {
    /// An empty batch, sized to stay in the processor's cache.
    pub fn new(layout: &Layout, clauses: usize) -> Self {
        let width = layout.width();
        // A multiple of four, for SIMD. Not a power of two, at which the columns would compete for the same cache lines.
        let capacity = (12_000 / (width + clauses).max(1)).clamp(24, 1000) & !3;
        let (cells, readings) = (vec![0.0; capacity * width], vec![0.0; capacity * clauses]);
        Self { entries: Vec::with_capacity(capacity), cells, readings, capacity, ..Self::default() }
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

    /// Checks the cells, and links each record to the one before it with its key.
    /// Drops every record from the first that is not valid, and gives that one.
    #[inline]
    pub fn settle(&mut self, layout: &Layout) -> Option<Entry> {
        let invalid =
            layout.settle(Columns { cells: &mut self.cells, stride: self.capacity, rows: self.entries.len() });
        let dropped = invalid.and_then(|(at, _)| self.entries.drain(at.min(self.entries.len())..).next());
        let mut totals = Totals::default();
        for entry in &mut self.entries {
            let key = entry.key as usize;
            if key >= self.recorded.len() {
                self.recorded.resize(key + 1, Entry::NONE);
            }
            let preceding =
                self.recorded.get_mut(key).map_or(Entry::NONE, |last| std::mem::replace(last, entry.outcome));
            let follows = preceding != Entry::NONE;
            entry.flags |=
                (Entry::AFRESH * u32::from(entry.starts_afresh(preceding))) | (Entry::FOLLOWS * u32::from(follows));
            totals.outcomes = totals.outcomes.max(entry.outcome as usize + 1);
            totals.flaps += u32::from(follows & (preceding != entry.outcome));
            totals.other_questions += u32::from(entry.has(Entry::OTHER_QUESTIONS));
        }
        self.totals = Totals { keys: self.recorded.len(), ..totals };
        dropped
    }

    /// Fills the readings of `clause` from each record's answers.
    #[inline]
    pub(crate) fn read_column(&mut self, clause: usize, read: impl Fn(Row<'_>) -> f64) {
        let column = self.readings.iter_mut().skip(clause * self.capacity).take(self.entries.len());
        for (at, reading) in column.enumerate() {
            *reading = read(Row { cells: self.cells.get(at..).unwrap_or_default(), stride: self.capacity });
        }
    }

    /// Fills the readings of `clause` with one cell of each record's answers, and gives them.
    #[inline]
    pub(crate) fn copy_cells(&mut self, clause: usize, cell: usize) -> &mut [f64] {
        let readings = self.readings.chunks_exact_mut(self.capacity).nth(clause).unwrap_or_default();
        // A kept batch has left the processor's caches, and a plain copy fetches it faster than any loop.
        if let Some(cells) = self.cells.chunks_exact(self.capacity).nth(cell).filter(|_| !readings.is_empty()) {
            readings.copy_from_slice(cells);
        }
        readings
    }

    /// The column of readings of `clause`, which may be longer than the entries.
    #[inline]
    pub(crate) fn readings_of(&self, clause: usize) -> &[f64] {
        self.readings.chunks_exact(self.capacity).nth(clause).unwrap_or_default()
    }
}
