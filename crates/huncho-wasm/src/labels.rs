//! Labels, and their join to records.

use huncho_core::journal::Skipped;
use huncho_core::labels::{self, Labels};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::to_js;
use crate::fault::Fallible;
use crate::journal::JournalReader;
use crate::slots::{with_bytes, with_texts};

/// A file of labels being read. Its times are read as `Date.parse` reads them.
#[wasm_bindgen]
pub struct LabelReader(labels::LabelReader);

#[wasm_bindgen]
impl LabelReader {
    /// Starts the file called `file`.
    #[wasm_bindgen(constructor)]
    pub fn new(file: String) -> Self {
        Self(labels::LabelReader::new(Some(file), js_sys::Date::parse))
    }

    /// Reads the first `length` byte slots.
    pub fn push(&mut self, length: usize) -> Fallible<()> {
        Ok(with_bytes(length, |bytes| huncho_hot::read_labels(&mut self.0, bytes))?)
    }

    /// Moves the labels into `set`, and gives the torn fragments.
    pub fn finish(&mut self, set: &mut LabelSet) -> Fallible<Vec<Ts<Skipped>>> {
        let skipped;
        (set.0, skipped) = std::mem::replace(self, Self::new(String::new())).0.finish()?;
        Ok(skipped.iter().map(to_js).collect::<Result<_, _>>()?)
    }
}

/// The latest label of each decision. A join empties it.
#[wasm_bindgen]
#[derive(Default)]
pub struct LabelSet(Labels);

#[wasm_bindgen]
impl LabelSet {
    /// No labels.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds labels from the byte slots, three texts for each.
    pub fn add(&mut self, lengths: &[i32]) -> Fallible<()> {
        Ok(with_texts(lengths, |texts| huncho_hot::add_labels(&mut self.0, texts, js_sys::Date::parse))?)
    }

    /// Finds the label of each record in a frame.
    #[wasm_bindgen(js_name = joinFrame)]
    pub fn join_frame(&mut self, journal: &JournalReader) -> Truths {
        Truths(Some(huncho_hot::join_labels(std::mem::take(&mut self.0), journal.frame())))
    }

    /// Starts the join to a list, whose ids are then given to `Truths::joinIds`.
    #[wasm_bindgen(js_name = joinList)]
    pub fn join_list(&mut self) -> Truths {
        Truths(Some(std::mem::take(&mut self.0).into()))
    }
}

/// What really happened in each record, or nothing for a run without labels.
#[wasm_bindgen]
pub struct Truths(pub(crate) Option<labels::Truths>);

#[wasm_bindgen]
impl Truths {
    /// From a verdict on each record: 1, 0, or -1 for none.
    #[wasm_bindgen(constructor)]
    pub fn new(verdicts: Option<Vec<i8>>) -> Self {
        let verdict = |code: i8| (code >= 0).then_some(code > 0);
        Self(verdicts.map(|codes| labels::Truths::stated(codes.into_iter().map(verdict))))
    }

    /// Finds the labels of a list's next records, whose ids are in the byte slots.
    #[wasm_bindgen(js_name = joinIds)]
    pub fn join_ids(&mut self, lengths: &[i32]) {
        if let Some(truths) = &mut self.0 {
            with_texts(lengths, |ids| huncho_hot::join_ids(truths, ids));
        }
    }
}
