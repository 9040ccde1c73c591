//! The keys of a policy file.

use serde::Deserialize;

use crate::document::{Entries, Located, NodeId};

/// A policy: the questions that a model is asked, and the clauses that decide on its answers.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(title = "huncho policy"))]
#[serde(deny_unknown_fields)]
pub struct PolicyFormat {
    /// The JSON Schema that an editor checks this file with.
    #[serde(rename = "$schema")]
    pub(super) _schema: Option<String>,
    /// Marks the policy's records in a journal.
    pub(super) name: String,
    /// A remark for people.
    #[serde(rename = "description")]
    pub(super) _description: Option<String>,
    /// What the model is asked, by id.
    pub(super) questions: Option<Entries<String, Located<QuestionFormat>>>,
    /// Tried in order. The first that enters or holds decides.
    pub(super) clauses: Located<Vec<Located<ClauseFormat>>>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum QuestionType {
    /// Yes or no, answered with the probability of yes.
    Noul,
    /// One of several labels.
    Choice,
    /// A place on an ordered scale.
    Score,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct QuestionFormat {
    pub r#type: QuestionType,
    /// What is asked: text, or any other data.
    pub instructions: NodeId,
    /// For a noul, optionally `true` and `false`. For a choice, a list of labels or a mapping of label to
    /// description. For a score, the levels, lowest first.
    pub criteria: Option<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum ClauseType {
    /// Has `select` and `enter`.
    Numeric,
    /// Has `test`.
    Boolean,
    /// Has only an outcome, given when no clause is active.
    Else,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schemars", schemars(extend("dependencies" = { "select": ["enter"], "enter": ["select"] })))]
#[serde(deny_unknown_fields)]
pub(super) struct ClauseFormat {
    /// Follows from the other keys, and may be left out.
    pub r#type: Option<Located<ClauseType>>,
    /// An expression that gives a number, such as `urgent.p`.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<String>"))]
    pub select: Option<NodeId>,
    /// An expression that gives true or false, such as `topic.is("billing", 0.7)`.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<String>"))]
    pub test: Option<NodeId>,
    /// With `select`: the clause enters at this value or above.
    pub enter: Option<Located<f64>>,
    /// Once entered, the clause holds down to this number or, with `test`, while this expression is true.
    pub exit: Option<NodeId>,
    /// What the clause decides.
    pub outcome: String,
    /// A remark for people.
    #[serde(rename = "description")]
    pub _description: Option<String>,
}
