//! Replay.

use huncho_core::replay::{Fold, ReplaySummary};
use js_sys::Uint32Array;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js_as_json};
use crate::fault::Fallible;
use crate::feed::{Feed, Stuck};

/// A replay under way.
#[wasm_bindgen]
pub struct ReplayFold(Fold);

#[wasm_bindgen]
impl ReplayFold {
    /// Starts a replay, with room for the rows of `records`.
    #[wasm_bindgen(constructor)]
    pub fn new(records: usize) -> Self {
        Self(Fold::with_capacity(records))
    }

    /// Replays the feed's batch.
    pub fn push(&mut self, feed: &Feed) -> Fallible<Option<Ts<Stuck>>> {
        feed.stuck(huncho_hot::replay_batch(&mut self.0, &feed.batch, &feed.outcomes))
    }

    /// Drops the rows so far.
    #[wasm_bindgen(js_name = forgetRows)]
    pub fn forget_rows(&mut self) {
        self.0.indexes.clear();
        self.0.steps.clear();
    }

    /// The counts so far.
    pub fn summary(&self, feed: &Feed) -> Fallible<Ts<ReplaySummary>> {
        Ok(to_js_as_json(&self.0.summary(&feed.outcomes))?)
    }

    /// The place of each record replayed.
    pub fn indexes(&self) -> Uint32Array {
        self.0.indexes.as_slice().into()
    }

    /// The `Step` of each record replayed.
    pub fn steps(&self) -> Uint32Array {
        self.0.steps.as_slice().into()
    }
}

/// The sum of the replays of a journal's shards.
#[wasm_bindgen(js_name = mergeReplays)]
pub fn merge_replays(parts: Vec<Ts<ReplaySummary>>) -> Fallible<Ts<ReplaySummary>> {
    let mut whole = ReplaySummary::default();
    for part in &parts {
        whole.merge(&from_js(part, "mergeReplays")?);
    }
    Ok(to_js_as_json(&whole)?)
}
