//! The shape of a `.dmn.yaml` file.

use serde::{Deserialize, Serialize};

use crate::document::{Entries, Located, NodeId};

/// A decision table: given facts, it yields one verdict.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TableFile {
    /// The JSON Schema that an editor checks this file with.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// The name that verdicts carry.
    pub(super) id: String,
    /// A title to display.
    pub(super) name: Option<String>,
    /// The version that verdicts carry. Quote one that looks like a number.
    pub(super) version: String,
    /// Which of the matching rules wins.
    pub(super) hit_policy: HitPolicy,
    /// The columns that rules test.
    #[cfg_attr(feature = "schemars", schemars(length(min = 1)))]
    pub(super) inputs: Located<Vec<Located<TableInput>>>,
    /// The columns that rules give.
    #[cfg_attr(feature = "schemars", schemars(length(min = 1)))]
    pub(super) outputs: Located<Vec<Located<TableOutput>>>,
    /// The rules, in order.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<RuleFile>", length(min = 1)))]
    pub(super) rules: Located<Vec<NodeId>>,
    /// The outputs when no rule matches. Without it, that is an error.
    pub(super) default: Option<OutputsFile>,
    /// The authority for the policy.
    pub(super) source: Option<String>,
    /// Who wrote and reviewed it. It never affects a verdict.
    pub(super) provenance: Option<Located<Provenance>>,
}

pub(super) type OutputsFile = Located<Entries<String, NodeId>>;

/// One rule.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Rule"))]
#[serde(deny_unknown_fields)]
pub(super) struct RuleFile {
    /// A cell for each input that the rule tests, as quoted text: `'<= 30'`, `'"gold"'`.
    #[serde(default)]
    #[cfg_attr(feature = "schemars", schemars(with = "std::collections::BTreeMap<String, String>"))]
    pub when: Entries<String, NodeId>,
    /// A value for every output, as plain data.
    pub then: OutputsFile,
    /// Why the rule is there. Verdicts carry it.
    pub annotation: Option<String>,
}

/// Which of the matching rules wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "UPPERCASE")]
pub enum HitPolicy {
    /// At most one may match.
    Unique,
    /// The first.
    First,
    /// The one whose outputs come earliest in their `values`.
    Priority,
}

/// The declared type of a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ColumnType {
    /// A decimal.
    Number,
    /// Text.
    String,
    /// True or false.
    Boolean,
    /// A number of days, or the difference of two dates.
    Days,
    /// A calendar date.
    Date,
}

/// A column that rules test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TableInput {
    /// What rules call it.
    pub name: String,
    /// How it is computed from the facts, such as `box.gross - box.tare`.
    pub expression: String,
    /// Its type.
    pub r#type: ColumnType,
}

/// A column that rules give.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct TableOutput {
    /// What rules and verdicts call it.
    pub name: String,
    /// Its type, which is not enforced.
    pub r#type: ColumnType,
    /// The strings that it may be, highest priority first.
    pub values: Option<Vec<String>>,
}

/// Who wrote and reviewed a table.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Provenance {
    /// The person or model that drafted it.
    pub generated_by: Option<String>,
    /// What it was drafted from.
    pub source: Option<String>,
    /// Where that is kept.
    pub source_doc: Option<String>,
    /// The hash of that document.
    pub source_sha256: Option<String>,
    /// Who reviewed it.
    pub reviewed_by: Option<String>,
    /// When, as an ISO date or date and time.
    pub reviewed_at: Option<String>,
}
