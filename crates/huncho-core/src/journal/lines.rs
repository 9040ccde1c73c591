//! Cuts a file of JSON lines, which arrives in pieces, into objects.

use serde::Serialize;

use super::torn::{self, Malformed, Parts};
use crate::diagnostic::excerpt;
use crate::{Error, ErrorKind, Location, Result};

/// The longest line, in bytes.
pub const MAX_LINE_BYTES: usize = 128 << 20;

/// A sink catches up while the lines are still in the processor's cache.
const MOST_LINES_BEHIND: u32 = 128;

/// A torn fragment that reading passed over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Skipped {
    /// The file, when it has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its line, from 1.
    pub line: u32,
    /// How it starts.
    pub text: String,
}

/// A line of a file.
#[derive(Debug, Clone, Default)]
pub struct LinePlace {
    /// The file, when it has a name.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: u32,
}

impl std::fmt::Display for LinePlace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}, "))?;
        write!(f, "line {}", self.line)
    }
}

impl LinePlace {
    /// Points `error` at the whole line.
    pub(crate) fn locate(&self, error: Error) -> Error {
        self.locate_at(error, b"", 0)
    }

    fn locate_at(&self, error: Error, line: &[u8], at: usize) -> Error {
        let (before, rest) = line.split_at_checked(at).unwrap_or((line, b""));
        let column = String::from_utf8_lossy(before).encode_utf16().count() as u32 + 1;
        let error =
            error.at(Location { line: self.line, column, end_line: self.line, end_column: column, text: shown(rest) });
        self.file.iter().fold(error, Error::in_file)
    }

    /// Refuses a line of over [`MAX_LINE_BYTES`].
    pub fn check_length(&self, bytes: usize) -> Result<()> {
        if bytes <= MAX_LINE_BYTES {
            return Ok(());
        }
        let message = format!("a line is longer than {} MiB", MAX_LINE_BYTES >> 20);
        Err(self.locate(
            Error::new(ErrorKind::Syntax, "line-too-long", message).help("keep each record under that, one to a line"),
        ))
    }

    /// Finds the objects in one line, which has no newline, and adds its fragments to `skipped`.
    /// An `unfinished` line is the last of its file and has no end: if it cannot be read, it is skipped whole.
    pub fn objects<'a>(
        &self,
        line: &'a [u8],
        unfinished: bool,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Vec<(usize, &'a str)>> {
        let refuse = |Malformed { at, cause }| {
            let help = match line {
                [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "the file is UTF-16; save it as UTF-8",
                [0x1F, 0x8B, ..] => "the file is compressed; unpack it first",
                _ => "each line must be one JSON object; repair or remove this one",
            };
            self.locate_at(Error::new(ErrorKind::Syntax, "bad-line", format!("bad line: {cause}")).help(help), line, at)
        };
        let mut skip =
            |text: &[u8]| skipped.push(Skipped { file: self.file.clone(), line: self.line, text: shown(text) });
        let Parts { objects, fragments } = match torn::split(line, unfinished) {
            // A file that is one unreadable line is not a journal with a torn end, but some other file.
            Err(_) if unfinished && self.line > 1 => {
                Parts { objects: Vec::new(), fragments: Vec::from_iter(Some(0..line.len())) }
            }
            parts => parts.map_err(refuse)?,
        };
        fragments.into_iter().filter_map(|range| line.get(range)).for_each(&mut skip);
        let text = |range: std::ops::Range<usize>| {
            let start = range.start;
            let not_utf8 = |valid: usize| refuse(Malformed { at: start + valid, cause: "it is not UTF-8".into() });
            Ok((
                start,
                str::from_utf8(line.get(range).unwrap_or_default()).map_err(|error| not_utf8(error.valid_up_to()))?,
            ))
        };
        objects.into_iter().map(text).collect()
    }
}

fn shown(bytes: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(bytes.get(..1024).unwrap_or(bytes)))
}

/// Where an object starts in its file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub offset: u64,
    pub line: u32,
}

/// What [`Lines`] hands objects to.
pub(crate) trait Sink {
    /// Takes the line at the start of `bytes` if there is a quick way to, and gives its length with the newline.
    fn take_quickly(&mut self, bytes: &[u8], position: Position) -> Option<usize>;

    /// Does what it has put off for the lines taken quickly, which all lie in `bytes`.
    fn catch_up(&mut self, _bytes: &[u8]) {}

    /// Takes a valid JSON object. `line` is its whole line with the newline, if the object is alone on it.
    fn take(&mut self, object: &str, line: Option<&str>, position: Position) -> Result<()>;
}

#[derive(Debug, Default)]
pub(crate) struct Lines {
    place: LinePlace,
    /// Where the current line starts in the file.
    offset: u64,
    /// The start of a line whose end has not come yet.
    pending: Vec<u8>,
    pub skipped: Vec<Skipped>,
}

impl Lines {
    pub fn start(&mut self, file: Option<String>) {
        (self.place, self.offset) = (LinePlace { file, line: 1 }, 0);
    }

    #[inline]
    pub fn push(&mut self, mut bytes: &[u8], sink: &mut impl Sink) -> Result<()> {
        if !self.pending.is_empty() {
            let Some(newline) = memchr::memchr(b'\n', bytes) else { return self.keep(bytes) };
            let (head, rest) = bytes.split_at(newline + 1);
            self.keep(head)?;
            let mut line = std::mem::take(&mut self.pending);
            line.extend([0; super::scanner::STRIDE]);
            self.take_lines(&line, sink)?;
            bytes = rest;
        }
        let rest = self.take_lines(bytes, sink)?;
        self.keep(rest)
    }

    pub fn finish(&mut self, sink: &mut impl Sink) -> Result<()> {
        let line = std::mem::take(&mut self.pending);
        self.take_slowly(&line, sink)
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        self.place.check_length(self.pending.len() + bytes.len())?;
        self.pending.extend_from_slice(bytes);
        Ok(())
    }

    /// Takes every whole line, and gives what is left.
    #[inline]
    fn take_lines<'a>(&mut self, mut bytes: &'a [u8], sink: &mut impl Sink) -> Result<&'a [u8]> {
        let all = bytes;
        loop {
            let taken = sink.take_quickly(bytes, Position { offset: self.offset, line: self.place.line });
            if taken.is_none() || self.place.line.is_multiple_of(MOST_LINES_BEHIND) {
                sink.catch_up(all);
            }
            let length = match taken {
                Some(length) => length,
                None => {
                    let Some(newline) = memchr::memchr(b'\n', bytes) else { return Ok(bytes) };
                    self.take_slowly(bytes.split_at(newline + 1).0, sink)?;
                    newline + 1
                }
            };
            bytes = bytes.get(length..).unwrap_or_default();
            self.offset += length as u64;
            self.place.line = self.place.line.saturating_add(1);
        }
    }

    #[inline(never)]
    fn take_slowly(&mut self, line: &[u8], sink: &mut impl Sink) -> Result<()> {
        let content = line.strip_suffix(b"\n");
        for (start, object) in self.place.objects(content.unwrap_or(line), content.is_none(), &mut self.skipped)? {
            let is_alone = content.is_some_and(|content| content.trim_ascii().len() == object.len());
            let whole = is_alone.then(|| str::from_utf8(line).ok()).flatten();
            let position = Position { offset: self.offset + start as u64, line: self.place.line };
            sink.take(object, whole, position).map_err(|error| self.place.locate_at(error, line, start))?;
        }
        Ok(())
    }
}
