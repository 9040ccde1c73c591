//! Replays recorded calls of tables, rules, nets and supervisors. They share a journal with hunchos' decisions.
//!
//! ```
//! use huncho_core::recording::{Replayer, Subject};
//! use huncho_core::rules::Rules;
//!
//! let stricter = Rules::load(
//!     "rules:
//!        - name: back_off
//!          regime: [NOMINAL]
//!          condition: {metric: retries, op: '>', threshold: 3}
//!          action: {knob: delay, scope: tools, value: 2, ttl_s: 30}",
//! )?;
//! let record = r#"{"huncho":"agent","kind":"rules","key":"a","run":"1","fresh":true,
//!     "regime":"NOMINAL","now":0,"metrics":{"retries":4},"outcome":"no action"}"#;
//!
//! let mut replayer = Replayer::new("agent", Subject::Rules(stricter.start()));
//! replayer.push(0, record)?;
//! let transitions = replayer.summary().counts.transitions;
//! assert_eq!(transitions["no action"]["delay@tools=2 for 30s (back_off)"], 1);
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod facts;
mod fields;
mod frames;
mod members;
mod outcome;
mod record;
mod replayer;
mod runs;
mod summary;
mod tables;

use std::sync::Arc;

pub use outcome::{FAILED, outcome_of};
pub use record::{Recording, RecordingKind};
pub use replayer::Replayer;
pub use summary::{Obstacle, RecordingFindings, RecordingSummary};

use crate::rules::{ProtocolRun, RulesRun, SupervisorRun};
use crate::table::Table;
use crate::table::dmn::Model;

/// The policy to replay with. A run must be one that has just been started.
#[derive(Debug, Clone)]
pub enum Subject {
    /// A table.
    Table(Arc<Table>),
    /// The decision at a position in a DMN model.
    Decision(Arc<Model>, usize),
    /// Rules.
    Rules(RulesRun),
    /// A net.
    Protocol(ProtocolRun),
    /// A supervisor.
    Supervisor(SupervisorRun),
}

impl Subject {
    fn kind(&self) -> RecordingKind {
        match self {
            Self::Table(_) => RecordingKind::Table,
            Self::Decision(..) => RecordingKind::Dmn,
            Self::Rules(_) => RecordingKind::Rules,
            Self::Protocol(_) => RecordingKind::Protocol,
            Self::Supervisor(_) => RecordingKind::Supervisor,
        }
    }
}
