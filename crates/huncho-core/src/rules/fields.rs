//! Fields that the three formats share.

use serde::{Deserialize, Deserializer};

use super::Regime;
use crate::diagnostic::excerpt;
use crate::document::{Document, Kind, Located, Node, NodeId};
use crate::{Error, ErrorKind, Result};

/// For a key that may be left out but may not be null.
pub(super) fn not_null<'d, D: Deserializer<'d>, T: Deserialize<'d>>(reader: D) -> Result<Option<T>, D::Error> {
    T::deserialize(reader).map(Some)
}

/// A finite number, which may be quoted.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(extend("type" = ["number", "string"])))]
pub(super) struct Number(NodeId);

impl Number {
    pub fn finite(self, document: &Document, key: &str) -> Result<f64> {
        self.such_that(document, key, "a finite number", |_| true)
    }

    pub fn not_negative(self, document: &Document, key: &str) -> Result<f64> {
        self.such_that(document, key, "a finite number, 0 or more", |value| value >= 0.0)
    }

    pub fn whole(self, document: &Document, key: &str) -> Result<u64> {
        let is_whole = |value: f64| value >= 0.0 && value.fract() == 0.0;
        Ok(self.such_that(document, key, "a whole number, 0 or more", is_whole)? as u64)
    }

    fn such_that(self, document: &Document, key: &str, wanted: &str, test: fn(f64) -> bool) -> Result<f64> {
        let node = document.node(self.0);
        let value = node.as_f64().or_else(|| decimal(node.as_str()?));
        value.filter(|&value| value.is_finite() && test(value)).ok_or_else(|| {
            let error = must_be(node, key, wanted);
            match (value, node.kind()) {
                (None, Kind::Text) => error.help("write it like 30 or 0.25, with no unit or separator"),
                (_, Kind::Null) => error.help("give it a value"),
                _ => error,
            }
        })
    }
}

pub(super) fn decimal(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|value: &f64| value.is_finite())
}

pub(super) fn must_be(node: Node, key: &str, wanted: &str) -> Error {
    node.error("invalid-value", format!("{:?} must be {wanted}, not {}", excerpt(key), node.describe()))
}

pub(super) fn name<'d>(document: &Document, name: Located<&'d str>, key: &str) -> Result<&'d str> {
    match name.value {
        "" => Err(document.error(name.id, "empty-name", format!("{key:?} holds an empty name")).help("write a name")),
        text => Ok(text),
    }
}

pub(super) fn regime(document: &Document, name: Located<&str>) -> Result<Regime> {
    name.parse().map_err(|error: Error| error.with_kind(ErrorKind::Config).at(document.location(name.id)))
}

/// The top-level `name`. Other tools' files have one too, so anything but text is ignored.
pub(super) fn title(document: &Document) -> Option<String> {
    document.root().get("name")?.as_str().filter(|name| !name.is_empty()).map(Into::into)
}

/// How a message names an item of a list: by its `name` if it has one, or else by its position.
pub(super) fn label(noun: &str, item: Node, index: usize) -> String {
    match item.get("name").and_then(Node::as_str) {
        Some(name) if !name.is_empty() => format!("{noun} {:?}", excerpt(name)),
        _ => format!("{noun} {}", index + 1),
    }
}
