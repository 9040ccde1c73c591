//! Lays out the result of a step in the number slots.

use huncho_core::rules::{ProtocolRun, Regime};

/// Fills the slots from their start.
pub struct Output<'s> {
    slots: &'s mut [f64],
    length: usize,
}

impl<'s> Output<'s> {
    #[inline(always)]
    pub fn over(slots: &'s mut [f64]) -> Self {
        Self { slots, length: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, number: f64) {
        if let Some(slot) = self.slots.get_mut(self.length) {
            *slot = number;
            self.length += 1;
        }
    }

    /// None is -1.
    #[inline(always)]
    pub fn position(&mut self, position: Option<usize>) {
        self.push(f64::from(position.map_or(-1, |position| position as i32)));
    }

    /// The regime, the transition, the number of marked places, and then each of those with its tokens.
    #[inline(always)]
    pub fn net(&mut self, regime: Regime, fired: Option<usize>, run: &ProtocolRun) {
        self.push(f64::from(regime as u8));
        self.position(fired);
        self.position(Some(run.marking().len()));
        for &(place, tokens) in run.marking() {
            self.position(Some(place));
            self.push(tokens as i64 as f64);
        }
    }

    /// Ends with the rules that fired, and gives the length.
    #[inline(always)]
    pub fn end(mut self, fired: &[usize]) -> i32 {
        for &rule in fired {
            self.position(Some(rule));
        }
        self.length as i32
    }
}
