//! Why a table decided as it did.

use serde::Serialize;
use serde_json::Value as Json;

use super::facts::Paths;
use super::feel::{Logic, Scope};
use super::grid::{Grid, Policy, fault_error};
use super::{Facts, Table, TableVerdict, Value};
use crate::diagnostic::excerpt;
use crate::{Diagnostic, Error};

/// An evaluation, laid open.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableExplanation {
    /// What `evaluate` gives, unless it fails.
    pub verdict: Option<TableVerdict>,
    /// Why `evaluate` fails, if it does.
    pub error: Option<Diagnostic>,
    /// Each input.
    pub inputs: Vec<InputExplanation>,
    /// Each rule, unless an input could not be computed.
    pub rules: Vec<TableRuleExplanation>,
}

/// One computed input.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct InputExplanation {
    /// Its name.
    pub name: String,
    /// Its expression.
    pub expression: String,
    /// Its value as JSON, in which a number is the nearest float and a date is ISO text.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub value: Json,
    /// Its value as a literal, with every digit.
    pub text: Option<String>,
    /// Why it has no value.
    pub fault: Option<String>,
}

/// What the cells of a rule came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum TableRuleStatus {
    /// All matched.
    Matched,
    /// One did not.
    Missed,
    /// One could not be tested.
    Fault,
}

/// What became of one rule.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableRuleExplanation {
    /// Its number, from 1.
    pub index: usize,
    /// Its annotation.
    pub annotation: Option<String>,
    /// What its cells came to, or would have if it was not reached.
    pub status: TableRuleStatus,
    /// False after a fault, and after the first match of a FIRST table.
    pub reached: bool,
    /// The first cell that did not match.
    pub failed: Option<FailedCell>,
}

/// A cell that did not match.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct FailedCell {
    /// The name of its input.
    pub input: String,
    /// Its text.
    pub cell: String,
    /// The input's value. A long one is cut short here, and whole in `inputs`.
    #[cfg_attr(feature = "tsify", tsify(type = "unknown"))]
    pub value: Json,
    /// Why it could not be tested. In DMN, that makes it null and so a miss.
    pub fault: Option<String>,
}

impl TableExplanation {
    /// For a context that was refused before any input was computed.
    pub fn refused(error: &Error) -> Self {
        Self { verdict: None, error: Some(error.diagnostic().clone()), inputs: Vec::new(), rules: Vec::new() }
    }
}

impl Table {
    /// [`explain`](Self::explain), for facts that are laid out as for [`select`](Self::select).
    pub fn explain_facts(&self, facts: &dyn Facts) -> TableExplanation {
        let (inputs, rules) = self.grid.explain(&Scope::new(Logic::Strict, facts), &self.paths);
        let selected = self.select(facts);
        let error = selected.as_ref().err().map(|error| error.diagnostic().clone());
        TableExplanation { verdict: selected.ok().map(|rule| self.verdict(rule)), error, inputs, rules }
    }
}

impl Grid {
    pub(super) fn explain(&self, scope: &Scope, paths: &Paths) -> (Vec<InputExplanation>, Vec<TableRuleExplanation>) {
        let values: Vec<_> = self.columns.iter().map(|column| column.value(scope)).collect();
        let inputs = self.columns.iter().zip(&values).map(|(column, value)| InputExplanation {
            name: column.name.clone(),
            expression: column.expression.clone(),
            value: value.as_ref().map_or(Json::Null, Value::to_json),
            text: value.as_ref().ok().map(Value::to_string),
            fault: value.as_ref().err().map(|&fault| fault_error(fault, paths).diagnostic().message.clone()),
        });
        let inputs = inputs.collect();
        let values: Result<Vec<_>, _> = values.into_iter().collect();
        (inputs, values.map(|values| self.explain_rules(&values, scope)).unwrap_or_default())
    }

    fn explain_rules(&self, values: &[Value], scope: &Scope) -> Vec<TableRuleExplanation> {
        let shown: Vec<Json> = values.iter().map(shortened).collect();
        let mut still_testing = true;
        let rules = self.rules.iter().enumerate().map(|(position, rule)| {
            let obstacle = self.obstacle(position, values, scope);
            let (status, ends) = match obstacle {
                None => (TableRuleStatus::Matched, self.policy == Policy::First),
                Some((_, Some(fault))) if self.logic.is_fatal(fault) => (TableRuleStatus::Fault, true),
                Some(_) => (TableRuleStatus::Missed, false),
            };
            let failed = obstacle.and_then(|(cell, fault)| {
                let cell = self.cells.get(cell)?;
                Some(FailedCell {
                    input: self.column_name(cell.column).to_owned(),
                    cell: cell.text.clone(),
                    value: shown.get(cell.column)?.clone(),
                    fault: fault.map(|fault| fault.to_string()),
                })
            });
            let reached = still_testing;
            still_testing &= !ends;
            TableRuleExplanation { index: position + 1, annotation: rule.annotation.clone(), status, reached, failed }
        });
        rules.collect()
    }
}

fn shortened(value: &Value) -> Json {
    match value.to_json() {
        Json::String(text) => excerpt(&text).into(),
        data if excerpt(&data.to_string()).ends_with('…') => excerpt(&data.to_string()).into(),
        data => data,
    }
}
