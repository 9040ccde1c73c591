//! Decision tables: from facts to one verdict, with exact decimals and no I/O.
//!
//! [`Table`] reads the YAML format, in which every fault is an error. [`dmn::Model`] reads DMN XML, which has the
//! standard's null logic. Both run on one engine.
//!
//! ```
//! use huncho_core::table::{CheckOptions, Table};
//! use serde_json::json;
//!
//! let table = Table::load(
//!     r#"
//! id: fees
//! version: "3"
//! hit_policy: FIRST
//! inputs: [{name: kg, expression: box.gross - box.tare, type: number}]
//! outputs: [{name: fee, type: string}]
//! rules:
//! - {when: {kg: "<= 0.2"}, then: {fee: waived}}
//! - {when: {kg: "> 1"}, then: {fee: flat}}
//! "#,
//! )?;
//! let verdict = table.evaluate(&json!({"box": {"gross": 1.1, "tare": 0.9}}))?;
//! assert_eq!(verdict.outputs["fee"], "waived");
//! assert_eq!(verdict.rule_identity(), "rule 1");
//!
//! let report = table.check(CheckOptions::default());
//! assert_eq!(report.findings[0].diagnostic.message, "table 'fees': no rule matches where kg is (0.2..1]");
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod analysis;
mod definition;
pub mod dmn;
mod explain;
mod fact_types;
mod facts;
mod feel;
mod file;
mod grid;
mod load;
mod packed;
#[cfg(test)]
mod tests;
mod verdict;

pub use analysis::{
    CheckOptions, DEFAULT_BUDGET, DiffOptions, MAX_FINDINGS, TableDiff, TableDifference, TableDifferences,
    TableFinding, TableReport, TableResult,
};
pub use definition::{TableDefinition, TableRule};
pub use explain::{FailedCell, InputExplanation, TableExplanation, TableRuleExplanation, TableRuleStatus};
pub use facts::{FactPath, Facts, Glance, Unreadable};
use facts::{JsonFacts, Paths};
use feel::{Logic, Scope};
pub use feel::{Number, Temporal, Unit, Value};
pub use file::{ColumnType, HitPolicy, Provenance, TableFile, TableInput, TableOutput};
pub use grid::MAX_INPUTS;
use grid::{Failure, Grid, Hits};
pub use packed::{FactTag, PackedFacts};
use serde_json::Value as Json;
pub use verdict::{Outputs, TableVerdict};

use crate::words::Words;
use crate::{Error, ErrorKind, Result};

/// Keys that a context may not have, as an expression could not tell them from the literals.
const RESERVED_KEYS: [&str; 3] = ["true", "false", "null"];

/// A loaded `.dmn.yaml` table.
#[derive(Debug)]
pub struct Table {
    definition: TableDefinition,
    grid: Grid,
    paths: Paths,
    /// By slot, the strings that [`Glance::Named`] numbers.
    named: Vec<Words>,
    source: String,
}

impl Table {
    /// Reads a table from YAML or JSON.
    ///
    /// # Errors
    /// [`ErrorKind::DecisionTable`] for a fault in its structure, else [`ErrorKind::FeelValidation`] for an
    /// expression or a cell that is malformed or not allowed.
    pub fn load(source: &str) -> Result<Self> {
        load::load(source)
    }

    /// What the file says, as plain data.
    #[inline]
    pub fn definition(&self) -> &TableDefinition {
        &self.definition
    }

    /// The verdict on a context, read as by [`Value::from_json`].
    ///
    /// # Errors
    /// [`ErrorKind::TableEval`] for any fault. A fault never yields the default.
    pub fn evaluate(&self, context: &Json) -> Result<TableVerdict> {
        self.check_keys(context)?;
        self.select(&JsonFacts { context, paths: &self.paths }).map(|rule| self.verdict(rule))
    }

    /// The computed inputs, what became of each rule, and the verdict or the error.
    pub fn explain(&self, context: &Json) -> TableExplanation {
        match self.check_keys(context) {
            Ok(()) => self.explain_facts(&JsonFacts { context, paths: &self.paths }),
            Err(error) => TableExplanation::refused(&error),
        }
    }

    /// The winning rule's position from 0, or `None` for the default. This is [`evaluate`](Self::evaluate) for facts
    /// that are already laid out by [`TableDefinition::facts`], and it allocates nothing on the usual way.
    #[inline]
    pub fn select(&self, facts: &dyn Facts) -> Result<Option<usize>> {
        self.winner(self.grid.select(&Scope::new(Logic::Strict, facts)))
    }

    /// The error for a context that has the key `true`, `false` or `null`.
    pub fn reserved_key_error(&self, key: &str) -> Error {
        let message = format!("{}: the facts have a key '{key}', which is a literal", self.grid.owner);
        Error::new(ErrorKind::TableEval, "reserved-key", message).help("rename or remove it")
    }

    fn check_keys(&self, context: &Json) -> Result<()> {
        RESERVED_KEYS
            .iter()
            .find(|key| context.get(key).is_some())
            .map_or(Ok(()), |key| Err(self.reserved_key_error(key)))
    }

    #[inline]
    fn winner(&self, hits: Result<Hits, Failure>) -> Result<Option<usize>> {
        match hits {
            Ok(hits) if !hits.is_empty() || self.definition.default.is_some() => Ok(hits.first().copied()),
            Ok(_) => Err(self.grid.error(&Failure::NoMatch, &self.paths)),
            Err(failure) => Err(self.grid.error(&failure, &self.paths)),
        }
    }
}
