//! Gives each distinct text a small number.

use std::borrow::Cow;
use std::hash::Hasher;

use foldhash::SharedSeed;
use foldhash::quality::FoldHasher;
use hashbrown::HashTable;

use crate::json::Token;

/// Stands for a word that is not there.
pub(crate) const NO_WORD: u32 = u32::MAX;
const RECENT_BITS: u32 = 8;

/// Texts are bytes, because a JavaScript string may hold half a surrogate pair and still be distinct.
#[derive(Debug, Default, Clone)]
pub(crate) struct Words {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    ids: HashTable<u32>,
    /// Short strings met lately, as [`Token::packed`] gives them, each in the one place that it can have.
    recent: Vec<(u128, u32)>,
}

/// On 32-bit targets the `fast` hasher crowds keys such as `T-1` and `T-2` into a few places.
#[inline(always)]
fn hash(word: &[u8]) -> u64 {
    let mut hasher = FoldHasher::with_seed(0, SharedSeed::global_fixed());
    hasher.write(word);
    hasher.finish()
}

#[inline(always)]
fn word<'a>(bytes: &'a [u8], ends: &[u32], id: u32) -> &'a [u8] {
    let start = ends.get((id as usize).wrapping_sub(1)).map_or(0, |&end| end as usize);
    ends.get(id as usize).and_then(|&end| bytes.get(start..end as usize)).unwrap_or_default()
}

/// `==` on slices calls `memcmp`, which goes a byte at a time in wasm.
#[inline(always)]
fn same(a: &[u8], b: &[u8]) -> bool {
    let eight = |bytes: &[u8; 8]| u64::from_ne_bytes(*bytes);
    a.len() == b.len()
        && match (a.last_chunk(), b.last_chunk()) {
            (Some(a_last), Some(b_last)) => {
                a.as_chunks()
                    .0
                    .iter()
                    .zip(b.as_chunks().0)
                    .fold(eight(a_last) ^ eight(b_last), |bits, (a, b)| bits | (eight(a) ^ eight(b)))
                    == 0
            }
            _ => short(a) == short(b),
        }
}

/// Tells apart texts of one length, which is under eight bytes.
#[inline(always)]
fn short(bytes: &[u8]) -> u64 {
    let byte = |at: usize| bytes.get(at).map_or(0, |&byte| u64::from(byte));
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last)),
        _ => byte(0) << 16 | byte(1) << 8 | byte(2),
    }
}

impl Words {
    #[inline]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &[u8] {
        word(&self.bytes, &self.ends, id)
    }

    pub fn text(&self, id: u32) -> Cow<'_, str> {
        String::from_utf8_lossy(self.get(id))
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<u32> {
        self.ids.find(hash(text), |&id| same(self.get(id), text)).copied()
    }

    #[inline]
    pub fn intern(&mut self, text: &[u8]) -> u32 {
        self.find(text).unwrap_or_else(|| self.add(text))
    }

    /// As `intern`, for a field with few distinct values. None if `token` is not a string.
    #[inline(always)]
    pub fn intern_common(&mut self, token: Token<'_>) -> Option<u32> {
        let Some(packed) = token.packed() else { return Some(self.intern(&token.text()?)) };
        let place = ((packed as u64 ^ ((packed >> 64) as u64).rotate_left(29)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> (64 - RECENT_BITS)) as usize;
        match self.recent.get(place) {
            Some(&(known, id)) if known == packed => Some(id),
            _ => self.remember(place, packed, token),
        }
    }

    #[cold]
    fn remember(&mut self, place: usize, packed: u128, token: Token<'_>) -> Option<u32> {
        let id = self.intern(&token.text()?);
        self.recent.resize(1 << RECENT_BITS, (0, 0));
        *self.recent.get_mut(place)? = (packed, id);
        Some(id)
    }

    #[inline(always)]
    pub fn is(&self, id: u32, text: &[u8]) -> bool {
        (id as usize) < self.len() && same(self.get(id), text)
    }

    #[cold]
    fn add(&mut self, text: &[u8]) -> u32 {
        let id = self.ends.len() as u32;
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len() as u32);
        self.ids.insert_unique(hash(text), id, |&id| hash(word(&self.bytes, &self.ends, id)));
        id
    }

    pub fn heap_size(&self) -> usize {
        self.bytes.capacity() + self.ends.capacity() * size_of::<u32>() + self.ids.allocation_size()
    }
}
