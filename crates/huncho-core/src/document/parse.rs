//! Builds the tree from the parser's events, without recursion and within the budgets.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use granit_parser::{ErrorKind as Syntax, Event, Parser, ScalarStyle, ScanError, Span, Tag};

use super::{Document, Kind, NodeId, Stored, scalar, widen};
use crate::diagnostic::excerpt;
use crate::{Error, Location, Result};

/// The longest text that is read.
pub const MAX_BYTES: usize = 64 << 20;
/// How deep lists and mappings may nest, through aliases too.
pub const MAX_DEPTH: usize = 128;
/// How many values aliases may stand for in all, plus one for each byte of the text.
pub const ALIAS_ALLOWANCE: usize = 2_000_000;
/// A long scalar counts as one more value for each run of this many bytes.
const BYTES_PER_VALUE: usize = 32;
/// Up to this many keys, comparing each with each is faster than hashing.
const FEW_KEYS: usize = 12;

const COMMENT_HELP: &str = "start a comment with #, or quote a key that starts with // or /*";

/// The size that a node would have with its aliases written out.
#[derive(Clone, Copy)]
struct Extent {
    values: usize,
    depth: usize,
}

/// A list or a mapping whose end has not been seen.
struct Open {
    kind: Kind,
    start: u32,
    anchor: usize,
    first_child: usize,
    extent: Extent,
}

struct Builder<'s> {
    document: Document<'s>,
    open: Vec<Open>,
    /// The children so far of everything in `open`.
    pending: Vec<NodeId>,
    anchors: HashMap<usize, (NodeId, Extent)>,
    alias_allowance: usize,
    /// Where the latest node ended.
    end: u32,
}

pub(super) fn parse(source: &str) -> Result<Document<'_>> {
    if source.len() > MAX_BYTES {
        let message = format!("the text is longer than {} MiB", MAX_BYTES >> 20);
        return Err(Error::config("too-large", message).help("split it into several files"));
    }
    if let Some(at) = memchr::memchr(0, source.as_bytes()) {
        let error = Error::config("syntax", "the text holds a NUL character").help("save the file as UTF-8");
        return Err(error.at(Location::of(source, at..at + 1)));
    }
    let mut builder = Builder {
        document: Document { source, nodes: Vec::new(), children: Vec::new(), root: NodeId(u32::MAX) },
        open: Vec::new(),
        pending: Vec::new(),
        anchors: HashMap::default(),
        alias_allowance: ALIAS_ALLOWANCE + source.len(),
        end: 0,
    };
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| syntax_error(source, &error))?;
        builder.take(event, &span)?;
    }
    Ok(builder.document)
}

