//! Reads journals. Their bytes arrive in the byte slots.

use huncho_core::hash::Shard;
use huncho_core::journal::{Frame, LinePlace, MAX_LINE_BYTES, Reader, RecordSpan, Skipped};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::to_js;
use crate::fault::Fallible;
use crate::headroom::Headroom;
use crate::slots::with_bytes;

/// What a frame holds.
#[derive(Serialize, Tsify)]
pub struct FrameContents {
    length: usize,
    hunchos: Vec<(String, usize)>,
    skipped: Vec<Skipped>,
    bytes: usize,
}

/// A journal being read, and the records so far.
#[wasm_bindgen]
pub struct JournalReader(Reader, Headroom);

impl JournalReader {
    pub fn frame(&self) -> &Frame {
        self.0.frame()
    }
}

#[wasm_bindgen]
impl JournalReader {
    /// A reader of shard `index` of `count`.
    #[wasm_bindgen(constructor)]
    pub fn new(index: u32, count: u32) -> Fallible<JournalReader> {
        let shard = Shard::new(index, count)?;
        Ok(Self(if count == 1 { Reader::default() } else { Reader::of_shard(shard) }, Headroom::default()))
    }

    /// Starts a file.
    pub fn start(&mut self, file: Option<String>) -> Fallible<()> {
        Ok(self.0.start(file)?)
    }

    /// Reads the first `length` byte slots.
    pub fn push(&mut self, length: usize) -> Fallible<()> {
        self.1.keep_ahead_of(self.frame().heap_size())?;
        Ok(with_bytes(length, |bytes| huncho_hot::read_journal(&mut self.0, bytes))?)
    }

    /// Ends a file.
    pub fn end(&mut self) -> Fallible<()> {
        Ok(self.0.end()?)
    }

    /// The policies that have records in other shards.
    #[wasm_bindgen(js_name = hunchosElsewhere)]
    pub fn hunchos_elsewhere(&self) -> Vec<String> {
        self.0.hunchos_elsewhere()
    }

    /// Drops the records read so far.
    #[wasm_bindgen(js_name = forgetRecords)]
    pub fn forget_records(&mut self) {
        self.0.forget_records();
    }

    /// What has been read.
    pub fn contents(&self) -> Fallible<Ts<FrameContents>> {
        let frame = self.frame();
        let (hunchos, skipped) = (frame.hunchos().collect(), frame.skipped().to_vec());
        Ok(to_js(&FrameContents { length: frame.len(), hunchos, skipped, bytes: frame.heap_size() })?)
    }

    /// Where the record at `index` is.
    pub fn span(&self, index: usize) -> Fallible<Option<Ts<RecordSpan>>> {
        Ok(self.frame().span(index).as_ref().map(to_js).transpose()?)
    }

    /// The file and line of the record at `index`, for a message.
    pub fn place(&self, index: usize) -> String {
        self.frame().place(index).to_string()
    }

    /// Checks that `text` is still the record at `index`.
    pub fn confirm(&self, index: usize, text: &[u8]) -> Fallible<()> {
        Ok(self.frame().confirm(index, text)?)
    }
}

/// What a line holds that is not simply one JSON object.
#[derive(Serialize, Tsify)]
pub struct Salvage {
    objects: Vec<String>,
    skipped: Vec<Skipped>,
}

/// Finds the whole objects and the torn fragments in a line, or says what is wrong with it.
#[wasm_bindgen(js_name = salvageLine)]
pub fn salvage_line(bytes: &[u8], file: String, line: u32, unfinished: bool) -> Fallible<Ts<Salvage>> {
    let mut skipped = Vec::new();
    let objects = LinePlace { file: Some(file), line }.objects(bytes, unfinished, &mut skipped)?;
    Ok(to_js(&Salvage { objects: objects.into_iter().map(|(_, object)| object.into()).collect(), skipped })?)
}

/// The longest line that can be read.
#[wasm_bindgen(js_name = maxLineBytes)]
pub fn max_line_bytes() -> usize {
    MAX_LINE_BYTES
}

/// Refuses a line that is too long to read.
#[wasm_bindgen(js_name = checkLineLength)]
pub fn check_line_length(bytes: usize, file: String, line: u32) -> Fallible<()> {
    Ok(LinePlace { file: Some(file), line }.check_length(bytes)?)
}
