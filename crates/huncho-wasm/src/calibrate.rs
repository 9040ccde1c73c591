//! Calibration.

use huncho_core::calibrate::{Calibration, Calibrator};
use huncho_core::labels;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js};
use crate::fault::Fallible;
use crate::journal::JournalReader;
use crate::labels::Truths;

/// What to calibrate.
#[derive(Deserialize, Tsify)]
pub struct CalibrationPlan {
    question: String,
    label: Option<String>,
    buckets: Option<f64>,
    huncho: Option<String>,
}

fn calibrator(plan: &Ts<CalibrationPlan>) -> huncho_core::Result<Calibrator> {
    let CalibrationPlan { question, label, buckets, huncho } = from_js(plan, "calibrate")?;
    Ok(Calibrator::new(&question, label.as_deref(), buckets)?.only(huncho))
}

/// Checks `plan`.
#[wasm_bindgen(js_name = checkCalibration)]
pub fn check_calibration(plan: Ts<CalibrationPlan>) -> Fallible<()> {
    Ok(calibrator(&plan).map(drop)?)
}

/// Calibrates the records of a frame.
#[wasm_bindgen(js_name = calibrateFrame)]
pub fn calibrate_frame(
    plan: Ts<CalibrationPlan>,
    journal: &JournalReader,
    truths: &Truths,
) -> Fallible<Ts<Calibration>> {
    let none = labels::Truths::stated([]);
    Ok(to_js(&huncho_hot::calibrate_frame(calibrator(&plan)?, journal.frame(), truths.0.as_ref().unwrap_or(&none))?)?)
}

/// Calibrates a list of records, from the kind and the probability of each one's answer. Other kinds mean no answer.
#[wasm_bindgen(js_name = calibrateColumns)]
pub fn calibrate_columns(
    plan: Ts<CalibrationPlan>,
    kinds: &[i8],
    ps: &[f64],
    truths: &Truths,
) -> Fallible<Ts<Calibration>> {
    let none = labels::Truths::stated([]);
    Ok(to_js(&huncho_hot::calibrate_columns(calibrator(&plan)?, kinds, ps, truths.0.as_ref().unwrap_or(&none))?)?)
}
