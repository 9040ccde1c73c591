//! Reads files of labels.

use super::Labels;
use super::time::{ParseTime, parse_rfc_3339};
use crate::Result;
use crate::journal::{Layouts, Lines, Position, Sink, Skipped};
use crate::json::{Members, Token};

impl Labels {
    /// Reads a file of labels whose times are in RFC 3339.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        let mut reader = LabelReader::new(None, parse_rfc_3339);
        reader.push(file.as_ref())?;
        Ok(reader.finish()?.0)
    }
}

/// Reads a file of labels in pieces, with a journal's tolerance of torn lines.
#[derive(Debug)]
pub struct LabelReader {
    lines: Lines,
    sink: LabelSink,
}

#[derive(Debug)]
struct LabelSink {
    labels: Labels,
    parse_time: ParseTime,
    layouts: Layouts<LabelForm>,
}

/// For `id`, `t` and `truth`: the node of its value, or else its constant source, such as `true`.
type LabelForm = [Result<u32, Box<str>>; 3];

impl LabelReader {
    /// A reader of the file called `file`.
    pub fn new(file: Option<String>, parse_time: ParseTime) -> Self {
        let mut lines = Lines::default();
        lines.start(file);
        Self { lines, sink: LabelSink { labels: Labels::default(), parse_time, layouts: Layouts::default() } }
    }

    /// Reads the next bytes.
    #[inline]
    pub fn push(&mut self, bytes: &[u8]) -> Result<()> {
        self.lines.push(bytes, &mut self.sink)
    }

    /// The labels, and the torn fragments that were passed over.
    pub fn finish(mut self) -> Result<(Labels, Vec<Skipped>)> {
        self.lines.finish(&mut self.sink)?;
        Ok((self.sink.labels, self.lines.skipped))
    }
}

#[inline]
fn add_label(labels: &mut Labels, parse_time: ParseTime, [id, t, truth]: [Token<'_>; 3]) -> Result<()> {
    labels.add(id.text().as_deref(), t.text().as_deref(), truth.source, parse_time)
}

impl Sink for LabelSink {
    #[inline]
    fn take_quickly(&mut self, bytes: &[u8], _: Position) -> Option<usize> {
        let Layouts { graph, forms, .. } = &mut self.layouts;
        let (length, signature) = graph.walk(bytes)?;
        let tokens = forms.get(&signature)?.each_ref().map(|place| match place {
            Ok(node) => graph.found(*node).token(bytes),
            Err(constant) => Token::from(&**constant),
        });
        add_label(&mut self.labels, self.parse_time, tokens).ok().map(|()| length)
    }

    fn take(&mut self, object: &str, line: Option<&str>, _: Position) -> Result<()> {
        let label = Members::of(object).unwrap_or_default();
        let values = ["id", "t", "truth"].map(|key| label.get(key).unwrap_or_default());
        if let Some(line) = line {
            self.layouts.learn(line, object, |node_of| {
                values.map(|value| Some(node_of(value)).filter(|&node| node != 0).ok_or_else(|| value.into()))
            });
        }
        add_label(&mut self.labels, self.parse_time, values.map(Token::from))
    }
}
