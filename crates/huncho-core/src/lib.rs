//! The policy layer for AI agents: the model answers, a policy that a person wrote decides, and any change to that
//! policy can be replayed over past decisions before it ships. Nothing here does I/O or reads a clock.
//!
//! ```
//! use huncho_core::answers::{Answers, Questions};
//! use huncho_core::journal::Frame;
//! use huncho_core::policy::{Policy, Retune, Thresholds};
//! use huncho_core::question::Question;
//! use huncho_core::Huncho;
//! use serde_json::json;
//!
//! let route = Huncho {
//!     questions: Questions::new([("urgent", Question::noul("Must someone act on this right now?"))])?,
//!     policy: Policy::new("support.route")
//!         .when(|a: &Answers| a.noul("urgent").map(|urgent| urgent.p), Thresholds::enter(0.8).exit(0.6), "page")?
//!         .otherwise("wait"),
//! };
//! let answers = json!({ "urgent": { "type": "noul", "noul": 0.85 } });
//! let outcome = route.decide(&answers, None)?.outcome;
//! assert_eq!(outcome, "page");
//!
//! let journal = json!({ "huncho": "support.route", "key": "T-1", "answers": answers, "outcome": outcome });
//! let stricter = route.with("page", Retune { enter: Some(0.9), exit: None })?;
//! let replay = stricter.replay(&Frame::parse(journal.to_string())?)?;
//! assert_eq!(replay.summary.transitions["page"]["wait"], 1);
//! # Ok::<(), huncho_core::Error>(())
//! ```

pub mod answers;
pub mod calibrate;
pub mod cases;
pub mod compose;
mod cuts;
pub mod diagnostic;
pub mod document;
mod error;
pub mod expression;
mod file_kind;
pub mod hash;
mod huncho;
pub mod inference;
pub mod journal;
mod json;
pub mod labels;
pub mod memory;
pub mod policy;
pub mod policy_file;
pub mod proposal;
pub mod question;
pub mod recording;
pub mod replay;
pub mod rules;
#[cfg(feature = "schemars")]
pub mod schemas;
pub mod selector;
pub mod settings;
mod sorting;
pub mod sweep;
pub mod table;
mod texts;
mod words;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use error::{Error, ErrorKind, Result};
pub use file_kind::FileKind;
pub use huncho::Huncho;
pub use texts::Texts;
