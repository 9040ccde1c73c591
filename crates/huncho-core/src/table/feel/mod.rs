//! What expressions and cells mean: values, operations on them, and the compiled forms that apply these.

mod compile;
mod estimate;
mod fault;
mod number;
mod temporal;
mod term;
mod test;
mod value;

pub(super) use compile::Compiler;
pub(super) use estimate::Estimate;
pub(super) use fault::Fault;
pub use number::Number;
pub use temporal::{Temporal, Unit};
pub(super) use term::{Logic, Scope, Term};
pub(super) use test::Test;
pub(super) use value::Kind;
pub use value::Value;
