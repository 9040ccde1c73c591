use serde::{Deserialize, Serialize};
use wide::bytemuck::cast;
use wide::{f64x4, i16x8, u32x4};

use crate::{Error, Result};

/// Where a numeric clause enters, and down to where it holds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Thresholds {
    /// The clause enters at this value or above.
    pub enter: f64,
    /// Once entered, it holds at this value or above. Without one, it follows `enter`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit: Option<f64>,
}

/// New thresholds for an outcome. What is left out stays.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Retune {
    /// The new `enter`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enter: Option<f64>,
    /// The new `exit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit: Option<f64>,
}

impl Thresholds {
    /// Enters at `enter`, with no hysteresis.
    pub fn enter(enter: f64) -> Self {
        Self { enter, exit: None }
    }

    /// Holds down to `exit`.
    pub fn exit(self, exit: f64) -> Self {
        Self { exit: Some(exit), ..self }
    }

    /// The lowest value that holds.
    pub fn lowest_held(self) -> f64 {
        self.exit.unwrap_or(self.enter)
    }

    pub(super) fn retuned(self, change: Retune) -> Self {
        Self { enter: change.enter.unwrap_or(self.enter), exit: change.exit.or(self.exit) }
    }

    pub(super) fn check(self) -> Result<()> {
        let (enter, exit) = (self.enter, self.lowest_held());
        if !(enter.is_finite() && exit.is_finite()) {
            let name = if enter.is_finite() { "exit" } else { "enter" };
            return Err(Error::config("bad-threshold", format!("{name} is not a finite number"))
                .help("write thresholds such as { enter: 0.8, exit: 0.6 }"));
        }
        if exit > enter {
            return Err(Error::config("bad-threshold", format!("exit {exit} is above enter {enter}"))
                .help("lower exit to enter or below"));
        }
        Ok(())
    }
}

/// What one clause makes of a decision. A number, not an enum, so that a loop over many has no branch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signal(pub u32);

impl Signal {
    /// Not active, so the next clause is tried.
    pub const MISS: Self = Self(0);
    /// Active only because its outcome was the previous one.
    pub const HOLD: Self = Self(1);
    /// Active.
    pub const ENTER: Self = Self(2);
    /// Its value is NaN, which must not pass for a miss.
    pub const FAULT: Self = Self(3);

    /// The hysteresis rule. `held` says whether the clause's outcome was the previous one.
    #[inline]
    pub fn of(value: f64, enter: f64, exit: f64, held: bool) -> Self {
        Signals::of(f64x4::splat(value), enter, exit, held).first()
    }
}

/// The signals of one clause on four decisions, as SIMD masks.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Signals {
    holds: u32x4,
    enters: u32x4,
    faults: u32x4,
}

#[inline(always)]
fn narrowed(mask: f64x4) -> u32x4 {
    cast(i16x8::from_i32x8_saturate(cast(mask)))
}

impl Signals {
    #[inline(always)]
    pub fn of(values: f64x4, enter: f64, exit: f64, held: bool) -> Self {
        let reaches = |threshold| narrowed(values.simd_ge(f64x4::splat(threshold)));
        let holds = if held { reaches(exit) } else { u32x4::ZERO };
        Self { holds, enters: reaches(enter), faults: narrowed(values.is_nan()) }
    }

    #[inline(always)]
    pub fn or_faults(self, faults: f64x4) -> Self {
        Self { faults: self.faults | narrowed(faults), ..self }
    }

    /// The number of each [`Signal`], with the bits of `mark` set in those that are not misses.
    #[inline(always)]
    pub fn numbers(self, mark: u32) -> u32x4 {
        let bit = |mask: u32x4, signal: Signal| mask & u32x4::splat(signal.0 | mark);
        bit(self.holds & !self.enters, Signal::HOLD)
            | (bit(self.enters, Signal::ENTER) | bit(self.faults, Signal::FAULT))
    }

    #[inline(always)]
    pub fn first(self) -> Signal {
        let [first, ..] = self.numbers(0).to_array();
        Signal(first)
    }
}
