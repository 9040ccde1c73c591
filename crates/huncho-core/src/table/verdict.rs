use serde::Serialize;

use super::Table;

/// The value of each output, by name.
pub type Outputs = serde_json::Map<String, serde_json::Value>;

/// What a table decided: a record to store.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TableVerdict {
    /// The table's `id`.
    pub table_id: String,
    /// The table's `version`.
    pub table_version: String,
    /// Every output.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown>"))]
    pub outputs: Outputs,
    /// The winning rule, counted from 1.
    #[cfg_attr(feature = "tsify", tsify(type = "number | null"))]
    pub matched_rule_index: Option<usize>,
    /// Its annotation.
    #[cfg_attr(feature = "tsify", tsify(type = "string | null"))]
    pub matched_rule_annotation: Option<String>,
    /// Whether no rule matched, so that the outputs are the default.
    pub is_default: bool,
}

impl TableVerdict {
    /// `rule 2`, or `default, no rule matched`.
    pub fn rule_identity(&self) -> String {
        self.matched_rule_index.map_or_else(|| "default, no rule matched".into(), |index| format!("rule {index}"))
    }
}

impl Table {
    /// The verdict of the rule at a position, or of the default.
    pub(super) fn verdict(&self, position: Option<usize>) -> TableVerdict {
        let table = &self.definition;
        let rule = position.and_then(|position| table.rules.get(position));
        TableVerdict {
            table_id: table.id.clone(),
            table_version: table.version.clone(),
            outputs: rule.map(|rule| &rule.outputs).or(table.default.as_ref()).cloned().unwrap_or_default(),
            matched_rule_index: position.map(|position| position + 1),
            matched_rule_annotation: rule.and_then(|rule| rule.annotation.clone()),
            is_default: position.is_none(),
        }
    }
}
