//! Hashes.

use huncho_core::hash::Shard;
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;
use crate::slots::with_bytes;

/// Hashes the first `length` byte slots, and writes the 64 hexadecimal digits over the first of them.
#[wasm_bindgen]
pub fn sha256(length: usize) {
    let hex = with_bytes(length, |bytes| huncho_hot::sha256_hex(bytes));
    with_bytes(hex.len(), |slots| slots.first_chunk_mut().map(|slots| *slots = hex));
}

/// The shard, from 1 to `count`, that holds `key`.
#[wasm_bindgen(js_name = shardOf)]
pub fn shard_of(key: &str, count: u32) -> Fallible<u32> {
    Ok(Shard::of(key.as_bytes(), count)?)
}