impl<'s> Builder<'s> {
    fn take(&mut self, event: Event<'s>, span: &Span) -> Result<()> {
        let bytes = span.byte_range().unwrap_or_default();
        let bytes = bytes.start as u32..bytes.end as u32;
        match event {
            Event::DocumentStart { .. } if !self.document.nodes.is_empty() => {
                Err(self.error(&bytes, "several-documents", "a second document starts here", "keep one in each file"))
            }
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let mut quoted = !matches!(style, ScalarStyle::Plain { .. });
                let mut kind = if quoted { Kind::Text } else { scalar::kind_of(&value) };
                if let Some(tag) = tag {
                    kind = self.tagged(&tag, scalar::kind_of(&value), span)?;
                    quoted = kind == Kind::Text;
                }
                let extent = Extent { values: 1 + value.len() / BYTES_PER_VALUE, depth: 0 };
                let quote = match style {
                    ScalarStyle::SingleQuoted { .. } => Some('\''),
                    ScalarStyle::DoubleQuoted { .. } => Some('"'),
                    _ => None,
                };
                self.add(Stored { kind, quoted, quote, bytes, text: value, children: 0..0 }, anchor_id, extent);
                Ok(())
            }
            Event::SequenceStart { anchor_id, tag, .. } => self.begin(Kind::List, anchor_id, tag.as_deref(), span),
            Event::MappingStart { anchor_id, tag, .. } => self.begin(Kind::Mapping, anchor_id, tag.as_deref(), span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.finish(&bytes),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, &bytes),
            _ => Ok(()),
        }
    }

    /// The kind that a tag gives to a node which would otherwise be `natural`.
    fn tagged(&self, tag: &Tag, natural: Kind, span: &Span) -> Result<Kind> {
        match (tag.core_suffix(), natural) {
            (Some("null"), Kind::Null)
            | (Some("bool"), Kind::Bool)
            | (Some("int"), Kind::Integer)
            | (Some("seq"), Kind::List)
            | (Some("map"), Kind::Mapping) => Ok(natural),
            (Some("float"), Kind::Integer | Kind::Float) => Ok(Kind::Float),
            (Some("str"), _) if !matches!(natural, Kind::List | Kind::Mapping) => Ok(Kind::Text),
            _ => {
                let bytes = span.tag_span().unwrap_or(*span).byte_range().unwrap_or_default();
                let message = format!("the YAML tag {:?} cannot be used here", excerpt(&tag.original()));
                let error = Error::config("tag", message).help("remove it, or quote a value that starts with \"!\"");
                Err(error.at(Location::of(self.document.source, bytes)))
            }
        }
    }

    fn begin(&mut self, kind: Kind, anchor: usize, tag: Option<&Tag>, span: &Span) -> Result<()> {
        if let Some(tag) = tag {
            self.tagged(tag, kind, span)?;
        }
        let start = span.start.byte_offset().unwrap_or_default() as u32;
        self.check_depth(1, &(start..start + 1))?;
        self.end = start;
        let extent = Extent { values: 1, depth: 1 };
        self.open.push(Open { kind, start, anchor, first_child: self.pending.len(), extent });
        Ok(())
    }

    fn finish(&mut self, closer: &Range<u32>) -> Result<()> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        if open.kind == Kind::Mapping && self.check_keys(open.first_child)? {
            self.merge(open.first_child)?;
        }
        let first = self.document.children.len() as u32;
        self.document.children.extend(self.pending.drain(open.first_child..));
        // A block has no closing bracket: it ends with its last value.
        let bytes = open.start..if closer.is_empty() { self.end } else { closer.end };
        let children = first..self.document.children.len() as u32;
        let stored = Stored { kind: open.kind, quoted: false, quote: None, bytes, text: Cow::Borrowed(""), children };
        self.add(stored, open.anchor, open.extent);
        Ok(())
    }

    fn alias(&mut self, anchor: usize, bytes: &Range<u32>) -> Result<()> {
        let Some(&(id, extent)) = self.anchors.get(&anchor) else {
            return Err(self.error(bytes, "alias", "this alias is inside the value that it names", "move it out"));
        };
        self.check_depth(extent.depth, bytes)?;
        self.alias_allowance = self.alias_allowance.checked_sub(extent.values).ok_or_else(|| {
            let message = format!("aliases stand for more than {ALIAS_ALLOWANCE} values");
            self.error(bytes, "too-large", &message, "use fewer aliases of values that hold aliases")
        })?;
        self.end = bytes.end;
        self.attach(id, extent);
        Ok(())
    }

    fn check_depth(&self, more: usize, bytes: &Range<u32>) -> Result<()> {
        if self.open.len() + more > MAX_DEPTH { Err(too_deep(self.document.source, widen(bytes))) } else { Ok(()) }
    }

    fn add(&mut self, stored: Stored<'s>, anchor: usize, extent: Extent) {
        let id = NodeId(self.document.nodes.len() as u32);
        self.end = stored.bytes.end;
        self.document.nodes.push(stored);
        if anchor != 0 {
            self.anchors.insert(anchor, (id, extent));
        }
        self.attach(id, extent);
    }

    fn attach(&mut self, id: NodeId, extent: Extent) {
        match self.open.last_mut() {
            Some(parent) => {
                parent.extent.values += extent.values;
                parent.extent.depth = parent.extent.depth.max(extent.depth + 1);
                self.pending.push(id);
            }
            None => self.document.root = id,
        }
    }

    fn pairs(&self, first_child: usize) -> &[[NodeId; 2]] {
        self.pending.get(first_child..).unwrap_or_default().as_chunks().0
    }

    /// Refuses keys that repeat or are no scalars, and says whether one is `<<`.
    fn check_keys(&self, first_child: usize) -> Result<bool> {
        let pairs = self.pairs(first_child);
        let keys = || pairs.iter().map(|&[key, _]| self.document.node(key));
        let mut seen = (pairs.len() > FEW_KEYS).then(HashSet::default);
        for (index, key) in keys().enumerate() {
            if matches!(key.kind(), Kind::List | Kind::Mapping) {
                let message = format!("a key must be text, not {}", key.describe());
                return Err(key.error("wrong-type", message).help("quote text that holds brackets or braces"));
            }
            // Between braces, YAML would take such a comment and the key after it for one key.
            if !key.is_quoted() && is_foreign_comment(key.text()) {
                return Err(key.error("syntax", "this is not a comment in YAML or JSON").help(COMMENT_HELP));
            }
            if seen.as_mut().is_some_and(|seen| seen.insert(key.text())) {
                continue;
            }
            if let Some(first) = keys().take(index).find(|earlier| earlier.text() == key.text()) {
                let help = format!("remove it here or on line {}", first.location().line);
                let message = format!("the key {:?} is repeated", excerpt(key.text()));
                return Err(key.error("duplicate-key", message).help(help));
            }
        }
        Ok(keys().any(is_merge_key))
    }

    /// Replaces `<<` by the entries that it brings. The mapping's own keys win, then those of earlier sources.
    fn merge(&mut self, first_child: usize) -> Result<()> {
        let document = &self.document;
        let pairs = self.pairs(first_child);
        let mut seen: HashSet<&str> = pairs.iter().map(|&[key, _]| document.node(key).text()).collect();
        let mut merged = Vec::new();
        for &[key, value] in pairs {
            if !is_merge_key(document.node(key)) {
                merged.extend([key, value]);
                continue;
            }
            let value = document.node(value);
            for source in value.items().chain((value.kind() != Kind::List).then_some(value)) {
                if source.kind() != Kind::Mapping {
                    let message = format!("\"<<\" merges mappings, not {}", source.describe());
                    return Err(document.error(key, "wrong-type", message).help("write <<: *name"));
                }
                let fresh = source.entries().filter(|(key, _)| seen.insert(key.text()));
                merged.extend(fresh.flat_map(|(key, value)| [key.id(), value.id()]));
            }
        }
        self.pending.truncate(first_child);
        self.pending.append(&mut merged);
        Ok(())
    }

    fn error(&self, bytes: &Range<u32>, code: &'static str, message: &str, help: &str) -> Error {
        Error::config(code, message).help(help).at(Location::of(self.document.source, widen(bytes)))
    }
}

