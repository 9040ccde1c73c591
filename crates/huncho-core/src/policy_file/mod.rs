//! Policies as YAML or JSON files, which give the same outcomes in Rust, on Node and in a browser.
//!
//! ```
//! use huncho_core::policy_file::PolicyFile;
//! use serde_json::json;
//!
//! let route = PolicyFile::parse("
//! name: support.route
//! questions:
//!   urgent: { type: noul, instructions: Must someone act on this right now? }
//! clauses:
//!   - { select: urgent.p, enter: 0.8, exit: 0.6, outcome: page }
//!   - { type: else, outcome: wait }
//! ")?.into_huncho()?;
//!
//! let answers = json!({ "urgent": { "type": "noul", "noul": 0.7 } });
//! assert_eq!(route.decide(&answers, Some("page"))?.outcome, "page");
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod edit;
mod format;
mod read;
mod write;

pub use edit::set_thresholds;
pub use format::PolicyFormat;
use indexmap::IndexMap;
use serde::Serialize;
pub use write::stringify;

use crate::answers::{Layout, QuestionOutline, Questions};
use crate::document::Document;
use crate::policy::Outline;
use crate::question::Question;
use crate::selector::{self, TextClauses};
use crate::{Diagnostic, Error, Huncho, Result};

/// The most clauses in a file.
pub const MAX_CLAUSES: usize = 2000;

/// What a policy file holds, checked.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct PolicyFile {
    /// The clauses, each with its text.
    pub outline: Outline,
    /// What the model is asked. A file without questions decides on answers that come from elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, unknown>"))]
    pub questions: Option<IndexMap<String, Question>>,
}

impl PolicyFile {
    /// Reads a file, and checks its selectors against its questions.
    pub fn parse(source: &str) -> Result<Self> {
        Ok(read::read(&Document::parse(source)?)?.0)
    }

    /// Reads a file, and finds clauses that can never win and a missing `else`.
    pub fn check(source: &str) -> Result<Vec<Diagnostic>> {
        let file = Self::parse(source)?;
        check(&file.outline, file.layout()?.as_ref(), &[], Some(source))
    }

    /// The huncho that the file describes, which must have questions.
    pub fn into_huncho(self) -> Result<Huncho> {
        let missing = || {
            Error::config("no-questions", format!("policy {:?} has no questions", self.outline.name)).help("add them")
        };
        let questions = Questions::new(self.questions.ok_or_else(missing)?)?;
        let policy = TextClauses::new(&self.outline, questions.layout())?.into_policy(self.outline);
        Ok(Huncho { questions, policy })
    }

    fn layout(&self) -> Result<Option<Layout>> {
        let layout = |questions: &IndexMap<String, Question>| {
            Layout::new(questions.iter().map(|(id, question)| QuestionOutline::of(id, question)))
        };
        self.questions.as_ref().map(layout).transpose()
    }
}

/// Finds clauses that can never win and a missing `else`. See [`selector::check`] for `functions`.
///
/// If the policy began as the file `source`, the findings have their places in it.
pub fn check(
    outline: &Outline,
    layout: Option<&Layout>,
    functions: &[u32],
    source: Option<&str>,
) -> Result<Vec<Diagnostic>> {
    let findings = selector::check(outline, layout, functions).into_iter();
    let Some(document) = source.map(Document::parse).transpose()? else {
        return Ok(findings.map(|finding| finding.1).collect());
    };
    let (_, places, fallbacks) = read::read(&document)?;
    let located = findings.map(|(clause, finding)| match clause.and_then(|clause| places.get(clause)) {
        Some(&place) => finding.at(document.location(place)),
        None => finding,
    });
    let replaced = fallbacks.iter().rev().skip(1).rev().map(|&id| {
        Diagnostic::error("never-wins", "this else can never win: a later one replaces it")
            .help("keep one")
            .at(document.location(id))
    });
    Ok(located.chain(replaced).collect())
}
