use serde::Serialize;

use crate::Error;
use crate::answers::{ABSENT, Field, Kind, Layout, Row};
use crate::diagnostic::suggest;
use crate::expression::{Span, SyntaxError};

/// How an input is read from what its path leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    /// As a number.
    Number,
    /// As true or false.
    Boolean,
    /// As whether it is the label.
    Equals,
    /// As a choice's probability for the label.
    Probability,
}

/// One value that a selector reads from the answers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct SelectorInput {
    /// The keys that lead to it.
    pub path: Vec<String>,
    /// How it is read.
    pub kind: InputKind,
    /// The label, for the kinds that have one.
    pub label: String,
}

/// Where an input is in a row of checked answers.
#[derive(Debug, Clone, Copy)]
pub(super) enum Binding {
    Cell(usize),
    /// A cell, and what it reads as when the answer left it out.
    CellOr(usize, f64),
    /// Whether a cell has this value.
    Equals(usize, f64),
    Constant(f64),
}

impl Binding {
    #[inline]
    pub fn or(cell: f64, absent: f64) -> f64 {
        if cell == ABSENT { absent } else { cell }
    }

    #[inline]
    pub fn read(self, row: Row<'_>) -> f64 {
        let cell = |index: usize| row.cell(index);
        match self {
            Self::Cell(index) => cell(index),
            Self::CellOr(index, absent) => Self::or(cell(index), absent),
            Self::Equals(index, value) => f64::from(cell(index) == value),
            Self::Constant(value) => value,
        }
    }
}

fn parts_of(field: &Field) -> Vec<(&'static str, InputKind, Binding)> {
    use InputKind::{Boolean, Equals, Number};
    let (start, end) = (field.cells.start, field.cells.end);
    let confidence = ("confidence", Number, Binding::CellOr(field.confidence(), f64::NAN));
    match field.kind {
        Kind::Noul => vec![("p", Number, Binding::Cell(start)), ("yes", Boolean, Binding::Cell(start + 1))],
        Kind::Choice => vec![("choice", Equals, Binding::Cell(start)), confidence],
        Kind::Score => vec![
            ("score", Number, Binding::Cell(start)),
            ("ratio", Number, Binding::Cell(end - 2)),
            ("level", Number, Binding::Cell(end - 1)),
            ("levels", Number, Binding::Constant(field.labels.len() as f64)),
            confidence,
        ],
    }
}

impl SelectorInput {
    /// Finds the input among the questions' answers. `span` is where it is written.
    pub(super) fn bind(&self, layout: &Layout, span: &Span) -> Result<Binding, SyntaxError> {
        let fault = |message: String, help: String| SyntaxError::new(span.clone(), message, help);
        let (id, rest) = self.path.split_first().map_or(("", &[][..]), |(id, rest)| (id, rest));
        let field = layout.field(id).map_err(|error| {
            fault(error.diagnostic().message.clone(), error.diagnostic().help.clone().unwrap_or_default())
        })?;
        let label = || {
            let unknown =
                || fault(format!("question {id:?} has no label {:?}", self.label), suggest(&self.label, &field.labels));
            field.label_index(self.label.as_bytes()).ok_or_else(unknown)
        };
        if self.kind == InputKind::Probability && field.kind == Kind::Choice && rest.is_empty() {
            return Ok(Binding::CellOr(field.probability(label()?), 0.0));
        }
        let parts = parts_of(field);
        match parts.iter().find(|(name, ..)| self.kind != InputKind::Probability && *rest == [*name]) {
            Some(&(_, InputKind::Equals, _)) if self.kind == InputKind::Equals => {
                Ok(Binding::Equals(field.cells.start, label()? as f64))
            }
            Some(&(_, kind, binding)) if kind == self.kind => Ok(binding),
            Some(&(name, kind, _)) => Err(match kind {
                InputKind::Boolean => {
                    fault(format!("{id}.{name} is true or false"), format!("use it as a test, or read {id}.p"))
                }
                InputKind::Equals => {
                    fault(format!("{id}.{name} is a label"), format!("compare it, as in {id}.{name} = \"…\""))
                }
                _ => fault(format!("{id}.{name} is a number"), format!("compare it, as in {id}.{name} >= 0.5")),
            }),
            None => {
                let calls = if field.kind == Kind::Choice { &["p(\"…\")", "is(\"…\")"][..] } else { &[] };
                let offered: Vec<_> = calls
                    .iter()
                    .copied()
                    .chain(parts.iter().map(|part| part.0))
                    .map(|name| format!("{id}.{name}"))
                    .collect();
                Err(fault(
                    format!("question {id:?} is a {}, and has no such value", field.kind.name()),
                    format!("use {}", offered.join(", ")),
                ))
            }
        }
    }

    /// The least and the greatest value that it can have.
    pub(super) fn range(&self, layout: &Layout) -> Option<(f64, f64)> {
        let field = layout.field(self.path.first()?).ok()?;
        match (field.kind, self.path.get(1).map(String::as_str)) {
            (Kind::Score, Some("score" | "level")) => Some((0.0, field.labels.len() as f64 - 1.0)),
            (Kind::Score, Some("levels" | "confidence")) => None,
            _ => Some((0.0, 1.0)),
        }
    }

    #[cold]
    pub(super) fn unreadable(&self) -> Error {
        let wanted = match self.kind {
            InputKind::Number => "a number",
            InputKind::Boolean => "true or false",
            InputKind::Equals => "a label",
            InputKind::Probability => "the answer to a choice",
        };
        Error::answer("bad-answer", format!("{} is missing or is not {wanted}", self.path.join(".")))
            .help("check the answers against what the selector reads")
    }
}
