//! What really happened, joined to decisions by their ids.
//!
//! ```
//! use huncho_core::journal::Frame;
//! use huncho_core::labels::Labels;
//!
//! let frame = Frame::parse(r#"{"id":"d-1","huncho":"route","key":"T-1","outcome":"wait"}"#)?;
//! let truths = Labels::parse(r#"{"id":"d-1","t":"2027-01-02T09:00:00Z","truth":"page"}"#)?.join(&frame);
//! assert_eq!(truths.is_due(0, "page")?, Some(true));
//! # Ok::<(), huncho_core::Error>(())
//! ```

use std::ops::Range;

use foldhash::HashMap;
use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::answers::Kind;
use crate::diagnostic::excerpt;
use crate::journal::{Frame, IdHash, Layouts, Lines, Position, Sink, Skipped};
use crate::json::{Members, Token};
use crate::words::Words;
use crate::{Error, Result};

/// What really happened, as a label says it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Truth {
    /// Whether a yes-or-no question, or the outcome being swept, was right.
    Boolean(bool),
    /// The right label or outcome.
    Text(String),
    /// The right level of a score.
    Number(f64),
}

/// What really happened in one decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Label {
    /// The decision's id.
    pub id: String,
    /// When it was labelled. Of the labels for one decision, the latest counts.
    pub t: String,
    /// What was right.
    pub truth: Truth,
    /// A remark for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(Debug, Clone, Copy)]
enum Stored {
    Boolean(bool),
    Text(u32),
    Number(f64),
    Unusable,
}

#[derive(Debug, Clone)]
struct Latest {
    id: Range<u32>,
    time: f64,
    truth: Stored,
}

/// The latest label of each decision.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    by_id: HashMap<IdHash, u32>,
    latest: Vec<Latest>,
    ids: Vec<u8>,
    texts: Words,
}

/// Milliseconds since 1970, or NaN if the text is not a time.
pub type ParseTime = fn(&str) -> f64;

fn parse_rfc_3339(text: &str) -> f64 {
    text.parse::<jiff::Timestamp>().map_or(f64::NAN, |time| time.as_millisecond() as f64)
}

fn tokens(json_array: &str) -> Result<impl Iterator<Item = Token<'_>>> {
    let items: Vec<&RawValue> =
        serde_json::from_str(json_array).map_err(|error| Error::config("bad-argument", error.to_string()))?;
    Ok(items.into_iter().map(|item| item.get().into()))
}

impl Labels {
    /// Reads a file of labels whose times are in RFC 3339.
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self> {
        let mut reader = LabelReader::new(None, parse_rfc_3339);
        reader.push(file.as_ref())?;
        Ok(reader.finish()?.0)
    }

    /// Adds labels that come as columns: `ids` and `truths` are JSON arrays, and `times` are as from [`ParseTime`].
    pub fn add_columns(&mut self, ids: &str, times: &[f64], truths: &str) -> Result<()> {
        tokens(ids)?.zip(times).zip(tokens(truths)?).try_for_each(|((id, &time), truth)| self.add(id, time, truth))
    }

    #[inline]
    fn add(&mut self, id: Token<'_>, time: f64, truth: Token<'_>) -> Result<()> {
        if time.is_nan() {
            let message =
                format!("the label of decision {}: t is not a time", excerpt(&String::from_utf8_lossy(id.source)));
            return Err(Error::answer("bad-label", message).help("write it as ISO 8601, such as 2027-01-02T09:00:00Z"));
        }
        let Some(id) = id.text() else { return Ok(()) };
        let truth = match (truth.source, truth.text(), truth.number()) {
            (b"true" | b"false", ..) => Stored::Boolean(truth.source.len() == 4),
            (_, Some(text), _) => Stored::Text(self.texts.intern(&text)),
            (.., number) if number.is_finite() => Stored::Number(number),
            _ => Stored::Unusable,
        };
        let index = *self.by_id.entry(IdHash::of(&id)).or_insert(self.latest.len() as u32);
        match self.latest.get_mut(index as usize) {
            Some(known) if time >= known.time => (known.time, known.truth) = (time, truth),
            Some(_) => {}
            None => {
                let start = self.ids.len() as u32;
                self.ids.extend_from_slice(&id);
                self.latest.push(Latest { id: start..self.ids.len() as u32, time, truth });
            }
        }
        Ok(())
    }

    /// Finds the label of each record in `frame`.
    #[inline]
    pub fn join(self, frame: &Frame) -> Truths {
        self.join_hashes(&mut frame.blocks.iter().flat_map(|block| &block.origins).map(|origin| origin.id))
    }

    /// Finds the label of each id in a JSON array. What is not a string has none.
    pub fn join_ids(self, ids: &str) -> Result<Truths> {
        Ok(self.join_hashes(&mut tokens(ids)?.map(|id| id.text().map_or(IdHash::MISSING, |id| IdHash::of(&id)))))
    }

