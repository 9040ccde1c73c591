//! What a journal shows before anything is changed.

use huncho_core::proposal::propose;
use huncho_core::replay::{self, Histogram, Link};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::to_js;
use crate::fault::Fallible;
use crate::feed::Feed;
use crate::journal::JournalReader;

/// One clause's values, being gathered.
#[wasm_bindgen]
pub struct HistogramFold(replay::HistogramFold);

#[wasm_bindgen]
impl HistogramFold {
    /// Starts on the clause at `clause`.
    #[wasm_bindgen(constructor)]
    pub fn new(clause: usize, bins: usize) -> Fallible<HistogramFold> {
        Ok(Self(replay::HistogramFold::new(clause, bins)?))
    }

    /// Adds the feed's batch.
    pub fn push(&mut self, feed: &Feed) {
        self.0.push(&feed.batch);
    }

    /// The values so far, counted.
    pub fn histogram(&self) -> Fallible<Ts<Histogram>> {
        Ok(to_js(&self.0.histogram())?)
    }
}

/// A policy file to start from.
#[wasm_bindgen(js_name = proposePolicy)]
pub fn propose_policy(journal: &JournalReader, huncho: Option<String>) -> Fallible<String> {
    Ok(propose(journal.frame(), huncho.as_deref())?)
}

/// The records with the huncho and key of the one at `index`: each one's place, then a bit for `afresh`.
#[wasm_bindgen(js_name = chainOf)]
pub fn chain_of(journal: &JournalReader, index: usize) -> Vec<u32> {
    let packed = |Link { index, afresh }| (index << 1) | u32::from(afresh);
    replay::chain_of(journal.frame(), index).into_iter().map(packed).collect()
}
