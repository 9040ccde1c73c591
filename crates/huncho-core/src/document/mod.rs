//! The reader of every YAML or JSON file.
//!
//! [`Document::parse`] builds a tree of located nodes. A kind of file is described by structs that derive
//! `Deserialize`, and [`Node::read`] fills them. A field of the type [`Located`] remembers its place, and one of the
//! type [`NodeId`] is left unread, to be fetched with [`Document::node`].
//!
//! Faults are of the kind [`ErrorKind::Config`](crate::ErrorKind::Config); see [`Error::with_kind`].
//!
//! ```
//! use huncho_core::document::{Document, Located};
//!
//! #[derive(Debug, serde::Deserialize)]
//! #[serde(deny_unknown_fields)]
//! struct Clause {
//!     test: Located<String>,
//!     enter: Option<f64>,
//! }
//!
//! let document = Document::parse("test: 'a + oops'\nenter: 0.8")?;
//! let clause: Clause = document.root().read()?;
//! assert_eq!(document.node(clause.test.id).location_of(4..8).column, 12);
//!
//! let fault = Document::parse("test: a\nentre: 0.8")?.root().read::<Clause>().unwrap_err();
//! assert_eq!(fault.to_string(), r#"unknown key "entre" (line 2, column 1); did you mean "enter"?"#);
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod de;
mod fields;
mod node;
mod parse;
mod scalar;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

pub use fields::{Entries, Located};
pub use node::Node;
pub use parse::{ALIAS_ALLOWANCE, MAX_BYTES, MAX_DEPTH};

use crate::{Error, Location, Result};

/// What a [`Node`] is, by the core schema of YAML 1.2.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `null`, `~` or nothing at all.
    Null,
    /// `true` or `false`. `yes` and `no` are text.
    Bool,
    /// A number without a point or an exponent.
    Integer,
    /// Any other number, `.inf` and `.nan` included.
    Float,
    /// Any other scalar.
    Text,
    /// A sequence.
    List,
    /// A mapping, whose keys are distinct scalars.
    Mapping,
}

/// A handle on a node of a [`Document`]. As a field, it takes any value and leaves it unread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

/// One parsed YAML or JSON document, with aliases and merge keys resolved.
#[derive(Debug)]
pub struct Document<'s> {
    source: &'s str,
    nodes: Vec<Stored<'s>>,
    /// The items of every list, and the alternating keys and values of every mapping.
    children: Vec<NodeId>,
    root: NodeId,
}

#[derive(Debug)]
struct Stored<'s> {
    kind: Kind,
    quoted: bool,
    /// The mark that encloses a scalar, which decides how its escapes are spelt.
    quote: Option<char>,
    bytes: Range<u32>,
    text: Cow<'s, str>,
    children: Range<u32>,
}

/// The root of an empty document, and what a handle from another document may lead to.
static NOTHING: Stored<'static> =
    Stored { kind: Kind::Null, quoted: false, quote: None, bytes: 0..0, text: Cow::Borrowed(""), children: 0..0 };

impl<'s> Document<'s> {
    /// Parses `source`. An empty text has a null root.
    ///
    /// # Errors
    /// Bad syntax, a repeated key, a custom tag, a second document, or a text past [`MAX_BYTES`], [`MAX_DEPTH`] or
    /// [`ALIAS_ALLOWANCE`].
    pub fn parse(source: &'s str) -> Result<Self> {
        parse::parse(source)
    }

    /// The top node.
    pub fn root(&self) -> Node<'_> {
        self.node(self.root)
    }

    /// The node behind a handle.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node::new(self, id)
    }

    /// Where a node is written. This reads the source up to the node, so call it only to report.
    pub fn location(&self, id: NodeId) -> Location {
        self.node(id).location()
    }

    /// A fault at a node.
    pub fn error(&self, id: NodeId, code: &'static str, message: impl Into<String>) -> Error {
        self.node(id).error(code, message)
    }
}

fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
