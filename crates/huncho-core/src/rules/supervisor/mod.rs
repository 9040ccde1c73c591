//! Keeps a regime, from a net or from a level of health, and runs rules under it.

mod explain;
mod file;
mod options;
mod run;

use std::sync::Arc;

pub use explain::SupervisorExplanation;
#[cfg(feature = "schemars")]
pub(super) use file::SupervisorFile;
pub use options::{DefaultActions, Level, LevelBounds, SupervisorOptions};
pub use run::{SupervisorRun, SupervisorStep};

use super::comparison::unsupplied;
use super::metrics::Names;
use super::{Action, Inventory, Protocol, Regime, Rules, scpn};
use crate::Diagnostic;
use crate::sorting::sorted;

/// What proposes the regime.
#[derive(Debug, Clone, Copy)]
enum Proposer {
    Net,
    /// The mean of the layers, or else the metric at this position.
    Layers(usize),
    Metric(usize, LevelBounds),
    Nothing,
}

/// A loaded supervisor.
///
/// ```
/// use huncho_core::rules::{Level, LevelBounds, Regime, Supervisor, SupervisorOptions};
///
/// let level = Level::Metric("error_rate".into(), LevelBounds { degraded: 0.1, critical: 0.5 });
/// let options = SupervisorOptions { level, ..SupervisorOptions::default() };
/// let supervisor = Supervisor::load("rules: []", &options, |_| Err("there are no files".into()))?;
/// assert_eq!(supervisor.start().step(&[("error_rate", 0.2)], 0.0, false)?.regime, Regime::Degraded);
/// # Ok::<(), huncho_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Supervisor {
    name: Option<String>,
    /// Empty when the file has none, as is `rules`.
    net: Arc<Protocol>,
    rules: Arc<Rules>,
    proposer: Proposer,
    hysteresis: f64,
    cooldown_steps: u64,
    defaults: Vec<(Regime, Action)>,
    /// Whether `Critical` also brings SCPN's action on the lowest layer.
    relieves_layer: bool,
    /// The net and the rules each know a start of this list, so one set of values serves all three.
    metrics: Names,
    /// Findings about top-level keys, made while the document was at hand.
    ignored_keys: Vec<Diagnostic>,
}

impl Supervisor {
    /// A run in `Nominal`, with the initial tokens and no rule fired.
    pub fn start(self: &Arc<Self>) -> SupervisorRun {
        SupervisorRun::new(Arc::clone(self))
    }

    /// Its net, which is empty if the file has none.
    pub fn net(&self) -> &Protocol {
        &self.net
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its rules, places and transitions, and the metrics that it reads.
    pub fn inventory(&self) -> Inventory {
        Inventory {
            name: self.name.clone(),
            rules: self.rules.inventory().rules,
            metrics: self.metrics.list().to_vec(),
            reads_layers: self.reads_layers(),
            ..self.net.inventory()
        }
    }

    /// What a step proposes before the rules do, given its regime and its [`layer`](SupervisorStep::layer).
    pub fn default_actions(&self, regime: Regime, layer: Option<usize>) -> Vec<Action> {
        let fixed = self.defaults.iter().filter(|(of, _)| *of == regime).map(|(_, action)| action.clone());
        fixed.chain(layer.map(scpn::relieve_layer)).collect()
    }

    /// The findings of [`Protocol::check`] and [`Rules::check`], with rules that oppose a default action, a level
    /// that is not `supplied`, and ignored top-level keys that look like slips.
    pub fn check(&self, supplied: Option<&[&str]>) -> Vec<Diagnostic> {
        let names = supplied.map(Names::of);
        let mut findings = self.ignored_keys.clone();
        let level = match self.proposer {
            Proposer::Layers(_) if supplied.is_some_and(|names| names.contains(&"R_0")) => None,
            Proposer::Layers(metric) | Proposer::Metric(metric, _) => Some(self.metrics.name(metric)),
            Proposer::Net | Proposer::Nothing => None,
        };
        if let Some(finding) =
            level.zip(names.as_ref()).and_then(|(level, names)| unsupplied("the level", level, names))
        {
            findings.push(finding.help("every step would be CRITICAL; name a supplied metric in the option \"level\""));
        }
        findings.extend(self.net.check(supplied));
        findings.extend(self.rules.check_beside(names.as_ref(), &self.possible_defaults()));
        findings
    }

    /// The position of the metric that is read only for want of layers.
    pub(crate) fn stand_in_level(&self) -> Option<usize> {
        if let Proposer::Layers(metric) = self.proposer { (!self.rules.reads(metric)).then_some(metric) } else { None }
    }

    /// The defaults, with SCPN's action on the first layer and on each that a rule acts on.
    fn possible_defaults(&self) -> Vec<(Regime, Action)> {
        let actions = (0..self.rules.rule_count()).flat_map(|rule| self.rules.actions(rule));
        let mut layers = vec![0];
        layers.extend(actions.filter_map(|action| action.scope.strip_prefix("layer_")?.parse::<usize>().ok()));
        let mut layers = sorted(&layers);
        layers.dedup();
        let relieving = layers.into_iter().filter(|_| self.relieves_layer).map(scpn::relieve_layer);
        self.defaults.iter().cloned().chain(relieving.map(|action| (Regime::Critical, action))).collect()
    }

    fn reads_layers(&self) -> bool {
        self.relieves_layer || matches!(self.proposer, Proposer::Layers(_))
    }
}
