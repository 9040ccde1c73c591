//! What finds a record again: its id, and where its text is.

use wide::u64x2;
use xxhash_rust::xxh32::xxh32;
use xxhash_rust::xxh64::xxh64;

use super::lines::Position;

/// A position is kept for at least one record in this many. The others are counted on from there.
const RECORDS_A_MARK: usize = 16;

/// A 96-bit hash of a decision's id, which is all that joining labels takes.
#[derive(Debug, Clone, Copy, Eq)]
pub(crate) struct IdHash(pub [u32; 3]);

impl IdHash {
    pub const MISSING: Self = Self([0; 3]);

    #[inline]
    pub fn of(id: &[u8]) -> Self {
        // XXH3 multiplies to 128 bits, which wasm does in software.
        let hash = xxh64(id, 0);
        Self([hash as u32, (hash >> 32) as u32, xxh32(id, 0)])
    }

    /// The part that a hash table goes by.
    #[inline(always)]
    pub fn short(self) -> u64 {
        u64::from(self.0[0]) | u64::from(self.0[1]) << 32
    }
}

/// Comparing arrays calls `memcmp`, which goes a byte at a time in wasm.
impl PartialEq for IdHash {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.short() == other.short() && self.0[2] == other.0[2]
    }
}

/// Fletcher's sums, 16 bytes at a time. Hashing every byte of a journal would take a tenth of the time to read it.
#[inline]
fn checksum(text: &[u8]) -> u32 {
    let (mut sum, mut sum_of_sums) = (u64x2::ZERO, u64x2::ZERO);
    let mut add = |chunk: &[u8; 16]| {
        sum += wide::bytemuck::cast::<[u8; 16], u64x2>(*chunk);
        sum_of_sums += sum;
    };
    for [a, b, c, d] in text.as_chunks().0.as_chunks().0 {
        add(a);
        add(b);
        add(c);
        add(d);
    }
    text.as_rchunks().1.iter().rev().take(4).for_each(add);
    let mix = |hash: u64, lane: u64| (hash.rotate_left(29) ^ lane ^ lane >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (sum.to_array().into_iter().chain(sum_of_sums.to_array()).fold(0, mix) >> 32) as u32
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Origin {
    pub id: IdHash,
    checksum: u32,
    pub length: u32,
}

impl Origin {
    /// Whether `text` is still the record's.
    pub fn is_of(&self, text: &[u8]) -> bool {
        self.checksum == checksum(text)
    }

    /// Where a record on the very next line starts, if this one is at `position`.
    #[inline(always)]
    fn after(&self, position: Position) -> Position {
        Position { offset: position.offset + u64::from(self.length) + 1, line: position.line.wrapping_add(1) }
    }
}

/// Where the record at `index` is.
#[derive(Debug, Clone, Copy)]
struct Mark {
    index: u32,
    line: u32,
    offset: u64,
}

/// The origins of one block's records. Most start on the line after the one before, so few positions are kept.
#[derive(Debug, Default)]
pub(crate) struct Origins {
    pub list: Vec<Origin>,
    marks: Vec<Mark>,
    expected: Position,
}

impl Origins {
    pub fn with_capacity(records: usize) -> Self {
        Self {
            list: Vec::with_capacity(records),
            marks: Vec::with_capacity(records / RECORDS_A_MARK),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn push(&mut self, id: IdHash, position: Position, text: &[u8]) {
        let index = self.list.len();
        if position != self.expected || index.is_multiple_of(RECORDS_A_MARK) {
            self.marks.push(Mark { index: index as u32, line: position.line, offset: position.offset });
        }
        let origin = Origin { id, checksum: checksum(text), length: text.len() as u32 };
        self.expected = origin.after(position);
        self.list.push(origin);
    }

    #[inline]
    pub fn position(&self, index: usize) -> Option<Position> {
        let last = self.marks.partition_point(|mark| mark.index as usize <= index).checked_sub(1)?;
        let &Mark { index: marked, line, offset } = self.marks.get(last)?;
        let between = self.list.get(marked as usize..index)?;
        Some(between.iter().fold(Position { offset, line }, |position, origin| origin.after(position)))
    }

    pub fn clear(&mut self) {
        self.list.clear();
        self.marks.clear();
    }

    pub fn heap_size(&self) -> usize {
        self.list.capacity() * size_of::<Origin>() + self.marks.capacity() * size_of::<Mark>()
    }
}
