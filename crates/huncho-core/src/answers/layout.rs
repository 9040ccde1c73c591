//! Checked answers are a row of numbers: the cells of each question in turn.
//!
//! | Question | Cells |
//! |---|---|
//! | noul | p, yes |
//! | choice | index of the label chosen, confidence, each label's probability |
//! | score | score, confidence, each level's probability, ratio, level |
//!
//! Many rows are kept as [`Columns`], so that loops over them use SIMD.
//!
//! Whoever fills a row writes [`ABSENT`] for what the answer leaves out and NaN for what is not a finite number.
//! [`Kind::settle`] checks the cells and computes the rest.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};
use wide::f64x4;

use crate::diagnostic::suggest;
use crate::question::Question;
use crate::{Error, Result};

/// The cell of a confidence or a probability that the answer does not give.
pub const ABSENT: f64 = f64::NEG_INFINITY;

/// The type of a question and of its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Yes or no.
    Noul,
    /// One of several labels.
    Choice,
    /// A place on a scale.
    Score,
}

impl Kind {
    /// Every kind, by its number.
    pub const ALL: [Self; 3] = [Self::Noul, Self::Choice, Self::Score];

    /// The `type` of a question or an answer, which is also the field that holds the answer's value.
    pub fn name(self) -> &'static str {
        match self {
            Self::Noul => "noul",
            Self::Choice => "choice",
            Self::Score => "score",
        }
    }

    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().as_bytes() == name)
    }

    /// Checks one question's `columns`, and computes those that follow from the others.
    /// Gives the first row that is not a valid answer.
    #[inline]
    pub fn settle(self, Columns { cells, stride, rows }: Columns<'_>) -> Option<usize> {
        // A score has four columns besides its levels.
        let top = (cells.len() / stride.max(1)) as f64 - 4.0 - 1.0;
        let mut columns =
            cells.chunks_exact_mut(stride.max(1)).map(|column| column.get_mut(..rows).unwrap_or_default());
        let Some(values) = columns.next() else { return Some(0) };
        let derive = |column: Option<&mut [f64]>, of: fn(f64, f64) -> f64| {
            column.into_iter().flatten().zip(&*values).for_each(|(cell, &value)| *cell = of(value, top));
        };
        match self {
            Self::Noul => {
                columns.for_each(|yes| {
                    yes.iter_mut().zip(&*values).for_each(|(yes, &p)| *yes = f64::from(u8::from(p >= 0.5)))
                });
                first_invalid(values, 0.0..=1.0, false)
            }
            Self::Choice => {
                let numbers = columns.filter_map(|column| first_invalid(column, 0.0..=1.0, true));
                numbers.chain(first_invalid(values, 0.0..=f64::MAX, false)).min()
            }
            Self::Score => {
                derive(columns.next_back(), |score, _| score.floor() + f64::from(score - score.floor() >= 0.5));
                derive(columns.next_back(), |score, top| score / top);
                first_invalid(values, 0.0..=top, false)
            }
        }
    }
}

/// Rows of cells, held a column after another.
#[derive(Debug)]
pub struct Columns<'a> {
    /// The columns.
    pub cells: &'a mut [f64],
    /// The length of each.
    pub stride: usize,
    /// How many of their rows are in use.
    pub rows: usize,
}

impl<'a> Columns<'a> {
    /// A single row.
    #[inline]
    pub fn row(cells: &'a mut [f64]) -> Self {
        Self { cells, stride: 1, rows: 1 }
    }
}

/// One row of [`Columns`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row<'a> {
    /// From its first cell on.
    pub cells: &'a [f64],
    pub stride: usize,
}

impl Row<'_> {
    #[inline]
    pub fn cell(self, index: usize) -> f64 {
        self.cells.get(index * self.stride).copied().unwrap_or(f64::NAN)
    }
}

/// The first cell that is outside `range`, and is not [`ABSENT`] where that is allowed.
#[inline]
fn first_invalid(column: &[f64], range: RangeInclusive<f64>, may_be_absent: bool) -> Option<usize> {
    let [low, high, absent] =
        [*range.start(), *range.end(), if may_be_absent { ABSENT } else { f64::NAN }].map(f64x4::splat);
    let are_valid = |cells: f64x4| ((cells.simd_ge(low) & cells.simd_le(high)) | cells.simd_eq(absent)).all();
    let valid = 4 * column.as_chunks().0.iter().take_while(|&&cells| are_valid(f64x4::from_array(cells))).count();
    column.iter().skip(valid).position(|&cell| !are_valid(f64x4::splat(cell))).map(|at| valid + at)
}

