use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{excerpt, suggest};
use crate::{Error, ErrorKind, Result};

/// How a system is doing, by rising severity.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "UPPERCASE")]
pub enum Regime {
    /// All is well.
    #[default]
    Nominal,
    /// Worse than it should be.
    Degraded,
    /// On the way back from `Critical`.
    Recovery,
    /// Failing.
    Critical,
}

impl Regime {
    /// Every regime. `regime as usize` is its position here.
    pub const ALL: [Self; 4] = [Self::Nominal, Self::Degraded, Self::Recovery, Self::Critical];

    /// The name, in upper case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nominal => "NOMINAL",
            Self::Degraded => "DEGRADED",
            Self::Recovery => "RECOVERY",
            Self::Critical => "CRITICAL",
        }
    }
}

impl FromStr for Regime {
    type Err = Error;

    /// Reads a name in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|regime| regime.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(ErrorKind::Type, "unknown-regime", format!("unknown regime {:?}", excerpt(name)))
                .help(suggest(name, Self::ALL.map(Self::name)))
        })
    }
}

impl fmt::Display for Regime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of regimes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Regimes(u8);

impl Regimes {
    pub fn with(self, regime: Regime) -> Self {
        Self(self.0 | 1 << regime as u8)
    }

    pub fn contains(self, regime: Regime) -> bool {
        self.0 & 1 << regime as u8 != 0
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
