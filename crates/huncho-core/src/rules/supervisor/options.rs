//! What a caller may change about a supervisor.

use serde::Deserialize;

use crate::document::{Document, Kind, Located, Node, NodeId};
use crate::rules::{Action, Regime, fields};
use crate::{Error, Result};

const HYSTERESIS: f64 = 0.05;

/// How a supervisor judges and reacts. The default is that of SCPN.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SupervisorOptions {
    /// How far the level must clear the degraded bound for a return to `Nominal`. Unless given, 0.05, or less where
    /// a rate from 0 to 1 has little room past that bound.
    pub hysteresis: Option<f64>,
    /// The least steps between changes of regime, except to `Critical`. Unless given, 10 without a net and 0 with one.
    pub cooldown_steps: Option<u64>,
    /// What proposes the regime when there is no net.
    pub level: Level,
    /// What each step in a regime proposes before the rules do.
    pub default_actions: DefaultActions,
    /// The name of the file, for messages.
    pub file: Option<String>,
}

/// The measure of health that proposes a regime.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Level {
    /// The mean of `R_0`, `R_1` and so on, or else `R`, against the default bounds.
    #[default]
    Scpn,
    /// One metric. If it is missing or not finite, the proposal is `Critical`.
    Metric(String, LevelBounds),
    /// None: the system counts as healthy unless a hard bound is broken.
    Off,
}

impl Level {
    /// An error rate that is degraded above 0.02 could never clear that by 0.05, and would stay degraded for good.
    pub(super) fn usual_hysteresis(&self) -> f64 {
        let Self::Metric(_, LevelBounds { degraded, critical }) = *self else { return HYSTERESIS };
        let room = if critical > degraded { degraded } else { 1.0 - degraded };
        if room < 0.0 { HYSTERESIS } else { HYSTERESIS.min(room / 2.0) }
    }
}

/// Past which values a level is unhealthy. If `critical` is above `degraded`, a higher level is worse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LevelBounds {
    /// Past this, the proposal is `Degraded`.
    pub degraded: f64,
    /// Past this, it is `Critical`.
    pub critical: f64,
}

impl Default for LevelBounds {
    fn default() -> Self {
        Self { degraded: 0.6, critical: 0.3 }
    }
}

/// The actions that a regime brings by itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum DefaultActions {
    /// Those of SCPN, on the knobs `K` and `zeta`.
    #[default]
    Scpn,
    /// These and no others. An empty list switches default actions off.
    Custom(Vec<(Regime, Action)>),
}

/// The options as plain data.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SupervisorTuning {
    /// How far the level must clear the degraded bound for a return to NOMINAL. Default 0.05, or less for a
    /// rate whose bound is near 0 or 1.
    #[cfg_attr(feature = "tsify", tsify(optional, type = "number | undefined"))]
    hysteresis: Option<f64>,
    /// The least steps between changes of regime, except to CRITICAL. Default 10 without a net and 0 with one.
    #[cfg_attr(feature = "tsify", tsify(optional, type = "number | undefined"))]
    cooldown_steps: Option<u64>,
    /// The metric that proposes the regime when there is no net, or `false` for none. Default: SCPN's `R`.
    #[cfg_attr(feature = "tsify", tsify(optional, type = "string | SupervisorLevel | false | undefined"))]
    level: Option<NodeId>,
    /// What each step in a regime proposes before the rules do, or `false` for nothing. Default: SCPN's.
    #[cfg_attr(
        feature = "tsify",
        tsify(optional, type = "{ [R in Regime]?: readonly DefaultAction[] } | false | undefined")
    )]
    default_actions: Option<NodeId>,
}

/// A metric and its bounds. If `critical` is above `degraded`, a higher value is worse.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
struct SupervisorLevel {
    /// If it is missing or not finite, the proposal is CRITICAL.
    metric: String,
    /// Past this, the proposal is DEGRADED.
    degraded: f64,
    /// Past this, it is CRITICAL.
    critical: f64,
}