#[inline]
pub(crate) fn is_probability(p: f64) -> bool {
    (0.0..=1.0).contains(&p)
}

/// As much of a question as checking its answers takes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct QuestionOutline {
    /// The question's id.
    pub id: String,
    /// `noul`, `choice` or `score`.
    pub r#type: String,
    /// The labels of a choice, or the indexes of a score's levels.
    pub labels: Vec<String>,
}

impl QuestionOutline {
    pub(crate) fn of(id: &str, question: &Question) -> Self {
        let (kind, labels) = match question {
            Question::Noul { .. } => (Kind::Noul, Vec::new()),
            Question::Choice { criteria, .. } => (Kind::Choice, criteria.keys().cloned().collect()),
            Question::Score { criteria, .. } => {
                (Kind::Score, (0..criteria.len()).map(|level| level.to_string()).collect())
            }
        };
        Self { id: id.into(), r#type: kind.name().into(), labels }
    }

    /// Checks that the question can be answered.
    pub fn check(&self) -> Result<Kind> {
        let fault = |message: &str| Error::config("bad-question", format!("question {:?} {message}", self.id));
        match Kind::named(self.r#type.as_bytes()) {
            None => Err(fault(&format!("has the type {:?}", self.r#type))
                .help(suggest(&self.r#type, Kind::ALL.map(Kind::name)))),
            Some(Kind::Choice) if self.labels.is_empty() => {
                Err(fault("has no labels").help("list them as its criteria"))
            }
            Some(Kind::Score) if self.labels.len() < 2 => {
                Err(fault("has fewer than two levels").help("list at least two, lowest first"))
            }
            Some(kind) => Ok(kind),
        }
    }
}

/// One question's part of a row.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Field {
    pub id: String,
    pub kind: Kind,
    pub labels: Vec<String>,
    pub cells: Range<usize>,
}

impl Field {
    pub fn confidence(&self) -> usize {
        self.cells.start + 1
    }

    pub fn label_index(&self, label: &[u8]) -> Option<usize> {
        self.labels.iter().position(|offered| offered.as_bytes() == label)
    }

    pub fn probability(&self, label_index: usize) -> usize {
        self.cells.start + 2 + label_index
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Error {
        Error::answer("bad-answer", format!("question {:?}: {message}", self.id))
    }
}

/// Where each question's cells are in a row.
#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    pub(crate) fields: Vec<Field>,
}

impl Layout {
    /// Checks the questions and lays them out in order.
    pub fn new(questions: impl IntoIterator<Item = QuestionOutline>) -> Result<Self> {
        let mut layout = Self { fields: Vec::new() };
        for question in questions {
            let kind = question.check()?;
            let start = layout.width();
            let width = 2 + question.labels.len() + if kind == Kind::Score { 2 } else { 0 };
            layout.fields.push(Field { id: question.id, kind, labels: question.labels, cells: start..start + width });
        }
        Ok(layout)
    }

    /// The number of cells in a row.
    pub fn width(&self) -> usize {
        self.fields.last().map_or(0, |field| field.cells.end)
    }

    /// The kind and the cells of each question.
    pub fn parts(&self) -> impl Iterator<Item = (Kind, Range<usize>)> {
        self.fields.iter().map(|field| (field.kind, field.cells.clone()))
    }

    /// Settles every question. Gives the first row that is not valid, and the question at fault.
    #[inline]
    pub(crate) fn settle(&self, Columns { cells, stride, rows }: Columns<'_>) -> Option<(usize, &Field)> {
        let invalid = self.fields.iter().filter_map(|field| {
            let cells = cells.get_mut(field.cells.start * stride..field.cells.end * stride).unwrap_or_default();
            Some((field.kind.settle(Columns { cells, stride, rows })?, field))
        });
        invalid.min_by_key(|&(row, _)| row)
    }

    pub(crate) fn field(&self, id: &str) -> Result<&Field> {
        self.fields.iter().find(|field| field.id == id).ok_or_else(|| {
            Error::config("unknown-question", format!("there is no question {id:?}"))
                .help(suggest(id, self.fields.iter().map(|field| &field.id)))
        })
    }
}
