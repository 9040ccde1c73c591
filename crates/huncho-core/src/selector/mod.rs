//! Selectors and tests as text, such as `urgent.p` and `topic.is("billing", 0.7)`.
//!
//! They compute in `f64`, so a text and the equivalent function always agree.

mod check;
mod compile;
mod input;
mod term;

pub use check::check;
use compile::Compiler;
pub use compile::{Gives, MAX_TEXT_BYTES};
use input::Binding;
pub use input::{InputKind, SelectorInput};
use term::Term;

use crate::Result;
use crate::answers::{Answers, Layout, Row};
use crate::expression::{Span, SyntaxError};
use crate::policy::{Clause, Outline, Policy};
use crate::replay::Batch;

/// A compiled text, whose inputs the host reads from answers of any form.
#[derive(Debug, Clone)]
pub struct Selector {
    term: Term,
    inputs: Vec<(SelectorInput, Span)>,
}

impl Selector {
    /// Compiles `text`, which must give `wanted`.
    pub fn new(text: &str, wanted: Gives) -> Result<Self, SyntaxError> {
        let mut compiler = Compiler::default();
        Ok(Self { term: compiler.text(text, wanted)?, inputs: compiler.inputs })
    }

    /// Whether its value is simply its one input.
    pub fn is_input(&self) -> bool {
        matches!(self.term, Term::Input(_))
    }

    /// What it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &SelectorInput> {
        self.inputs.iter().map(|(input, _)| input)
    }

    /// Its value, with 1 and 0 for true and false, from that of each input. One that cannot be read is NaN.
    #[inline]
    pub fn value_of(&self, inputs: &[f64]) -> Result<f64> {
        self.value(|index| inputs.get(index).copied().unwrap_or(f64::NAN))
    }

    #[inline]
    fn value(&self, read: impl Fn(usize) -> f64) -> Result<f64> {
        self.term.value(&|index| match (read(index), self.inputs.get(index)) {
            (value, Some((input, _))) if value.is_nan() => Err(input.unreadable()),
            (value, _) => Ok(value),
        })
    }

    /// Checks it against the questions, and finds its inputs in their answers.
    pub fn bind(self, layout: &Layout) -> Result<BoundSelector, SyntaxError> {
        let bindings = self.inputs.iter().map(|(input, span)| input.bind(layout, span)).collect::<Result<_, _>>()?;
        Ok(BoundSelector { selector: self, bindings })
    }
}

/// A [`Selector`] that reads checked answers.
#[derive(Debug, Clone)]
pub struct BoundSelector {
    selector: Selector,
    bindings: Vec<Binding>,
}

impl BoundSelector {
    /// Its value on `answers`, which must be to the questions that it was bound to.
    pub fn value(&self, answers: &Answers) -> Result<f64> {
        self.on_row(answers.row())
    }

    #[inline]
    fn on_row(&self, row: Row<'_>) -> Result<f64> {
        self.selector.value(|index| self.bindings.get(index).map_or(f64::NAN, |binding| binding.read(row)))
    }
}

/// A clause whose selector, or whose tests, are text.
#[derive(Debug, Clone)]
pub struct TextClause {
    read: BoundSelector,
    hold: Option<BoundSelector>,
    numeric: bool,
}

impl TextClause {
    /// None if `clause` has no text.
    fn new(clause: &Clause, policy: &str, layout: &Layout) -> Result<Option<Self>> {
        let Some(text) = &clause.text else { return Ok(None) };
        let numeric = clause.thresholds.is_some();
        let bind = |text: &str| {
            let bound = Selector::new(text, if numeric { Gives::Number } else { Gives::Boolean })
                .and_then(|selector| selector.bind(layout));
            bound.map_err(|fault| fault_in(text, fault).within(clause.place(policy)))
        };
        Ok(Some(Self { read: bind(&text.read)?, hold: text.hold.as_deref().map(bind).transpose()?, numeric }))
    }

    #[inline]
    fn reading(&self, row: Row<'_>, held: bool) -> Result<f64> {
        let holds = || Ok(self.hold.as_ref().map(|hold| hold.on_row(row)).transpose()? == Some(1.0));
        let value = self.read.on_row(row)?;
        if self.numeric { Ok(value) } else { crate::policy::test_reading::of(value != 0.0, held, holds) }
    }
}

/// A fault in `text` itself, for a text that is in no file.
pub fn fault_in(text: &str, fault: SyntaxError) -> crate::Error {
    let at = crate::Location::of(text, fault.span.clone());
    fault.into_error(crate::ErrorKind::Config).at(at)
}

/// Reads a policy's text clauses into batches, so that a replay need not leave Rust.
#[derive(Debug, Clone)]
pub struct TextClauses(Vec<Option<TextClause>>);

impl TextClauses {
    /// Compiles those clauses of `outline` that have text.
    pub fn new(outline: &Outline, layout: &Layout) -> Result<Self> {
        outline
            .clauses
            .iter()
            .map(|clause| TextClause::new(clause, &outline.name, layout))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Fills their columns of readings, and leaves those of the other clauses.
    #[inline]
    pub fn read(&self, batch: &mut Batch) {
        for (index, clause) in self.0.iter().enumerate() {
            match clause {
                Some(TextClause {
                    read: BoundSelector { selector: Selector { term: Term::Input(_), .. }, bindings },
                    hold: None,
                    ..
                }) => {
                    for &binding in bindings {
                        // Each kind gets a loop of its own, with nothing left to decide inside it.
                        match binding {
                            Binding::Cell(cell) => batch.read_cell(index, cell),
                            Binding::CellOr(cell, absent) => {
                                batch.convert_cell(index, cell, |value| Binding::or(value, absent))
                            }
                            _ => batch.read_column(index, |row| binding.read(row)),
                        }
                    }
                }
                Some(clause) => {
                    batch.read_column(index, |row| crate::policy::read_ahead(|held| clause.reading(row, held)))
                }
                None => {}
            }
        }
    }

    /// The policy that `outline` describes. Clauses without text cannot be read, and fail if they are reached.
    pub(crate) fn into_policy(self, outline: Outline) -> Policy<Answers> {
        let reader = |clause: Option<TextClause>| {
            move |answers: &Answers, held| {
                clause.as_ref().map_or(Ok(f64::NAN), |clause| clause.reading(answers.row(), held))
            }
        };
        Policy::from_parts(outline, self.0.into_iter().map(reader))
    }
}
