use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::{Diagnostic, Error, Location};

/// The characters between marks.
const STRIDE: usize = 1024;

/// A byte of the text, and its line and column.
#[derive(Debug, Clone, Copy)]
struct Mark(usize, u32, u32);

impl Mark {
    const START: Self = Self(0, 1, 1);

    /// Locates bytes at or after the mark, reading only from there.
    fn locate(self, text: &str, bytes: &Range<usize>) -> Location {
        let Self(byte, first_line, first_column) = self;
        let near = Location::of(text.get(byte..).unwrap_or_default(), bytes.start - byte..bytes.end - byte);
        let shift = |line, column| (first_line + line - 1, if line == 1 { first_column + column - 1 } else { column });
        let ((line, column), (end_line, end_column)) =
            (shift(near.line, near.column), shift(near.end_line, near.end_column));
        Location { line, column, end_line, end_column, ..near }
    }
}

/// The text that a policy was loaded from, kept so that `check` can point into it.
#[derive(Debug, Clone, Default)]
pub(super) struct Source {
    text: Arc<str>,
    file: Option<String>,
    /// With these, many findings in a long text do not each read all of it.
    marks: OnceLock<Vec<Mark>>,
}

impl Source {
    pub fn new(text: &str, file: Option<&str>) -> Self {
        Self { text: text.into(), file: file.map(Into::into), marks: OnceLock::new() }
    }

    pub fn place(&self, finding: Diagnostic, span: &Range<usize>) -> Diagnostic {
        let marks = self.marks.get_or_init(|| self.lay_marks());
        let passed = marks.partition_point(|&Mark(byte, ..)| byte <= span.start);
        let mark = marks.get(..passed).and_then(<[Mark]>::last).copied().unwrap_or(Mark::START);
        Diagnostic { file: self.file.clone(), ..finding.at(mark.locate(&self.text, span)) }
    }

    fn lay_marks(&self) -> Vec<Mark> {
        let bytes = self.text.char_indices().step_by(STRIDE).map(|(byte, _)| byte);
        let marks = bytes.scan(Mark::START, |mark, byte| {
            let at = mark.locate(&self.text, &(byte..byte));
            *mark = Mark(byte, at.line, at.column);
            Some(*mark)
        });
        marks.collect()
    }

    /// Names the file in an error, unless the error is in another file.
    pub fn claim(&self, error: Error) -> Error {
        match &self.file {
            Some(file) if error.diagnostic().file.is_none() => error.in_file(file),
            _ => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_change_no_location() {
        let mut random = fastrand::Rng::with_seed(1);
        let lines = (0..20).map(|_| "aé😀".repeat(random.usize(..600)));
        let text = format!("\u{feff}{}", lines.collect::<Vec<_>>().join("\r\n"));
        let source = Source::new(&text, None);
        for (start, character) in text.char_indices().step_by(31) {
            let span = start..start + character.len_utf8();
            let placed = source.place(Diagnostic::error("test", ""), &span);
            assert_eq!(placed.location, Some(Location::of(&text, span)));
        }
    }
}
