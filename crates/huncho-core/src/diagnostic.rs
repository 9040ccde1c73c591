//! The one shape in which every fault and finding is reported.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

/// The most characters of a user's text that a message repeats.
const EXCERPT_CHARS: usize = 120;

/// How much a [`Diagnostic`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It cannot work as written.
    Error,
    /// It works, but probably not as its author meant.
    Warning,
}

/// A place in a text. Lines and columns count from 1, and columns in UTF-16 units as editors do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Location {
    /// The line on which the place starts.
    pub line: u32,
    /// The column at which it starts.
    pub column: u32,
    /// The line on which it ends.
    pub end_line: u32,
    /// The column just past its end.
    pub end_column: u32,
    /// The offending text, cut short if it is long.
    pub text: String,
}

impl Location {
    /// Locates a range of bytes in `source`. This reads `source` up to the range, so call it only to report.
    pub fn of(source: &str, bytes: Range<usize>) -> Self {
        let (line, column) = line_and_column(source, bytes.start);
        let (end_line, end_column) = line_and_column(source, bytes.end.max(bytes.start));
        Self { line, column, end_line, end_column, text: excerpt(source.get(bytes).unwrap_or_default()) }
    }
}

fn line_and_column(source: &str, offset: usize) -> (u32, u32) {
    let before = source.as_bytes().get(..offset).unwrap_or(source.as_bytes());
    let line = memchr::memchr_iter(b'\n', before).count();
    let last_line = String::from_utf8_lossy(before.rsplit(|&byte| byte == b'\n').next().unwrap_or_default());
    (line as u32 + 1, last_line.trim_start_matches('\u{feff}').encode_utf16().count() as u32 + 1)
}

/// `text`, cut to a length that suits a message.
pub fn excerpt(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(EXCERPT_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}

/// A fault or a finding: what is wrong, where, and how to fix it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Diagnostic {
    /// A stable name for the kind of fault, such as `unknown-key`.
    pub code: &'static str,
    /// Whether it is an error or a warning.
    pub severity: Severity,
    /// The cause, in one line.
    pub message: String,
    /// How to fix it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The file that holds the fault, when that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The place, when the fault is in a text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
}

impl Diagnostic {
    /// Something that cannot work as written.
    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, severity: Severity::Error, message: message.into(), help: None, file: None, location: None }
    }

    /// Something that works, but probably not as meant.
    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, message) }
    }

    /// Adds the fix.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Adds the place.
    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match (&self.file, &self.location) {
            (Some(file), Some(at)) => write!(f, " ({file}, line {}, column {})", at.line, at.column)?,
            (None, Some(at)) => write!(f, " (line {}, column {})", at.line, at.column)?,
            (Some(file), None) => write!(f, " ({file})")?,
            (None, None) => {}
        }
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// Help for a name that is not among `known`: the nearest one if it looks like a slip, else the list.
///
/// ```
/// use huncho_core::diagnostic::suggest;
///
/// assert_eq!(suggest("pgae", ["page", "wait"]), r#"did you mean "page"?"#);
/// assert_eq!(suggest("escalate", ["page", "wait"]), r#"use one of "page", "wait""#);
/// ```
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    suggest_among(name, &known.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn suggest_among(name: &str, known: &[&str]) -> String {
    const LISTED: usize = 20;
    let comparable = |text: &str| excerpt(text).to_ascii_lowercase();
    let name = comparable(name);
    let nearest = known
        .iter()
        .map(|candidate| (strsim::osa_distance(&name, &comparable(candidate)), candidate))
        .min_by_key(|&(distance, _)| distance);
    match nearest {
        None => "none is declared".into(),
        Some((distance, candidate)) if distance <= (name.len() / 3).max(1) => format!("did you mean {candidate:?}?"),
        Some(_) => {
            let listed: Vec<_> = known.iter().take(LISTED).map(|name| format!("{:?}", excerpt(name))).collect();
            format!("use one of {}{}", listed.join(", "), if known.len() > LISTED { ", …" } else { "" })
        }
    }
}
