//! Proofs about all inputs at once: `check` and `diff`.
//!
//! Each column's values fall into finitely many classes, so the inputs form a finite space. It is split into regions
//! on which the verdict cannot vary, and the engine itself is run on one example from each.

mod check;
mod diff;
mod region;
mod search;
mod space;

pub use check::{CheckOptions, TableFinding, TableReport};
pub use diff::{DiffOptions, TableDiff, TableDifference, TableDifferences, TableResult};

/// How many steps an analysis takes before it gives up: one to three seconds' work.
pub const DEFAULT_BUDGET: u64 = 40_000_000;
/// The most findings of one kind, or differences, that are listed.
pub const MAX_FINDINGS: usize = 200;

const OUT_OF_BUDGET: &str = "the search is too large; raise the budget, or split the table";
const TOO_MANY: &str = "there is more to report than is listed";
const MIXED_DATES: &str = "a column compares both with dates and with strings or instants";

/// Something about each input, by name.
type ByInput = serde_json::Map<String, serde_json::Value>;
