//! The policy layer for AI agents: the model answers, and a policy that a person wrote decides.

pub mod compose;
pub mod diagnostic;
pub mod document;
mod error;
pub mod expression;
pub mod question;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, ErrorKind, Result};
