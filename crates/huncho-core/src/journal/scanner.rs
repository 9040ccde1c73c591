//! The quick way through a line: compare the bytes between values with those seen before, and scan only the values.
//!
//! What has been learnt is a graph. A node is a place in a record, such as `answers.urgent.noul`, and an edge is a run
//! of bytes that has led from one place to another in a valid line. A place fixes which objects are open, so every
//! walk through the graph is valid JSON, in whatever order the keys come. Each key adds its hash to the walk's
//! signature, which thus says which fields the line has: a missing or repeated key gives one that was never learnt.

use std::hint::black_box;

use serde::de::IgnoredAny;
use wide::bytemuck::cast;
use wide::{i8x16, u8x16};

use crate::json::Token;

/// How a value is scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scan {
    Text,
    Number,
    /// An object or array that may differ from line to line, such as a stored state.
    Nested,
    /// No value: the edge ends with the newline.
    End,
}

/// How many bytes are compared at once. A walk may look as far past the end of its line.
pub(super) const STRIDE: usize = 32;

/// Up to [`STRIDE`] bytes that are expected, and a bit set for each place that is past their end.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Run([u8x16; 2], u32);

impl Run {
    fn new(bytes: &[u8]) -> Self {
        let padded: [u8; STRIDE] = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Self(cast(padded), u32::MAX.unbounded_shl(bytes.len() as u32))
    }

    #[inline(always)]
    fn matches(&self, found: &[u8; STRIDE]) -> bool {
        let ([low, high], Self([expected_low, expected_high], past_end)) = (cast::<_, [u8x16; 2]>(*found), *self);
        low.simd_eq(expected_low).to_bitmask() | high.simd_eq(expected_high).to_bitmask() << 16 | past_end == u32::MAX
    }
}

#[derive(Debug, Clone)]
pub(super) struct Edge {
    head: Run,
    tail: Box<[Run]>,
    length: usize,
    scan: Scan,
    to: u32,
    signature: u64,
}

impl Edge {
    pub fn new(bytes: &[u8], scan: Scan, to: u32, signature: u64) -> Self {
        // A text's opening quote is compared along with what comes before it.
        let expected = [bytes, if scan == Scan::Text { b"\"" } else { b"" }].concat();
        let mut runs = expected.chunks(STRIDE).map(Run::new);
        let head = runs.next().unwrap_or_else(|| Run::new(&[]));
        Self { head, tail: runs.collect(), length: bytes.len(), scan, to, signature }
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.to, self.signature, self.head) == (other.to, other.signature, other.head) && self.tail == other.tail
    }

    /// What follows the edge, if `bytes` start with it. `first` is their start.
    #[inline(always)]
    fn strip<'a>(&self, first: &[u8; STRIDE], bytes: &'a [u8]) -> Option<&'a [u8]> {
        if !self.head.matches(first) {
            return None;
        }
        if !self.tail.is_empty() {
            let found = bytes.as_chunks().0.get(1..=self.tail.len())?;
            self.tail.iter().zip(found).all(|(run, found)| run.matches(found)).then_some(())?;
        }
        bytes.get(self.length..)
    }
}

/// Where a value is, counted from the end of the bytes that were walked.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Found {
    left: usize,
    length: usize,
    plain: bool,
}

impl Found {
    /// `bytes` end where those that were walked do.
    #[inline(always)]
    pub fn token(self, bytes: &[u8]) -> Token<'_> {
        let token = || {
            let rest = bytes.get(bytes.len().wrapping_sub(self.left)..)?;
            Some(Token { source: rest.get(..self.length)?, window: rest.first_chunk().filter(|_| self.plain) })
        };
        token().unwrap_or_default()
    }
}

/// A place in a record, and its value in the line last scanned.
#[derive(Debug, Clone, Default)]
pub(super) struct Node {
    pub edges: Vec<Edge>,
    found: Found,
}

/// Node 0 is the start of a line. It never has a value, so it also stands for a field that is absent.
#[derive(Debug, Clone)]
pub(crate) struct Graph(pub(super) Vec<Node>);

impl Default for Graph {
    fn default() -> Self {
        Self(vec![Node::default()])
    }
}

