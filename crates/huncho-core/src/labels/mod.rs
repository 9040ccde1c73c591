//! What really happened, joined to decisions by their ids.
//!
//! ```
//! use huncho_core::journal::Frame;
//! use huncho_core::labels::Labels;
//!
//! let frame = Frame::parse(r#"{"id":"d-1","huncho":"route","key":"T-1","outcome":"wait"}"#)?;
//! let truths = Labels::parse(r#"{"id":"d-1","t":"2027-01-02T09:00:00Z","truth":"page"}"#)?.join(&frame);
//! assert_eq!(truths.is_due(0, "page")?, Some(true));
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod latest;
mod reader;
mod time;
mod truths;

use serde::{Deserialize, Serialize};

pub use latest::Labels;
pub use reader::LabelReader;
pub use time::ParseTime;
pub use truths::Truths;

/// What really happened, as a label says it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Truth {
    /// Whether a yes-or-no question, or the outcome being swept, was right.
    Boolean(bool),
    /// The right label or outcome.
    Text(String),
    /// The right level of a score.
    Number(f64),
}

/// What really happened in one decision.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct Label {
    /// The decision's id.
    pub id: String,
    /// When it was labelled. Of the labels for one decision, the latest counts.
    pub t: String,
    /// What was right.
    pub truth: Truth,
    /// A remark for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}
