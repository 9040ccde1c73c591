//! Flattens an SCPN state.

use huncho_core::rules::{ScpnKey, ScpnLayer, ScpnLayerRoles, ScpnState, scpn_values};
use wasm_bindgen::prelude::*;

use super::output::Output;
use crate::slots::with_numbers;

/// Finds in the slots the state's own numbers, three for each of the `layers`, the `good` layers and the `bad` ones.
/// Leaves keys and values by turns, and gives their length.
#[wasm_bindgen(js_name = flattenScpn)]
pub fn flatten_scpn(room: usize, layers: usize, good: usize, bad: usize) -> i32 {
    with_numbers(room, |slots| {
        let mut numbers = slots.iter().copied();
        let mut state = ScpnState {
            stability_proxy: numbers.next(),
            pac_max: numbers.next(),
            mean_amplitude: numbers.next(),
            subcritical_fraction: numbers.next(),
            boundary_violation_count: numbers.next(),
            imprint_mean: numbers.next(),
            layers: None,
        };
        let layer =
            |_| ScpnLayer { r: numbers.next(), amplitude_spread: numbers.next(), mean_amplitude: numbers.next() };
        state.layers = Some((0..layers).map(layer).collect());
        let mut list = |length| Some(numbers.by_ref().take(length).collect());
        let roles = ScpnLayerRoles { good_layers: list(good), bad_layers: list(bad) };

        let mut output = Output::over(slots);
        for (ScpnKey(key), value) in scpn_values(&state, &roles) {
            output.position(Some(key));
            output.push(value);
        }
        output.end(&[])
    })
}

/// The name behind such a key.
#[wasm_bindgen(js_name = scpnName)]
pub fn scpn_name(key: usize) -> String {
    ScpnKey(key).name()
}
