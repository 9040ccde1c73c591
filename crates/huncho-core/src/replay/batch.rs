use super::Links;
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

/// A run of records on their way through a fold. Lists, frames and streams differ only in how they fill it.
#[derive(Debug, Default)]
pub struct Batch {
    /// The records, to be taken by [`Batch::settle`].
    pub entries: Vec<Entry>,
    /// The checked answers: for each cell of a row in turn, a column of [`Batch::capacity`] numbers.
    pub cells: Vec<f64>,
    /// For each clause in turn, a column of [`Batch::capacity`] readings.
    pub readings: Vec<f64>,
    /// For each clause, the cell that is its reading as it stands, if there is one.
    read_cells: Vec<Option<usize>>,
    pub(crate) links: Links,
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
        Self { cells, readings, read_cells: vec![None; clauses], capacity, ..Self::default() }
    }

    /// The place of each settled record in its frame or list.
    #[inline]
    pub fn indexes(&self) -> &[u32] {
        &self.links.indexes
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
        self.links.set(&self.entries, &mut self.recorded);
        dropped
    }

    /// Fills the readings of `clause` from each record's answers.
    #[inline]
    pub(crate) fn read_column(&mut self, clause: usize, read: impl Fn(Row<'_>) -> f64) {
        let column = self.readings.iter_mut().skip(clause * self.capacity).take(self.links.indexes.len());
        for (at, reading) in column.enumerate() {
            *reading = read(Row { cells: self.cells.get(at..).unwrap_or_default(), stride: self.capacity });
        }
    }

    /// Lets one cell of each record's answers stand for the readings of `clause`.
    #[inline]
    pub(crate) fn read_cell(&mut self, clause: usize, cell: usize) {
        self.read_cells.get_mut(clause).into_iter().for_each(|read| *read = Some(cell));
    }

    /// Fills the readings of `clause` from one cell of each record's answers.
    #[inline]
    pub(crate) fn convert_cell(&mut self, clause: usize, cell: usize, convert: impl Fn(f64) -> f64) {
        let readings = self.readings.chunks_exact_mut(self.capacity).nth(clause).unwrap_or_default();
        let cells = self.cells.chunks_exact(self.capacity).nth(cell).unwrap_or_default();
        for (reading, &cell) in readings.iter_mut().zip(cells).take(self.links.indexes.len()) {
            *reading = convert(cell);
        }
    }

    /// The column of readings of `clause`, which may be longer than the records.
    #[inline]
    pub(crate) fn readings_of(&self, clause: usize) -> &[f64] {
        let (columns, column) = match self.read_cells.get(clause) {
            Some(&Some(cell)) => (&self.cells, cell),
            _ => (&self.readings, clause),
        };
        columns.chunks_exact(self.capacity).nth(column).unwrap_or_default()
    }
}