fn is_merge_key(key: super::Node<'_>) -> bool {
    key.text() == "<<" && !key.is_quoted()
}

fn is_foreign_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("/*")
}

fn too_deep(source: &str, bytes: Range<usize>) -> Error {
    Error::config("too-deep", format!("lists and mappings nest more than {MAX_DEPTH} deep"))
        .help("flatten the data")
        .at(Location::of(source, bytes))
}

fn syntax_error(source: &str, error: &ScanError) -> Error {
    let start = error.marker().byte_offset().unwrap_or_default();
    let rest_of_line = source.get(start..).and_then(|rest| rest.lines().next()).unwrap_or_default();
    let bytes = start..start + rest_of_line.len();
    // A stray character often shows only a line or two later.
    let nearby = || source.get(..bytes.end).unwrap_or_default().lines().rev().take(3);
    let help = match error.kind() {
        Syntax::RecursionLimitExceeded => return too_deep(source, bytes),
        _ if rest_of_line.starts_with("```") => "remove the Markdown fence",
        _ if nearby().any(|line| line.contains('\u{a0}')) => "replace the no-break space here or just above by a space",
        _ if nearby().any(|line| is_foreign_comment(line.trim_start())) => COMMENT_HELP,
        Syntax::TabNotAllowed | Syntax::TabInBlockIndentation | Syntax::TabInIndentation => "indent with spaces",
        Syntax::UnknownAnchor => "define the anchor above with &name, or quote a value that starts with \"*\"",
        Syntax::UnclosedQuotedScalar => "close the quote",
        Syntax::UnknownQuotedScalarEscape => "double the backslash, or use single quotes",
        Syntax::InvalidTrailingSingleQuotedScalar | Syntax::InvalidTrailingDoubleQuotedScalar => {
            "quote the whole value, as in '\"a\", \"b\"'"
        }
        _ => {
            "check the indentation and brackets, and quote a value that holds \": \" or starts with one of > | ! - [ {"
        }
    };
    Error::config("syntax", format!("invalid YAML: {}", error.info())).help(help).at(Location::of(source, bytes))
}
