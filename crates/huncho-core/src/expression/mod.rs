//! The one expression parser: the S-FEEL of table inputs and cells, and the selector text of policy files.
//!
//! It gives a tree with spans and computes nothing. Numbers stay text, and any call or list parses: each user of
//! the tree chooses its arithmetic and refuses what it does not offer.
//!
//! ```
//! use huncho_core::expression::{Form, Grammar};
//!
//! let tree = Grammar::Simple.expression(r#"topic.is("billing", 0.7)"#)?;
//! let Form::Call(callee, arguments) = tree.form else { panic!() };
//! assert_eq!(callee, ["topic", "is"]);
//! assert_eq!(arguments[1].form, Form::Number("0.7".into()));
//! # Ok::<(), huncho_core::expression::SyntaxError>(())
//! ```

mod lexer;
mod names;
mod parser;
#[cfg(test)]
mod tests;
mod tree;

use std::fmt;

pub use names::Names;
use parser::Parser;
pub use tree::{Comparison, Expression, Form, Interval, Operator, Span, TestForm, UnaryTest};

use crate::{Error, ErrorKind};

/// How deep brackets, calls and signs may nest. Chains such as `a + b + c` are flat, and may be of any length.
pub const MAX_NESTING: usize = 64;

/// Which language a text is in.
#[derive(Debug, Clone, Copy)]
pub enum Grammar<'a> {
    /// That of YAML tables and policy files.
    Simple,
    /// That of DMN XML, which adds `**`, comments, exponents, `]1..5[`, comma lists and names with spaces.
    Dmn(&'a Names<'a>),
}

impl Grammar<'_> {
    /// Parses an expression.
    pub fn expression(self, text: &str) -> Result<Expression, SyntaxError> {
        Parser::new(text, self)?.whole(Parser::expression)
    }

    /// Parses a table cell: a test whose left side is the column's value.
    pub fn unary_test(self, text: &str) -> Result<UnaryTest, SyntaxError> {
        Parser::new(text, self)?.whole(Parser::cell)
    }

    /// Whether this is [`Grammar::Dmn`].
    pub fn is_dmn(self) -> bool {
        matches!(self, Self::Dmn(_))
    }
}

/// Text that is malformed, or that the user of the tree does not allow.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    /// The cause.
    pub message: String,
    /// The fix.
    pub help: String,
    /// The offending bytes of the text.
    pub span: Span,
}

impl SyntaxError {
    /// A fault at `span`.
    #[cold]
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), span }
    }

    /// As an error of `kind`. The caller adds the place, as only it knows where the text came from.
    pub fn into_error(self, kind: ErrorKind) -> Error {
        Error::new(kind, "bad-expression", self.message).help(self.help)
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.help)
    }
}

impl std::error::Error for SyntaxError {}
