//! A huncho's memory. The key is in the byte slots, and an outcome is its place in the policy.

use huncho_core::memory::{self, DEFAULT_CAPACITY};
use wasm_bindgen::prelude::*;

use crate::slots::with_bytes;

/// The previous outcome of each key.
#[wasm_bindgen]
pub struct Memory(memory::Memory<Vec<u8>, i32>);

#[wasm_bindgen]
impl Memory {
    /// An empty memory for `capacity` keys.
    #[wasm_bindgen(constructor)]
    pub fn new(capacity: Option<f64>) -> Self {
        Self(memory::Memory::new(capacity.map_or(DEFAULT_CAPACITY, |capacity| capacity as usize)))
    }

    /// The key's outcome, or -1.
    pub fn recall(&self, key_length: usize) -> i32 {
        with_bytes(key_length, |key| self.0.recall(&*key).copied().unwrap_or(-1))
    }

    /// Stores the key's outcome.
    pub fn store(&mut self, key_length: usize, outcome: i32) {
        with_bytes(key_length, |key| self.0.store(&*key, outcome));
    }
}