/// An action that a regime brings by itself.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct DefaultAction {
    knob: String,
    scope: String,
    value: f64,
    ttl_s: f64,
    /// Unless given, the name of the regime.
    #[cfg_attr(feature = "tsify", tsify(optional))]
    justification: Option<String>,
}

impl SupervisorOptions {
    /// Reads `{ hysteresis, cooldownSteps, level, defaultActions }`, each optional, from JSON.
    ///
    /// # Errors
    /// An unknown key or a wrong type.
    pub fn from_json(json: &str) -> Result<Self> {
        Document::parse(json).and_then(|document| Self::read(&document)).map_err(|error| {
            // A line and a column would point into text that the caller never wrote.
            let fault = error.diagnostic();
            let unplaced = Error::config(fault.code, format!("options: {}", fault.message));
            if fault.code == "wrong-type" { unplaced } else { fault.help.iter().fold(unplaced, Error::help) }
        })
    }

    fn read(document: &Document) -> Result<Self> {
        let data: SupervisorTuning = document.root().read()?;
        Ok(Self {
            hysteresis: data.hysteresis,
            cooldown_steps: data.cooldown_steps,
            level: data.level.map_or(Ok(Level::Scpn), |level| read_level(document.node(level)))?,
            default_actions: data.default_actions.map_or(Ok(DefaultActions::Scpn), |id| read_actions(document, id))?,
            file: None,
        })
    }

    pub(super) fn validate(&self) -> Result<()> {
        let require = |holds: bool, rule: &str| {
            if holds { Ok(()) } else { Err(Error::config("invalid-value", format!("options: {rule}"))) }
        };
        require(
            (0.0..f64::INFINITY).contains(&self.hysteresis.unwrap_or_default()),
            "the hysteresis must be finite, 0 or more",
        )?;
        if let Level::Metric(metric, LevelBounds { degraded, critical }) = &self.level {
            require(!metric.is_empty(), "the level must name a metric")?;
            let are_apart = degraded.is_finite() && critical.is_finite() && degraded != critical;
            require(are_apart, "the degraded and critical bounds of the level must be finite and differ")?;
        }
        if let DefaultActions::Custom(actions) = &self.default_actions {
            for (_, Action { knob, scope, value, ttl_s, .. }) in actions {
                require(!knob.is_empty() && !scope.is_empty(), "a default action must name its knob and its scope")?;
                require(value.is_finite(), "the value of a default action must be finite")?;
                require(
                    (0.0..f64::INFINITY).contains(ttl_s),
                    "the ttlS of a default action must be finite, 0 or more",
                )?;
            }
        }
        Ok(())
    }
}

fn read_level(node: Node) -> Result<Level> {
    match node.kind() {
        Kind::Bool if node.as_bool() == Some(false) => Ok(Level::Off),
        Kind::Text => Ok(Level::Metric(node.text().into(), LevelBounds::default())),
        Kind::Mapping => {
            let SupervisorLevel { metric, degraded, critical } = node.read().map_err(|error| error.within("level"))?;
            Ok(Level::Metric(metric, LevelBounds { degraded, critical }))
        }
        _ => Err(fields::must_be(node, "level", "a metric's name, { metric, degraded, critical } or false")),
    }
}

fn read_actions(document: &Document, id: NodeId) -> Result<DefaultActions> {
    let node = document.node(id);
    if node.kind() != Kind::Mapping && node.as_bool() != Some(false) {
        return Err(fields::must_be(node, "defaultActions", "lists of actions by regime, or false"));
    }
    let mut actions = Vec::new();
    for (key, list) in node.entries() {
        let regime = fields::regime(document, Located { value: key.text(), id: key.id() })?;
        let list: Vec<DefaultAction> = list.read_as(key.text()).map_err(|error| error.within("defaultActions"))?;
        for DefaultAction { knob, scope, value, ttl_s, justification } in list {
            let justification = justification.unwrap_or_else(|| regime.name().to_ascii_lowercase());
            actions.push((regime, Action { knob, scope, value, ttl_s, justification }));
        }
    }
    Ok(DefaultActions::Custom(actions))
}
