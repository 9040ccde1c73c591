use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;

use super::{Document, Kind, NOTHING, NodeId, Stored, de, scalar, widen};
use crate::diagnostic::excerpt;
use crate::{Error, Location, Result};

/// A value in a [`Document`]. An alias is the node that it names.
#[derive(Debug, Clone, Copy)]
pub struct Node<'d> {
    document: &'d Document<'d>,
    stored: &'d Stored<'d>,
    id: NodeId,
}

impl<'d> Node<'d> {
    pub(super) fn new(document: &'d Document<'d>, id: NodeId) -> Self {
        Self { document, stored: document.nodes.get(id.0 as usize).unwrap_or(&NOTHING), id }
    }

    /// Fills a type that derives `Deserialize`. Nothing is coerced: `7` is no text and `"7"` is no number.
    ///
    /// # Errors
    /// A wrong type, or a missing or unknown key, with its place.
    pub fn read<T: Deserialize<'d>>(self) -> Result<T> {
        de::read(self, None)
    }

    /// [`read`](Self::read), for the value of the key `name`, which messages then quote.
    pub fn read_as<T: Deserialize<'d>>(self, name: &'d str) -> Result<T> {
        de::read(self, Some(name))
    }

    /// The handle on this node.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// What it is.
    pub fn kind(self) -> Kind {
        self.stored.kind
    }

    /// A scalar as written, with quotes and escapes resolved: `1.50` stays `1.50`. Empty for a list or a mapping.
    pub fn text(self) -> &'d str {
        &self.stored.text
    }

    /// Whether the author marked it as text: by quotes, as a block, or with `!!str`.
    pub fn is_quoted(self) -> bool {
        self.stored.quoted
    }

    /// The text, if it is of the kind [`Kind::Text`].
    pub fn as_str(self) -> Option<&'d str> {
        (self.kind() == Kind::Text).then(|| self.text())
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Bool).then(|| self.text().eq_ignore_ascii_case("true"))
    }

    /// The value, if it is an integer that fits.
    pub fn as_i64(self) -> Option<i64> {
        (self.kind() == Kind::Integer).then(|| scalar::integer(self.text()))?
    }

    /// The value, if it is a number. It may be infinite or NaN.
    pub fn as_f64(self) -> Option<f64> {
        matches!(self.kind(), Kind::Integer | Kind::Float).then(|| scalar::number(self.text()))?
    }

    /// The items of a list. Anything else has none.
    pub fn items(self) -> impl ExactSizeIterator<Item = Node<'d>> {
        self.children(Kind::List).iter().map(move |&id| self.document.node(id))
    }

    /// The keys and values of a mapping, in order. Anything else has none.
    pub fn entries(self) -> impl ExactSizeIterator<Item = (Node<'d>, Node<'d>)> {
        let (pairs, _) = self.children(Kind::Mapping).as_chunks();
        pairs.iter().map(move |&[key, value]| (self.document.node(key), self.document.node(value)))
    }

    /// The value under a key of a mapping, found by a linear search.
    pub fn get(self, key: &str) -> Option<Node<'d>> {
        self.entries().find(|(candidate, _)| candidate.text() == key).map(|(_, value)| value)
    }

    fn children(self, kind: Kind) -> &'d [NodeId] {
        self.document.children.get(widen(&self.stored.children)).filter(|_| self.kind() == kind).unwrap_or_default()
    }

    /// The node as plain data. Keys become text.
    ///
    /// # Errors
    /// A number that is not finite, which JSON cannot hold.
    pub fn to_json(self) -> Result<Value> {
        Ok(match self.kind() {
            Kind::Null => Value::Null,
            Kind::Bool => self.as_bool().into(),
            Kind::Text => self.text().into(),
            Kind::Integer | Kind::Float => match (self.as_i64(), self.as_f64()) {
                (Some(integer), _) => integer.into(),
                (_, Some(number)) if number.is_finite() => number.into(),
                _ => return Err(self.error("not-finite", format!("{} is not finite", self.describe()))),
            },
            Kind::List => Value::Array(self.items().map(Self::to_json).collect::<Result<_>>()?),
            Kind::Mapping => {
                let entries = self.entries().map(|(key, value)| Ok((key.text().to_owned(), value.to_json()?)));
                Value::Object(entries.collect::<Result<_>>()?)
            }
        })
    }

    /// The node in a message's words, such as `the number 7` or `a list`.
    pub fn describe(self) -> String {
        match self.kind() {
            Kind::Null => "null".into(),
            Kind::Bool => format!("the boolean {}", self.text()),
            Kind::Integer | Kind::Float => format!("the number {}", excerpt(self.text())),
            Kind::Text => format!("the text {:?}", excerpt(self.text())),
            Kind::List => "a list".into(),
            Kind::Mapping => "a mapping".into(),
        }
    }

    /// A fault at this node.
    pub fn error(self, code: &'static str, message: impl Into<String>) -> Error {
        Error::config(code, message).at(self.location())
    }

    /// The bytes of the source that it is written in, for [`Location::of`] once the document is gone.
    pub fn span(self) -> Range<usize> {
        widen(&self.stored.bytes)
    }

    /// Where it is written. This reads the source up to the node, so call it only to report.
    pub fn location(self) -> Location {
        Location::of(self.document.source, self.span())
    }

    /// Where a range of bytes of its [`text`](Self::text) is written, through quotes, escapes and folded lines.
    pub fn location_of(self, bytes: Range<usize>) -> Location {
        Location::of(self.document.source, self.span_of(bytes).unwrap_or_else(|| self.span()))
    }

    /// Whether it is a key with no colon, as is what follows a comma within braces.
    pub(crate) fn lacks_colon(self) -> bool {
        self.document.source.get(self.span().end..).is_some_and(|rest| !rest.trim_start().starts_with(':'))
    }

    pub(super) fn is_root(self) -> bool {
        self.id == self.document.root
    }

    pub(super) fn written(self) -> &'d str {
        self.document.source.get(self.span()).unwrap_or_default()
    }

    /// Pairs each visible character of the text with the source that spells it. Folding changes only blanks.
    fn span_of(self, bytes: Range<usize>) -> Option<Range<usize>> {
        let quote = self.stored.quote;
        let mut rest = self.written().get(usize::from(quote.is_some())..)?;
        let offset = |rest: &str| self.span().end - rest.len();
        let (mut start, mut end) = (None, offset(rest));
        for (index, _) in self.text().char_indices().filter(|&(index, c)| index < bytes.end && !c.is_whitespace()) {
            let length = loop {
                let (length, visible) = next_written(rest, quote)?;
                if visible {
                    break length;
                }
                rest = rest.get(length..)?;
            };
            if index >= bytes.start {
                start.get_or_insert(offset(rest));
            }
            rest = rest.get(length..)?;
            end = offset(rest);
        }
        Some(start.unwrap_or(end)..end)
    }
}

/// How many bytes spell the first character of a written scalar, and whether that character is visible.
fn next_written(written: &str, quote: Option<char>) -> Option<(usize, bool)> {
    Some(match (quote, written.as_bytes()) {
        (Some('\''), [b'\'', b'\'', ..]) => (2, true),
        (Some('"'), [b'\\', b'x', ..]) => (4, true),
        (Some('"'), [b'\\', b'u', b'd' | b'D', b'8'..=b'9' | b'a'..=b'b' | b'A'..=b'B', ..]) => (12, true),
        (Some('"'), [b'\\', b'u', ..]) => (6, true),
        (Some('"'), [b'\\', b'U', ..]) => (10, true),
        (Some('"'), [b'\\', escaped, ..]) => (2, !b"tnvfrN_LP \t\r\n".contains(escaped)),
        _ => written.chars().next().map(|c| (c.len_utf8(), !c.is_whitespace()))?,
    })
}