impl Graph {
    /// Walks the line at the start of `bytes`. Gives its length and signature, if every step is a known one.
    #[inline]
    pub fn walk(&mut self, bytes: &[u8]) -> Option<(usize, u64)> {
        let (mut node, mut rest, mut signature) = (self.0.first_mut()?, bytes, 0_u64);
        // As constants, V8 would build these again at every use.
        let splats = black_box(&SPLATS);
        loop {
            let first = rest.first_chunk()?;
            let mut edges = node.edges.iter();
            let (edge, value, (length, plain)) = loop {
                let edge = edges.next()?;
                let Some(value) = edge.strip(first, rest) else { continue };
                let scanned = if edge.scan == Scan::Text {
                    text_length(value, splats)
                } else if edge.scan == Scan::Number {
                    number_length(value, splats).map(|length| (length, true))
                } else if edge.scan == Scan::Nested {
                    nested_length(value).map(|length| (length, false))
                } else {
                    return Some((bytes.len() - value.len(), signature.wrapping_add(edge.signature)));
                };
                if let Some(scanned) = scanned {
                    break (edge, value, scanned);
                }
            };
            signature = signature.wrapping_add(edge.signature);
            let to = edge.to as usize;
            node = self.0.get_mut(to)?;
            node.found = Found { left: value.len(), length, plain };
            rest = value.get(length..)?;
        }
    }

    /// The value at `node` in the line last walked.
    #[inline(always)]
    pub fn found(&self, node: u32) -> Found {
        self.0.get(node as usize).map(|node| node.found).unwrap_or_default()
    }
}

/// Bytes that values are compared with, each in every lane.
struct Splats {
    space: i8x16,
    quote: i8x16,
    backslash: i8x16,
    zero: u8x16,
    nine: u8x16,
}

static SPLATS: Splats = Splats {
    space: i8x16::from_array([b' ' as i8; 16]),
    quote: i8x16::from_array([b'"' as i8; 16]),
    backslash: i8x16::from_array([b'\\' as i8; 16]),
    zero: u8x16::from_array([b'0'; 16]),
    nine: u8x16::from_array([9; 16]),
};

/// The length of the string whose quote starts `bytes`, and whether it is free of escapes.
#[inline(always)]
fn text_length(bytes: &[u8], splats: &Splats) -> Option<(usize, bool)> {
    let mut rest = bytes.get(1..)?;
    loop {
        let (chunk, later) = rest.split_first_chunk::<16>()?;
        let lanes: i8x16 = cast(*chunk);
        // As signed bytes, control characters and everything past ASCII are both below the space.
        let stops =
            (lanes.simd_lt(splats.space) | lanes.simd_eq(splats.backslash) | lanes.simd_eq(splats.quote)).to_bitmask();
        if let Some(stop) = stops.lowest_one() {
            return if chunk.get(stop as usize) == Some(&b'"') {
                Some((bytes.len() - rest.len() + stop as usize + 1, true))
            } else {
                Some((value_length(bytes)?, false))
            };
        }
        rest = later;
    }
}

/// The length of the JSON number that starts `bytes`.
#[inline(always)]
fn number_length(bytes: &[u8], splats: &Splats) -> Option<usize> {
    let mut rest = match bytes {
        [b'0', rest @ ..] | [b'-', b'0', rest @ ..] => rest,
        [b'-', rest @ ..] | rest => past_digits(rest, splats)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = past_digits(fraction, splats)?;
    }
    if let [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] = rest {
        rest = past_digits(exponent, splats)?;
    }
    Some(bytes.len() - rest.len())
}

/// What follows the digits that start `bytes`, if there is at least one.
#[inline(always)]
fn past_digits<'a>(bytes: &'a [u8], splats: &Splats) -> Option<&'a [u8]> {
    let mut rest = bytes;
    loop {
        let offsets = u8x16::from_array(*rest.first_chunk()?) - splats.zero;
        let digits = offsets.min(splats.nine).simd_eq(offsets).to_bitmask().trailing_ones() as usize;
        rest = rest.get(digits..)?;
        if digits < 16 {
            return (rest.len() < bytes.len()).then_some(rest);
        }
    }
}

#[inline]
fn nested_length(bytes: &[u8]) -> Option<usize> {
    matches!(bytes, [b'{' | b'[', ..]).then(|| value_length(bytes))?
}

/// The length of any value that starts `bytes` and stays on its line, checked by serde_json.
#[inline]
fn value_length(bytes: &[u8]) -> Option<usize> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let value = bytes.get(..values.byte_offset())?;
    (memchr::memchr(b'\n', value).is_none() && simdutf8::basic::from_utf8(value).is_ok()).then_some(value.len())
}
