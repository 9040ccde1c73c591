//! XML elements by their local names, and faults placed at them.

use std::ops::Range;

use roxmltree::{Document, Node};

use crate::expression::SyntaxError;
use crate::{Error, ErrorKind, Location, Result};

/// The longest DMN text that is read.
pub const MAX_BYTES: usize = 64 << 20;

/// XML allows no blank before its declaration, but text pasted into a program often has one. As an instruction of
/// another name, the declaration is passed over and every place stays where it is.
pub fn with_declaration_anywhere(source: &str) -> String {
    let mut text = source.to_owned();
    let start = source.len() - source.trim_start_matches('\u{feff}').trim_start().len();
    if source.get(start..).is_some_and(|rest| rest.starts_with("<?xml ")) {
        text.replace_range(start..start + 5, "<?any");
    }
    text
}

pub fn parse(source: &str) -> Result<Document<'_>> {
    let fault = |code, message: String, help| Error::new(ErrorKind::DecisionTable, code, message).help(help);
    if source.len() > MAX_BYTES {
        return Err(fault("too-large", format!("the text is longer than {} MiB", MAX_BYTES >> 20), "split the model"));
    }
    Document::parse(source).map_err(|error| {
        let (line, column) = (error.pos().row as usize, error.pos().col as usize);
        let line_start: usize = source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let text = source.get(line_start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let start = text.char_indices().nth(column.saturating_sub(1)).map_or(text.len(), |(at, _)| at);
        let help = match error {
            roxmltree::Error::DtdDetected => "remove the DOCTYPE",
            _ if !source.contains('<') => "give the XML of a .dmn file",
            _ => "close every tag, and in text write < as &lt; and & as &amp;",
        };
        let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
        fault("syntax", format!("invalid XML: {cause}"), help)
            .at(Location::of(source, line_start + start..line_start + text.len()))
    })
}

#[derive(Clone, Copy)]
pub struct Element<'d>(pub Node<'d, 'd>);

impl<'d> Element<'d> {
    pub fn tag(self) -> &'d str {
        self.0.tag_name().name()
    }

    pub fn attribute(self, name: &str) -> Option<&'d str> {
        self.0.attribute(name).map(str::trim).filter(|value| !value.is_empty())
    }

    pub fn elements(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.elements().filter(move |child| child.tag() == tag)
    }

    pub fn child(self, tag: &'static str) -> Option<Self> {
        self.children(tag).next()
    }

    /// Its own text, which comments may break into pieces.
    pub fn content(self) -> String {
        self.0.children().filter(Node::is_text).filter_map(|piece| piece.text()).collect()
    }

    /// The FEEL in its `text` element.
    pub fn feel(self) -> String {
        self.child("text").map(Self::content).unwrap_or_default()
    }

    /// A child whose [`feel`](Self::feel) is not blank. Modelers write empty ones.
    pub fn filled(self, tag: &'static str) -> Option<Self> {
        self.child(tag).filter(|child| !child.feel().trim().is_empty())
    }

    /// Whether it is a cell or an output entry that holds nothing, or a dash.
    pub fn is_blank(self) -> bool {
        matches!(self.feel().trim(), "" | "-")
    }

    pub fn span(self) -> Range<usize> {
        self.0.range()
    }

    pub fn error(self, code: &'static str, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::DecisionTable, code, message)
            .at(Location::of(self.0.document().input_text(), self.span()))
    }

    /// A fault in its [`feel`](Self::feel), placed exactly unless entities or CDATA come before it.
    pub fn refused(self, error: SyntaxError) -> Error {
        let source = self.0.document().input_text();
        let piece = self.child("text").and_then(|text| text.0.first_child());
        let whole = piece.map_or_else(|| self.span(), |piece| piece.range());
        let as_written = source.get(whole.start..whole.start + error.span.end) == self.feel().get(..error.span.end);
        let exact = whole.start + error.span.start..whole.start + error.span.end;
        let location = Location::of(source, if as_written && !exact.is_empty() { exact } else { whole });
        error.into_error(ErrorKind::FeelValidation).at(location)
    }
}
