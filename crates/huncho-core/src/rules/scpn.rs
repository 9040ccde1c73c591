//! What is particular to SCPN, whose systems are layers of coupled oscillators with a coherence `R` each.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Action, Metrics, Regime};

/// One layer of an [`ScpnState`]. Absent numbers count as 0.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(default, expecting = "a layer")]
pub struct ScpnLayer {
    /// Its coherence.
    #[serde(rename = "R")]
    pub r: Option<f64>,
    /// Becomes `amplitude_spread_<i>`.
    pub amplitude_spread: Option<f64>,
    /// Becomes `mean_amplitude_layer_<i>`.
    pub mean_amplitude: Option<f64>,
}

/// The state of an SCPN system. Absent numbers count as 0.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(default, expecting = "an object")]
pub struct ScpnState {
    /// The layers, in order.
    #[cfg_attr(feature = "tsify", tsify(type = "readonly ScpnLayer[] | null"))]
    pub layers: Option<Vec<ScpnLayer>>,
    /// Copied.
    pub stability_proxy: Option<f64>,
    /// Copied.
    pub pac_max: Option<f64>,
    /// Copied.
    pub mean_amplitude: Option<f64>,
    /// Copied.
    pub subcritical_fraction: Option<f64>,
    /// Copied.
    pub boundary_violation_count: Option<f64>,
    /// Copied.
    pub imprint_mean: Option<f64>,
}

/// Which layers should be coherent and which should not. An entry that names no layer gives no metric.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase", expecting = "an object")]
pub struct ScpnLayerRoles {
    /// `R_good_<j>` is the `R` of the layer at position `j` of this list.
    #[cfg_attr(feature = "tsify", tsify(type = "readonly number[] | undefined"))]
    pub good_layers: Option<Vec<f64>>,
    /// `R_bad_<j>` is the `R` of the layer at position `j` of this list.
    #[cfg_attr(feature = "tsify", tsify(type = "readonly number[] | undefined"))]
    pub bad_layers: Option<Vec<f64>>,
}

/// The names of the metrics. Those from `R_` on end in a number.
const STEMS: [&str; 12] = [
    "stability_proxy",
    "pac_max",
    "mean_amplitude",
    "subcritical_fraction",
    "boundary_violation_count",
    "imprint_mean",
    "R",
    "R_",
    "amplitude_spread_",
    "mean_amplitude_layer_",
    "R_good_",
    "R_bad_",
];
const FIRST_OF_LAYER: usize = 7;
const FIRST_OF_ROLE: usize = 10;

/// The name of an SCPN metric as a small number, so that a host can spell each name once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScpnKey(pub usize);

impl ScpnKey {
    /// The name.
    pub fn name(self) -> String {
        let (stem, number) = (self.0 % STEMS.len(), self.0 / STEMS.len());
        let text = STEMS.get(stem).copied().unwrap_or_default();
        if stem < FIRST_OF_LAYER { text.into() } else { format!("{text}{number}") }
    }
}

/// Flattens an SCPN state into the metrics that SCPN's rules and guards read.
pub fn scpn_metrics(state: &ScpnState, roles: &ScpnLayerRoles) -> BTreeMap<String, f64> {
    scpn_values(state, roles).into_iter().map(|(key, value)| (key.name(), value)).collect()
}

/// [`scpn_metrics`], without spelling the names.
pub fn scpn_values(state: &ScpnState, roles: &ScpnLayerRoles) -> Vec<(ScpnKey, f64)> {
    let layers = state.layers.as_deref().unwrap_or_default();
    let coherences: Vec<f64> = layers.iter().map(|layer| layer.r.unwrap_or_default()).collect();
    let mut metrics = Vec::with_capacity(STEMS.len() + 4 * layers.len());
    let mut add = |first_stem: usize, number: usize, values: &[Option<f64>]| {
        let keys = (number * STEMS.len() + first_stem..).map(ScpnKey);
        metrics.extend(keys.zip(values.iter().map(|value| value.unwrap_or_default())));
    };
    let of_the_whole = [
        state.stability_proxy,
        state.pac_max,
        state.mean_amplitude,
        state.subcritical_fraction,
        state.boundary_violation_count,
        state.imprint_mean,
        mean(&coherences),
    ];
    add(0, 0, &of_the_whole);
    for (index, layer) in layers.iter().enumerate() {
        add(FIRST_OF_LAYER, index, &[layer.r, layer.amplitude_spread, layer.mean_amplitude]);
    }
    for (stem, list) in (FIRST_OF_ROLE..).zip([&roles.good_layers, &roles.bad_layers]) {
        for (position, &index) in list.iter().flatten().enumerate() {
            if let Some(layer) = layers.get(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0) {
                add(stem, position, &[layer.r]);
            }
        }
    }
    metrics
}

pub(super) fn layers(metrics: &dyn Metrics) -> Vec<f64> {
    (0_usize..).map_while(|index| metrics.metric(&format!("R_{index}"))).collect()
}

#[inline]
pub(super) fn mean(layers: &[f64]) -> Option<f64> {
    (!layers.is_empty()).then(|| layers.iter().fold(0.0, |sum, layer| sum + layer) / layers.len() as f64)
}

/// The first of the lowest layers, passing over NaN.
#[inline]
pub(super) fn lowest(layers: &[f64]) -> Option<usize> {
    let numbers = layers.iter().enumerate().filter(|(_, layer)| !layer.is_nan());
    numbers.reduce(|lowest, next| if next.1 < lowest.1 { next } else { lowest }).map(|(index, _)| index)
}

fn action(knob: &str, scope: &str, value: f64, ttl_s: f64, justification: &str) -> Action {
    Action { knob: knob.into(), scope: scope.into(), value, ttl_s, justification: justification.into() }
}

pub(super) fn default_actions() -> Vec<(Regime, Action)> {
    vec![
        (Regime::Degraded, action("K", "global", 0.05, 10.0, "degraded: boost global coupling")),
        (Regime::Recovery, action("K", "global", 0.025, 15.0, "recovery: gradual coupling restore")),
        (Regime::Critical, action("zeta", "global", 0.1, 5.0, "critical: increase damping")),
    ]
}

pub(super) fn relieve_layer(index: usize) -> Action {
    action("K", &format!("layer_{index}"), -0.03, 5.0, &format!("critical: reduce coupling on layer {index}"))
}
