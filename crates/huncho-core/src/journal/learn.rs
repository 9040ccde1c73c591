//! Teaches the scanner the layout of a line that the plain way has read.

use foldhash::HashMap;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::scanner::{Edge, Graph, Node, Scan};
use crate::json::{Members, offset_in};

/// Past these, what was learnt is dropped and learning starts again, so memory and the search for an edge stay bounded.
const MOST_LEARNT_BYTES: usize = 16 << 20;
const MOST_EDGES_OF_A_NODE: usize = 512;

/// What has been learnt about a file. `Form` says at which nodes the lines of one signature have what is wanted.
#[derive(Debug)]
pub(crate) struct Layouts<Form> {
    pub graph: Graph,
    pub forms: HashMap<u64, Form>,
    nodes_by_place: HashMap<u64, u32>,
    size: usize,
}

impl<Form> Default for Layouts<Form> {
    fn default() -> Self {
        Self { graph: Graph::default(), forms: HashMap::default(), nodes_by_place: HashMap::default(), size: 0 }
    }
}

/// Gives the node of a value, which is a slice of the line being learnt: 0 for one that is absent or constant.
pub(crate) type NodeOf<'a> = &'a dyn Fn(&str) -> u32;

/// A value that the scanner will stop at.
struct Stop<'a> {
    value: &'a str,
    scan: Scan,
    place: u64,
    /// The sum of the hashes of the keys since the last stop.
    signature: u64,
}

/// Which part of a record a value is in, which decides whether its inside is regular enough to learn.
#[derive(Clone, Copy)]
enum Part {
    Record,
    Answers,
    Answer,
    /// An object or array of scalars.
    Flat,
    /// As `Flat`, but each item of an array is read, and so has a place of its own.
    Probabilities,
    Other,
}

#[derive(Default)]
struct Stops<'a> {
    list: Vec<Stop<'a>>,
    signature: u64,
}

impl<'a> Stops<'a> {
    /// None if an object repeats a key.
    fn visit(&mut self, value: &'a str, path: u64, part: Part, counted: bool) -> Option<()> {
        let scan = match (value.as_bytes().first()?, part) {
            // This scan takes an object for an array, so it is only for places where neither is read.
            (b'{' | b'[', Part::Other) => Scan::Nested,
            (b'{', _) | (b'[', Part::Probabilities) => return self.visit_members(value, path, part),
            (b'[', _) => {
                let path = self.count(path, b"[");
                let items: Vec<&RawValue> = serde_json::from_str(value).ok()?;
                return items.into_iter().try_for_each(|item| self.visit(item.get(), path, Part::Other, false));
            }
            (b'"', _) => Scan::Text,
            (b'-' | b'0'..=b'9', _) => Scan::Number,
            _ => {
                self.count(path, value.as_bytes());
                return Some(());
            }
        };
        let place = xxh3_64_with_seed(&[scan as u8], path);
        let signature = std::mem::take(&mut self.signature).wrapping_add(if counted { place } else { 0 });
        self.list.push(Stop { value, scan, place, signature });
        Some(())
    }

    fn visit_members(&mut self, object: &'a str, path: u64, part: Part) -> Option<()> {
        let path = self.count(path, object.as_bytes().get(..1)?);
        let members = Members::of(object).or_else(|| Members::of_items(object))?;
        for (key, value) in &members.0 {
            let path = xxh3_64_with_seed(key, path);
            match (part, &**key) {
                // The type decides the shape, so it is compared like the keys around it.
                (Part::Answer, b"type") => drop(self.count(path, value.as_bytes())),
                (Part::Record, b"answers") => self.visit(value, path, Part::Answers, true)?,
                (Part::Answers, _) => self.visit(value, path, Part::Answer, true)?,
                (Part::Record, b"usage" | b"path") | (Part::Answer, b"legend") => {
                    self.visit(value, path, Part::Flat, true)?;
                }
                (Part::Answer, b"probabilities") => self.visit(value, path, Part::Probabilities, true)?,
                _ => self.visit(value, path, Part::Other, true)?,
            }
        }
        (members.0.len() == members.distinct().0.len()).then_some(())
    }

    /// Adds bytes that are the same on every such line to the signature.
    fn count(&mut self, path: u64, constant: &[u8]) -> u64 {
        let hash = xxh3_64_with_seed(constant, path);
        self.signature = self.signature.wrapping_add(hash);
        hash
    }
}

impl<Form> Layouts<Form> {
    /// Learns `line`, which ends with its newline and holds just `object`.
    pub fn learn(&mut self, line: &str, object: &str, form: impl FnOnce(NodeOf<'_>) -> Form) -> Option<()> {
        let mut stops = Stops::default();
        stops.visit(object, 0, Part::Record, true)?;
        if self.size > MOST_LEARNT_BYTES {
            *self = Self::default();
        }

        let (mut from, mut at, mut signature) = (0, 0, stops.signature);
        let mut nodes = Vec::with_capacity(stops.list.len());
        for stop in &stops.list {
            let (to, start) = (self.node_at(stop.place), offset_in(line, stop.value));
            self.connect(from, line.get(at..start)?, stop.scan, to, stop.signature)?;
            nodes.push((start, to));
            (from, at, signature) = (to, start + stop.value.len(), signature.wrapping_add(stop.signature));
        }
        self.connect(from, line.get(at..)?, Scan::End, 0, stops.signature)?;

        let node_of = |value: &str| {
            let found = nodes.binary_search_by_key(&offset_in(line, value), |&(start, _)| start).ok();
            found.filter(|_| !value.is_empty()).and_then(|index| nodes.get(index)).map_or(0, |&(_, node)| node)
        };
        self.forms.entry(signature).or_insert_with(|| {
            self.size += size_of::<Form>() + size_of_val(nodes.as_slice());
            form(&node_of)
        });
        Some(())
    }

    fn node_at(&mut self, place: u64) -> u32 {
        *self.nodes_by_place.entry(place).or_insert_with(|| {
            self.graph.0.push(Node::default());
            self.graph.0.len() as u32 - 1
        })
    }

    fn connect(&mut self, from: u32, bytes: &str, scan: Scan, to: u32, signature: u64) -> Option<()> {
        let edge = Edge::new(bytes.as_bytes(), scan, to, signature);
        let edges = &mut self.graph.0.get_mut(from as usize)?.edges;
        if edges.len() >= MOST_EDGES_OF_A_NODE {
            *self = Self::default();
            return None;
        }
        if !edges.iter().any(|known| known.is(&edge)) {
            self.size += size_of::<Edge>() + size_of::<Node>() + 2 * bytes.len();
            edges.push(edge);
        }
        Some(())
    }
}
