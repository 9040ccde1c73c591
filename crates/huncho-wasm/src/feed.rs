//! Carries batches of records to a fold.
//!
//! Selectors are users' functions, which may grow wasm memory or call back in. So they read the cells by address and
//! their readings are copied in, and nothing is borrowed in between.

use huncho_core::answers::{Layout, QuestionOutline};
use huncho_core::policy::Outline;
use huncho_core::replay::{Batch, Cursor, Entry, Outcomes, Undecidable};
use huncho_core::selector::TextClauses;
use js_sys::Float64Array;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::answers::layout_of;
use crate::convert::{from_js, to_js};
use crate::fault::Fallible;
use crate::journal::JournalReader;

/// A record that a fold cannot decide.
#[derive(Serialize, Tsify)]
pub struct Stuck {
    /// Its place in the batch.
    at: usize,
    /// Its place in its frame or list.
    index: u32,
    previous: Option<String>,
}

/// One huncho's run over some records.
#[wasm_bindgen]
pub struct Feed {
    layout: Layout,
    cursor: Cursor,
    texts: TextClauses,
    pub(crate) outcomes: Outcomes,
    pub(crate) batch: Batch,
}

impl Feed {
    pub fn stuck(&self, folded: Result<(), Undecidable>) -> Fallible<Option<Ts<Stuck>>> {
        let Err(Undecidable { at, previous }) = folded else { return Ok(None) };
        let index = self.batch.indexes().get(at).copied().unwrap_or_default();
        Ok(Some(to_js(&Stuck { at, index, previous: self.outcomes.name(previous) })?))
    }
}

#[wasm_bindgen]
impl Feed {
    /// Starts a run.
    #[wasm_bindgen(constructor)]
    pub fn new(outline: Ts<Outline>, questions: Vec<Ts<QuestionOutline>>, questions_hash: &str) -> Fallible<Feed> {
        let (outline, layout) = (from_js(&outline, "policy")?, layout_of(&questions)?);
        Ok(Self {
            cursor: Cursor::new(&outline.name, questions_hash),
            texts: TextClauses::new(&outline, &layout)?,
            outcomes: Outcomes::new(&outline),
            batch: Batch::new(&layout, outline.clauses.len()),
            layout,
        })
    }

    /// Starts again, after the reader has forgotten its records.
    pub fn rewind(&mut self) {
        self.cursor.rewind();
    }

    /// The most records in a batch.
    pub fn capacity(&self) -> usize {
        self.batch.capacity()
    }

    /// The number of `outcome` in this run.
    #[wasm_bindgen(js_name = outcomeNumber)]
    pub fn outcome_number(&mut self, outcome: &str) -> u32 {
        self.outcomes.number(outcome.as_bytes())
    }

    /// Takes the next batch from a frame. Gives its length, which is 0 at the end.
    #[wasm_bindgen(js_name = takeFromFrame)]
    pub fn take_from_frame(&mut self, journal: &JournalReader) -> Fallible<usize> {
        huncho_hot::fill_batch(&mut self.cursor, journal.frame(), &self.layout, &mut self.outcomes, &mut self.batch)?;
        Ok(self.batch.indexes().len())
    }

    /// Takes a batch that JavaScript has filled, five numbers an entry. Gives how many, from the start, are valid.
    #[wasm_bindgen(js_name = takeEntries)]
    pub fn take_entries(&mut self, entries: &[u32], cells: &Float64Array) -> usize {
        let entry = |&[index, key, outcome, previous, flags]: &[u32; 5]| Entry { index, key, outcome, previous, flags };
        self.batch.entries.clear();
        self.batch.entries.extend(entries.as_chunks().0.iter().map(entry));
        cells.copy_to(&mut self.batch.cells);
        huncho_hot::settle_batch(&mut self.batch, &self.layout);
        self.batch.indexes().len()
    }

    /// Where the batch's answers are, until the next batch is taken.
    #[wasm_bindgen(js_name = cellsAddress)]
    pub fn cells_address(&self) -> *const f64 {
        self.batch.cells.as_ptr()
    }

    /// Copies in what the functions read, if there are any, and reads the clauses that are text.
    pub fn read(&mut self, readings: Option<Float64Array>) {
        readings.inspect(|readings| readings.copy_to(&mut self.batch.readings));
        huncho_hot::read_text_clauses(&self.texts, &mut self.batch);
    }
}