    #[inline]
    fn join_hashes(self, ids: &mut dyn Iterator<Item = IdHash>) -> Truths {
        let column = ids.map(|id| self.by_id.get(&id).copied().unwrap_or(UNSCORED)).collect();
        Truths { labels: Self { by_id: HashMap::default(), ..self }, column }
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

/// A time as `toISOString` writes it, which nearly every label has.
#[inline]
fn iso_milliseconds(text: &[u8]) -> Option<f64> {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, b'T', h0, h1, b':', n0, n1, b':', s0, s1, b'.', f0, f1, f2, b'Z'] =
        text
    else {
        return None;
    };
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| ((tens - b'0') * 10 + (ones - b'0')) as i8)
    };
    let date =
        Date::new(i16::from(pair(y0, y1)?) * 100 + i16::from(pair(y2, y3)?), pair(m0, m1)?, pair(d0, d1)?).ok()?;
    let time = Time::new(pair(h0, h1)?, pair(n0, n1)?, pair(s0, s1)?, 0).ok()?;
    let seconds = date.duration_since(const { Date::constant(1970, 1, 1) }).as_secs()
        + time.duration_since(Time::midnight()).as_secs();
    Some((seconds * 1000 + i64::from(pair(f0, f1)?) * 10 + i64::from(pair(b'0', f2)?)) as f64)
}

#[inline]
fn add_label(labels: &mut Labels, parse_time: ParseTime, [id, t, truth]: [Token<'_>; 3]) -> Result<()> {
    let time = |t: &[u8]| iso_milliseconds(t).unwrap_or_else(|| parse_time(&String::from_utf8_lossy(t)));
    labels.add(id, t.text().map_or(f64::NAN, |t| time(&t)), truth)
}

impl Sink for LabelSink {
    #[inline]
    fn take_quickly(&mut self, bytes: &[u8], _: Position) -> Option<usize> {
        let Layouts { graph, forms, .. } = &mut self.layouts;
        let (length, signature) = graph.walk(bytes)?;
        let tokens = forms.get(&signature)?.each_ref().map(|place| match place {
            Ok(node) => graph.token(*node, bytes),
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

const UNSCORED: u32 = u32::MAX;
const STATED_TRUE: u32 = u32::MAX - 1;
const STATED_FALSE: u32 = u32::MAX - 2;

/// What really happened in each record of a frame or a list.
#[derive(Debug, Clone)]
pub struct Truths {
    labels: Labels,
    /// For each record, its label's place or one of the three constants.
    column: Vec<u32>,
}

impl Truths {
    /// From the caller's own verdict on each record, which answers whatever is asked of it.
    pub fn stated(verdicts: impl IntoIterator<Item = Option<bool>>) -> Self {
        let code = |verdict: Option<bool>| verdict.map_or(UNSCORED, |yes| if yes { STATED_TRUE } else { STATED_FALSE });
        Self { labels: Labels::default(), column: verdicts.into_iter().map(code).collect() }
    }

    /// Whether `outcome` was due for the record at `index`, if that is known.
    #[inline]
    pub fn is_due(&self, index: usize, outcome: &str) -> Result<Option<bool>> {
        self.read(index, "true, false or an outcome", |truth| match truth {
            Stored::Boolean(due) => Some(due),
            Stored::Text(word) => Some(self.labels.texts.get(word) == outcome.as_bytes()),
            _ => None,
        })
    }

    /// Whether the right answer to a question of `kind` was yes, or `label`, if that is known.
    #[inline]
    pub(crate) fn is_right(&self, index: usize, kind: Kind, label: &str) -> Result<Option<bool>> {
        let wanted = match kind {
            Kind::Noul => "true or false for a noul",
            Kind::Choice => "a label for a choice",
            Kind::Score => "a whole number for a score",
        };
        self.read(index, wanted, |truth| match (kind, truth) {
            (Kind::Noul, Stored::Boolean(yes)) => Some(yes),
            (Kind::Choice, Stored::Text(word)) => Some(self.labels.texts.get(word) == label.as_bytes()),
            (Kind::Score, Stored::Number(level)) if level.fract() == 0.0 => Some(level == Token::from(label).number()),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn is_known(&self, index: usize) -> bool {
        self.column.get(index).is_some_and(|&code| code != UNSCORED)
    }

    #[inline]
    fn read(&self, index: usize, wanted: &str, judge: impl FnOnce(Stored) -> Option<bool>) -> Result<Option<bool>> {
        let code = self.column.get(index).copied().unwrap_or(UNSCORED);
        let Some(label) = self.labels.latest.get(code as usize) else {
            return Ok((code != UNSCORED).then_some(code == STATED_TRUE));
        };
        judge(label.truth).map(Some).ok_or_else(|| self.wrong_type(label, wanted))
    }

    #[cold]
    fn wrong_type(&self, label: &Latest, wanted: &str) -> Error {
        let id = String::from_utf8_lossy(
            self.labels.ids.get(label.id.start as usize..label.id.end as usize).unwrap_or_default(),
        );
        let found = match label.truth {
            Stored::Boolean(truth) => truth.to_string(),
            Stored::Text(word) => format!("{:?}", excerpt(&self.labels.texts.text(word))),
            Stored::Number(number) => number.to_string(),
            Stored::Unusable => "missing or not a plain value".into(),
        };
        Error::answer("bad-label", format!("the label of decision {id:?}: truth is {found}"))
            .help(format!("it must be {wanted}"))
    }
}
