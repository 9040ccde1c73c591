//! Selectors and tests as text. JavaScript reads their inputs from the answers into the number slots.

use huncho_core::answers::QuestionOutline;
use huncho_core::selector::{self, Gives, SelectorInput, fault_in};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::answers::layout_of;
use crate::convert::to_js;
use crate::fault::Fallible;
use crate::slots::with_numbers;

/// A compiled text.
#[wasm_bindgen]
pub struct Selector(selector::Selector);

impl Selector {
    fn on_slots(&self, count: usize) -> huncho_core::Result<f64> {
        with_numbers(count, |inputs| huncho_hot::selector_value(&self.0, inputs))
    }
}

#[wasm_bindgen]
impl Selector {
    /// Compiles `text`, which belongs to the clause that `place` names.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, numeric: bool, place: &str) -> Fallible<Selector> {
        let compiled = selector::Selector::new(text, if numeric { Gives::Number } else { Gives::Boolean });
        Ok(Self(compiled.map_err(|fault| fault_in(text, fault).within(place))?))
    }

    /// Checks it against the questions.
    pub fn check(&self, questions: Vec<Ts<QuestionOutline>>, text: &str, place: &str) -> Fallible<()> {
        Ok(self
            .0
            .clone()
            .bind(&layout_of(&questions)?)
            .map(drop)
            .map_err(|fault| fault_in(text, fault).within(place))?)
    }

    /// Whether its value is simply its one input.
    #[wasm_bindgen(js_name = isInput)]
    pub fn is_input(&self) -> bool {
        self.0.is_input()
    }

    /// What it reads.
    pub fn inputs(&self) -> Fallible<Vec<Ts<SelectorInput>>> {
        Ok(self.0.inputs().map(to_js).collect::<Result<_, _>>()?)
    }

    /// Its value on the first `count` slots, or NaN if it fails. This is much quicker than a call that can throw.
    pub fn value(&self, count: usize) -> f64 {
        self.on_slots(count).unwrap_or(f64::NAN)
    }

    /// As `value`, but throws if it fails.
    #[wasm_bindgen(js_name = valueOrThrow)]
    pub fn value_or_throw(&self, count: usize, place: &str) -> Fallible<f64> {
        Ok(self.on_slots(count).map_err(|error| error.within(place))?)
    }
}
