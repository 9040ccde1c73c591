use serde::{Deserialize, Serialize};

/// The three kinds of policy in this module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// [`Rules`](super::Rules).
    Rules,
    /// A [`Protocol`](super::Protocol).
    Protocol,
    /// A [`Supervisor`](super::Supervisor).
    Supervisor,
}

impl Kind {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Rules => "rules",
            Self::Protocol => "a protocol net",
            Self::Supervisor => "a supervisor",
        }
    }
}

/// The names in a policy. Steps refer to rules, transitions, places and metrics by their position here.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Inventory {
    /// The file's top-level `name`, which marks its records in a journal.
    pub name: Option<String>,
    /// The rules, in file order.
    pub rules: Vec<String>,
    /// The transitions, in file order. Names may repeat.
    pub transitions: Vec<String>,
    /// The places, in file order.
    pub places: Vec<String>,
    /// The metrics that a step reads.
    pub metrics: Vec<String>,
    /// Whether a step also reads `R_0`, `R_1` and so on, up to the first that is missing.
    pub reads_layers: bool,
}
