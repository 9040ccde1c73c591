//! The hashes in a record, and those that spread keys over shards.

use serde::Serialize;
use sha2::{Digest, Sha256};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, ErrorKind, Result};

/// SHA-256, as 64 lowercase hexadecimal digits in ASCII.
#[inline]
pub fn sha256_hex(bytes: &[u8]) -> [u8; 64] {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    let mut hex = [0; 64];
    for (pair, byte) in hex.as_chunks_mut().0.iter_mut().zip(Sha256::digest(bytes)) {
        *pair = [digit(byte >> 4), digit(byte & 15)];
    }
    hex
}

/// A record's `stateHash` or `questionsHash`: SHA-256 of the value as canonical JSON (RFC 8785).
///
/// ```
/// use huncho_core::hash::stable_hash;
/// use serde_json::json;
///
/// assert_eq!(stable_hash(&json!({ "b": 1.0, "a": [] }))?, stable_hash(&json!({ "a": [], "b": 1 }))?);
/// # Ok::<(), huncho_core::Error>(())
/// ```
pub fn stable_hash(value: &impl Serialize) -> Result<String> {
    let text = serde_json_canonicalizer::to_vec(value)
        .map_err(|error| Error::new(ErrorKind::Type, "not-json", format!("the value is not JSON: {error}")))?;
    Ok(sha256_hex(&text).map(char::from).iter().collect())
}

/// One of `count` parts of a journal. All the records of a key are in the same part, on every machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Part `index` of `count`, from 1.
    pub fn new(index: u32, count: u32) -> Result<Self> {
        if !(1..=count).contains(&index) {
            return Err(Error::config("bad-shard", format!("there is no shard {index} of {count}"))
                .help("give whole numbers, with the index from 1 to the count"));
        }
        Ok(Self { index, count })
    }

    /// The index of the part, of `count`, that holds `key`.
    pub fn of(key: &[u8], count: u32) -> Result<u32> {
        Ok(Self::new(1, count)?.index_of(key))
    }

    /// Whether this part holds `key`.
    pub fn holds(self, key: &[u8]) -> bool {
        self.index_of(key) == self.index
    }

    fn index_of(self, key: &[u8]) -> u32 {
        (xxh3_64(key) % u64::from(self.count)) as u32 + 1
    }
}
