//! The quick way through a line: compare the bytes between values with those seen before, and scan only the values.
//!
//! What has been learnt is a graph. A node is a place in a record, such as `answers.urgent.noul`, and an edge is a run
//! of bytes that has led from one place to another in a valid line. A place fixes which objects are open, so every
//! walk through the graph is valid JSON, in whatever order the keys come. Each key adds its hash to the walk's
//! signature, which thus says which fields the line has: a missing or repeated key gives one that was never learnt.

use serde::de::IgnoredAny;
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

#[derive(Debug, Clone)]
pub(super) struct Edge {
    /// The first 16 bytes, and a bit set for each of them that is past the end.
    head: (u8x16, u32),
    tail: Box<[(u8x16, u32)]>,
    length: usize,
    scan: Scan,
    to: u32,
    signature: u64,
}

impl Edge {
    pub fn new(bytes: &[u8], scan: Scan, to: u32, signature: u64) -> Self {
        let padded = |chunk: &[u8]| {
            let lanes = std::array::from_fn(|lane| chunk.get(lane).copied().unwrap_or(0));
            (u8x16::from_array(lanes), u32::MAX << chunk.len())
        };
        let mut chunks = bytes.chunks(16);
        let head = padded(chunks.next().unwrap_or_default());
        Self { head, tail: chunks.map(padded).collect(), length: bytes.len(), scan, to, signature }
    }

    pub fn is(&self, other: &Self) -> bool {
        (self.to, self.signature, self.head) == (other.to, other.signature, other.head) && self.tail == other.tail
    }

    #[inline]
    fn matches(&self, first: u8x16, bytes: &[u8], at: usize) -> bool {
        let equal = |found: u8x16, &(expected, past_end): &(u8x16, u32)| {
            found.simd_eq(expected).to_bitmask() | past_end == u32::MAX
        };
        equal(first, &self.head)
            && self
                .tail
                .iter()
                .zip((at + 16..).step_by(16))
                .all(|(chunk, at)| load(bytes, at).is_some_and(|found| equal(found, chunk)))
    }
}

/// A place in a record, and where its value is in the line last scanned.
#[derive(Debug, Clone, Default)]
pub(super) struct Node {
    pub edges: Vec<Edge>,
    start: usize,
    end: usize,
    plain: bool,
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
        let (mut node, mut at, mut signature) = (self.0.first_mut()?, 0, 0_u64);
        loop {
            let first = load(bytes, at)?;
            let mut edges = node.edges.iter();
            let (edge, start, (end, plain)) = loop {
                let edge = edges.next()?;
                if !edge.matches(first, bytes, at) {
                    continue;
                }
                let start = at + edge.length;
                let value = match edge.scan {
                    Scan::Text => text_end(bytes, start),
                    Scan::Number => number_end(bytes, start).map(|end| (end, true)),
                    Scan::Nested => nested_end(bytes, start).map(|end| (end, false)),
                    Scan::End => return Some((start, signature.wrapping_add(edge.signature))),
                };
                if let Some(value) = value {
                    break (edge, start, value);
                }
            };
            signature = signature.wrapping_add(edge.signature);
            let to = edge.to as usize;
            node = self.0.get_mut(to)?;
            (node.start, node.end, node.plain, at) = (start, end, plain, end);
        }
    }

    /// The value at `node` in the line last walked.
    #[inline]
    pub fn token<'a>(&self, node: u32, bytes: &'a [u8]) -> Token<'a> {
        let token = |node: &Node| {
            let rest = bytes.get(node.start..)?;
            Some(Token {
                source: rest.get(..node.end - node.start)?,
                window: rest.first_chunk().filter(|_| node.plain),
            })
        };
        self.0.get(node as usize).and_then(token).unwrap_or_default()
    }
}

#[inline]
fn load(bytes: &[u8], at: usize) -> Option<u8x16> {
    Some(u8x16::from_array(*bytes.get(at..)?.first_chunk()?))
}

/// The end of the string that starts at `start`, and whether it is free of escapes.
#[inline]
fn text_end(bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    if bytes.get(start) != Some(&b'"') {
        return None;
    }
    let mut at = start + 1;
    loop {
        let chunk = i8x16::from_array(load(bytes, at)?.to_array().map(u8::cast_signed));
        // As signed bytes, control characters and everything past ASCII are both below the space.
        let unusual = chunk.simd_lt(i8x16::splat(b' ' as i8)) | chunk.simd_eq(i8x16::splat(b'\\' as i8));
        let stops = (unusual | chunk.simd_eq(i8x16::splat(b'"' as i8))).to_bitmask();
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return if bytes.get(at) == Some(&b'"') {
                Some((at + 1, true))
            } else {
                Some((value_end(bytes, start)?, false))
            };
        }
        at += 16;
    }
}

/// The end of the JSON number that starts at `start`.
#[inline]
fn number_end(bytes: &[u8], start: usize) -> Option<usize> {
    let digits_end = |from: usize| {
        let mut at = from;
        loop {
            let offsets = load(bytes, at)? - u8x16::splat(b'0');
            let digits = offsets.min(u8x16::splat(9)).simd_eq(offsets).to_bitmask().trailing_ones() as usize;
            at += digits;
            if digits < 16 {
                return (at > from).then_some(at);
            }
        }
    };
    let is = |at: usize, byte: u8| bytes.get(at) == Some(&byte);
    let mut at;
    if bytes.get(start..)?.starts_with(b"0.") {
        at = digits_end(start + 2)?;
    } else {
        at = start + usize::from(is(start, b'-'));
        at = if is(at, b'0') { at + 1 } else { digits_end(at)? };
        if is(at, b'.') {
            at = digits_end(at + 1)?;
        }
    }
    if is(at, b'e') || is(at, b'E') {
        at = digits_end(at + 1 + usize::from(is(at + 1, b'+') || is(at + 1, b'-')))?;
    }
    Some(at)
}

#[inline]
fn nested_end(bytes: &[u8], start: usize) -> Option<usize> {
    matches!(bytes.get(start), Some(b'{' | b'[')).then(|| value_end(bytes, start))?
}

/// The end of any value that starts at `start` and stays on its line, checked by serde_json.
#[inline]
fn value_end(bytes: &[u8], start: usize) -> Option<usize> {
    let rest = bytes.get(start..)?;
    let mut values = serde_json::Deserializer::from_slice(rest).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let value = rest.get(..values.byte_offset())?;
    (memchr::memchr(b'\n', value).is_none() && simdutf8::basic::from_utf8(value).is_ok()).then_some(start + value.len())
}
