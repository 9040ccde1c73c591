use std::ops::Range;
use std::sync::Arc;

use crate::{Diagnostic, Error, Location};

/// The text that a policy was loaded from, kept so that `check` can point into it.
#[derive(Debug, Clone, Default)]
pub(super) struct Source {
    text: Arc<str>,
    file: Option<String>,
}

impl Source {
    pub fn new(text: &str, file: Option<&str>) -> Self {
        Self { text: text.into(), file: file.map(Into::into) }
    }

    pub fn place(&self, finding: Diagnostic, span: &Range<usize>) -> Diagnostic {
        Diagnostic { file: self.file.clone(), ..finding.at(Location::of(&self.text, span.clone())) }
    }

    /// Names the file in an error, unless the error is in another file.
    pub fn claim(&self, error: Error) -> Error {
        match &self.file {
            Some(file) if error.diagnostic().file.is_none() => error.in_file(file),
            _ => error,
        }
    }
}
