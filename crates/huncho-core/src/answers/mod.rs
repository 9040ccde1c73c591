//! Checks a model's answers against the questions, and gives them in the form that selectors read.
//!
//! ```
//! use huncho_core::answers::Questions;
//! use huncho_core::question::Question;
//! use serde_json::json;
//!
//! let questions = Questions::new([("urgent", Question::noul("Must someone act now?"))])?;
//! let answers = questions.wrap(&json!({ "urgent": { "type": "noul", "noul": 0.9 } }))?;
//! assert!(answers.noul("urgent")?.yes);
//!
//! let error = questions.wrap(&json!({ "urgent": { "type": "noul", "noul": 7 } })).unwrap_err();
//! assert_eq!(error.to_string(), r#"question "urgent": noul is 7; it must be from 0 to 1"#);
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod layout;
mod plan;
mod shape;

use std::sync::Arc;

use indexmap::IndexMap;
pub use layout::{ABSENT, Columns, Kind, Layout, QuestionOutline};
pub(crate) use layout::{Field, Row, is_probability};
pub(crate) use plan::{Offered, Plan};
use serde::Serialize;
pub(crate) use shape::{Shape, Source};

use crate::hash::stable_hash;
use crate::json::Token;
use crate::question::Question;
use crate::words::Words;
use crate::{Error, Result};

/// Questions by id, checked.
#[derive(Debug, Clone)]
pub struct Questions {
    by_id: IndexMap<String, Question>,
    layout: Arc<Layout>,
    hash: String,
}

impl Questions {
    /// Checks that each question can be answered.
    pub fn new(questions: impl IntoIterator<Item = (impl Into<String>, Question)>) -> Result<Self> {
        let by_id: IndexMap<String, Question> =
            questions.into_iter().map(|(id, question)| (id.into(), question)).collect();
        let layout = Layout::new(by_id.iter().map(|(id, question)| QuestionOutline::of(id, question)))?;
        Ok(Self { hash: stable_hash(&by_id)?, by_id, layout: Arc::new(layout) })
    }

    /// The questions, to send to a model.
    pub fn by_id(&self) -> &IndexMap<String, Question> {
        &self.by_id
    }

    /// The `questionsHash` of a record.
    pub fn hash(&self) -> &str {
        &self.hash
    }

    pub(crate) fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// Checks `raw`, a map of question id to [`RawAnswer`](crate::question::RawAnswer). Extra answers are ignored.
    pub fn wrap(&self, raw: &impl Serialize) -> Result<Answers> {
        let json = serde_json::to_string(raw).map_err(|error| Error::answer("bad-answer", error.to_string()))?;
        Answers::from_json(self.layout.clone(), &json)
    }
}

/// The checked answers to one set of questions.
#[derive(Debug, Clone)]
pub struct Answers {
    layout: Arc<Layout>,
    row: Vec<f64>,
}

/// The answer to a yes-or-no question.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NoulAnswer {
    /// The probability of yes.
    pub p: f64,
    /// Whether `p` is at least 0.5.
    pub yes: bool,
}

/// The answer to a choice.
#[derive(Debug, Clone, Copy)]
pub struct ChoiceAnswer<'a> {
    /// The label chosen.
    pub choice: &'a str,
    /// How sure the model is, if it said.
    pub confidence: Option<f64>,
    labels: &'a [String],
    probabilities: &'a [f64],
}

/// The answer to a score.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ScoreAnswer {
    /// From 0 to `levels - 1`.
    pub score: f64,
    /// The score on a scale from 0 to 1.
    pub ratio: f64,
    /// The nearest level, rounding half up.
    pub level: usize,
    /// The number of levels.
    pub levels: usize,
    /// How sure the model is, if it said.
    pub confidence: Option<f64>,
}

impl ChoiceAnswer<'_> {
    /// The probability of `label`, or 0 if the answer does not list it.
    pub fn p(&self, label: &str) -> f64 {
        let listed = self.labels.iter().zip(self.probabilities).find(|(offered, _)| *offered == label);
        listed.and_then(|(_, &p)| given(p)).unwrap_or(0.0)
    }

    /// Whether `label` was chosen, with a probability of at least `min`.
    pub fn is(&self, label: &str, min: f64) -> bool {
        self.choice == label && self.p(label) >= min
    }
}

fn given(cell: f64) -> Option<f64> {
    cell.is_finite().then_some(cell)
}

impl Answers {
    /// Checks raw answers that are JSON text.
    pub fn from_json(layout: Arc<Layout>, json: &str) -> Result<Self> {
        let (shape, sources) = Shape::of(json);
        let mut words = Words::default();
        let numbers: Vec<f64> = sources.into_iter().map(|source| source.map(Token::from).number(&mut words)).collect();
        Ok(Self { row: Plan::row(&layout, &shape, &numbers, &words)?, layout })
    }

    pub(crate) fn row(&self) -> Row<'_> {
        Row { cells: &self.row, stride: 1 }
    }

    pub(crate) fn load(&mut self, row: Row<'_>) {
        self.row.iter_mut().enumerate().for_each(|(index, cell)| *cell = row.cell(index));
    }

    pub(crate) fn blank(layout: Arc<Layout>) -> Self {
        Self { row: vec![0.0; layout.width()], layout }
    }

    /// The answer to the yes-or-no question `id`.
    pub fn noul(&self, id: &str) -> Result<NoulAnswer> {
        match self.cells(id)? {
            (Field { kind: Kind::Noul, .. }, &[p, yes]) => Ok(NoulAnswer { p, yes: yes == 1.0 }),
            (field, _) => Err(other_kind(field)),
        }
    }

    /// The answer to the choice `id`.
    pub fn choice(&self, id: &str) -> Result<ChoiceAnswer<'_>> {
        match self.cells(id)? {
            (Field { kind: Kind::Choice, labels, .. }, [index, confidence, probabilities @ ..]) => {
                let choice = labels.get(*index as usize).map_or("", String::as_str);
                Ok(ChoiceAnswer { choice, confidence: given(*confidence), labels, probabilities })
            }
            (field, _) => Err(other_kind(field)),
        }
    }

    /// The answer to the score `id`.
    pub fn score(&self, id: &str) -> Result<ScoreAnswer> {
        match self.cells(id)? {
            (Field { kind: Kind::Score, labels, .. }, &[score, confidence, .., ratio, level]) => Ok(ScoreAnswer {
                score,
                ratio,
                level: level as usize,
                levels: labels.len(),
                confidence: given(confidence),
            }),
            (field, _) => Err(other_kind(field)),
        }
    }

    fn cells(&self, id: &str) -> Result<(&Field, &[f64])> {
        let field = self.layout.field(id)?;
        Ok((field, self.row.get(field.cells.clone()).unwrap_or_default()))
    }
}

fn other_kind(field: &Field) -> Error {
    let kind = field.kind.name();
    Error::config("wrong-kind", format!("question {:?} is a {kind}", field.id)).help(format!("read it with {kind}()"))
}
