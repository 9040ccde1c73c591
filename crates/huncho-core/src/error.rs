use std::fmt;

use crate::{Diagnostic, Location};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an [`Error`] is. Each kind is an error class in JavaScript.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    /// A policy, file or option that cannot work.
    Config,
    /// No clause is active and there is no fallback.
    Policy,
    /// An answer or a label that cannot be used.
    Answer,
    /// A model's reply that holds no answer.
    Provider,
    /// A decision table whose structure is wrong.
    DecisionTable,
    /// A table expression or cell that is malformed or not allowed.
    FeelValidation,
    /// A table that cannot be evaluated on the given facts.
    TableEval,
    /// A line of a journal that is not a record.
    Syntax,
    /// An argument of the wrong type.
    Type,
}

impl ErrorKind {
    /// The name of the JavaScript class, which is also what fixtures call the kind.
    pub fn class_name(self) -> &'static str {
        match self {
            Self::Config => "ConfigError",
            Self::Policy => "PolicyError",
            Self::Answer => "AnswerError",
            Self::Provider => "ProviderError",
            Self::DecisionTable => "DecisionTableError",
            Self::FeelValidation => "FeelValidationError",
            Self::TableEval => "TableEvalError",
            Self::Syntax => "SyntaxError",
            Self::Type => "TypeError",
        }
    }
}

/// A [`Diagnostic`] that stopped the work, and its [`ErrorKind`]. One word wide, so results stay cheap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, Diagnostic)>);

impl Error {
    /// An error with a stable `code` and a one-line `message`.
    #[cold]
    pub fn new(kind: ErrorKind, code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new((kind, Diagnostic::error(code, message))))
    }

    /// An error of the kind [`ErrorKind::Config`].
    pub fn config(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Config, code, message)
    }

    /// An error of the kind [`ErrorKind::Answer`].
    pub fn answer(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Answer, code, message)
    }

    /// Adds the fix.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.1.help = Some(help.into());
        self
    }

    /// Adds the place.
    pub fn at(mut self, location: Location) -> Self {
        self.0.1.location = Some(location);
        self
    }

    /// Names the file that holds the fault.
    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.0.1.file = Some(file.into());
        self
    }

    /// Starts the message with what the fault belongs to, such as `policy "support"`.
    pub fn within(mut self, owner: impl fmt::Display) -> Self {
        self.0.1.message = format!("{owner}: {}", self.0.1.message);
        self
    }

    /// The same fault as another kind, for a shared reader whose callers report different kinds.
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.0 = kind;
        self
    }

    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, the place and the fix.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic().fmt(f)
    }
}

impl std::error::Error for Error {}
