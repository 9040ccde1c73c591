//! A loaded table as plain data, for whatever shows or records it.

use serde::Serialize;

use super::{FactPath, HitPolicy, Outputs, Provenance, TableInput, TableOutput};

/// What a table's file says.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct TableDefinition {
    /// The name that verdicts carry.
    pub id: String,
    /// A title to display.
    pub name: Option<String>,
    /// The version that verdicts carry.
    pub version: String,
    /// Which of the matching rules wins.
    pub hit_policy: HitPolicy,
    /// The columns that rules test.
    pub inputs: Vec<TableInput>,
    /// The columns that rules give.
    pub outputs: Vec<TableOutput>,
    /// The rules, in order.
    pub rules: Vec<TableRule>,
    /// The outputs when no rule matches.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown> | null"))]
    pub default: Option<Outputs>,
    /// The authority for the policy.
    pub source: Option<String>,
    /// Who wrote and reviewed it.
    pub provenance: Option<Provenance>,
    /// The path of each fact that the inputs read, such as `["order", "total"]`.
    #[cfg_attr(feature = "tsify", tsify(type = "string[][]"))]
    pub facts: Vec<FactPath>,
}

/// One rule of a table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct TableRule {
    /// The text of each cell that is written, by input name.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, string>"))]
    pub cells: serde_json::Map<String, serde_json::Value>,
    /// What it gives.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown>"))]
    pub outputs: Outputs,
    /// Why it is there.
    pub annotation: Option<String>,
}
