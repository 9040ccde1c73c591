//! Rules: in a regime, when metrics meet a condition, propose actions.

mod check;
mod explain;
mod file;
mod index;
mod run;

use std::ops::Range;
use std::sync::Arc;

pub use explain::{RuleExplanation, RuleReason, RulesExplanation};
pub use file::{MAX_PARTS, MAX_RULES};
#[cfg(feature = "schemars")]
pub(super) use file::{RuleFile, RulesFile};
use index::Index;
pub use run::RulesRun;
pub(super) use run::check_time;
use serde::Serialize;

use super::Inventory;
use super::comparison::Comparison;
use super::metrics::Names;
use super::regime::Regimes;
use super::source::Source;
use crate::Result;

/// An adjustment that a policy proposes. Applying it, and undoing it in time, is up to the caller.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Action {
    /// What to adjust.
    pub knob: String,
    /// Where to adjust it.
    pub scope: String,
    /// The size of the adjustment.
    pub value: f64,
    /// How long it should last, in seconds.
    pub ttl_s: f64,
    /// Why it is proposed.
    pub justification: String,
}

/// How the conditions of a rule combine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum RuleLogic {
    /// All must hold.
    And,
    /// One is enough.
    Or,
}

#[derive(Debug)]
struct Rule {
    name: String,
    regimes: Regimes,
    logic: RuleLogic,
    conditions: Vec<Comparison>,
    actions: Vec<Action>,
    action_spans: Vec<Range<usize>>,
    cooldown_s: f64,
    /// Infinite when there is no cap.
    max_fires: f64,
}

impl Rule {
    /// How many of its conditions must hold.
    fn needed(&self) -> usize {
        if self.logic == RuleLogic::And { self.conditions.len() } else { 1 }
    }
}

/// A loaded list of rules.
#[derive(Debug, Default)]
pub struct Rules {
    name: Option<String>,
    rules: Vec<Rule>,
    index: Index,
    metrics: Names,
    source: Source,
}

impl Rules {
    /// Loads YAML or JSON that holds `rules`.
    ///
    /// # Errors
    /// Any fault in the text, with its place.
    pub fn load(text: &str) -> Result<Arc<Self>> {
        Self::load_named(text, None)
    }

    /// [`load`](Self::load), with the name of the `file` in errors and findings.
    pub fn load_named(text: &str, file: Option<&str>) -> Result<Arc<Self>> {
        Self::from_text(text, file, &mut Names::default()).map(Arc::new)
    }

    fn new(rules: Vec<Rule>, metrics: Names, source: Source) -> Self {
        Self { name: None, index: Index::new(&rules, metrics.list().len()), rules, metrics, source }
    }

    /// A run in which no rule has fired.
    pub fn start(self: &Arc<Self>) -> RulesRun {
        RulesRun::new(Arc::clone(self))
    }

    /// Its rules and the metrics that they read.
    pub fn inventory(&self) -> Inventory {
        Inventory {
            name: self.name.clone(),
            rules: self.rules.iter().map(|rule| rule.name.clone()).collect(),
            metrics: self.metrics.list().to_vec(),
            ..Inventory::default()
        }
    }

    /// Whether the metric at a position is among those known when the rules were read.
    pub(super) fn reads(&self, metric: usize) -> bool {
        metric < self.metrics.list().len()
    }

    /// How many rules it has.
    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// The actions of the rule at a position.
    pub fn actions(&self, rule: usize) -> &[Action] {
        self.rules.get(rule).map_or(&[], |rule| &rule.actions)
    }
}
