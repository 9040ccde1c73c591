//! Fits stored answers to the current questions.

use super::layout::{ABSENT, Field, Kind, Layout, is_probability};
use super::shape::Shape;
use crate::diagnostic::{excerpt, suggest};
use crate::words::Words;
use crate::{Error, Result};

/// How the numbers of one [`Shape`] become a row. What is the same for every such record is checked once, here.
#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    /// From a number to its cell.
    copies: Vec<(usize, usize)>,
    absent: Vec<usize>,
    /// From the word chosen to its cell, and the question's index.
    choices: Vec<(usize, usize, usize)>,
}

/// For each question, the index of each word among its labels: NaN for a word that it does not offer.
#[derive(Debug, Clone, Default)]
pub(crate) struct Offered(Vec<Vec<f64>>);

impl Offered {
    /// Catches up with `words`, which grow as a journal is read.
    pub fn update(&mut self, layout: &Layout, words: &Words) {
        self.0.resize(layout.fields.len(), Vec::new());
        for (indexes, field) in self.0.iter_mut().zip(&layout.fields).filter(|(_, field)| field.kind == Kind::Choice) {
            let index = |word: usize| field.label_index(words.get(word as u32)).map_or(f64::NAN, |index| index as f64);
            indexes.extend((indexes.len()..words.len()).map(index));
        }
    }

    #[inline]
    fn index(&self, question: usize, word: f64) -> f64 {
        let known = self.0.get(question).and_then(|indexes| indexes.get(word as usize));
        known.filter(|_| !word.is_nan()).copied().unwrap_or(f64::NAN)
    }
}

impl Plan {
    pub fn new(layout: &Layout, shape: &Shape) -> Result<Self> {
        let mut plan = Self::default();
        for (question, field) in layout.fields.iter().enumerate() {
            let kind = field.kind.name();
            let answered = shape.answer(&field.id).ok_or_else(|| {
                field
                    .fault("there is no answer")
                    .help("a model must answer every question, and a replay cannot add one")
            })?;
            if answered.kind != Some(field.kind) {
                let found = answered.kind.map_or("has no known type".into(), |kind| format!("is a {}", kind.name()));
                return Err(field.fault(format!("the answer {found}")).help(format!("it must have the type {kind:?}")));
            }
            if field.kind == Kind::Choice && answered.labels.is_none() {
                return Err(field
                    .fault("the answer has no probabilities")
                    .help("give an object of label to probability"));
            }
            match field.kind {
                Kind::Choice => plan.choices.push((answered.start, field.cells.start, question)),
                Kind::Noul | Kind::Score => plan.copies.push((answered.start, field.cells.start)),
            }
            if field.kind == Kind::Noul {
                continue;
            }
            let mut sources = vec![None; 1 + field.labels.len()];
            let mut fill = |index: usize, source| sources.get_mut(index).map(|slot| *slot = Some(source));
            if answered.has_confidence {
                fill(0, answered.start + 1);
            }
            for (label, source) in answered.probabilities() {
                match field.label_index(label) {
                    Some(index) => drop(fill(1 + index, source)),
                    None if field.kind == Kind::Choice => {
                        return Err(not_offered(field, &String::from_utf8_lossy(label)));
                    }
                    None => {}
                }
            }
            for (source, cell) in sources.into_iter().zip(field.confidence()..) {
                match source {
                    Some(source) => plan.copies.push((source, cell)),
                    None => plan.absent.push(cell),
                }
            }
        }
        Ok(plan)
    }

    /// Fills `row` from a record's `numbers` and checks it.
    #[inline]
    pub fn fill(
        &self,
        layout: &Layout,
        numbers: &[f64],
        offered: &Offered,
        words: &Words,
        row: &mut [f64],
    ) -> Result<()> {
        let number = |source: usize| numbers.get(source).copied().unwrap_or(f64::NAN);
        let mut set = |cell: usize, value: f64| row.get_mut(cell).into_iter().for_each(|cell| *cell = value);
        self.copies.iter().for_each(|&(source, cell)| set(cell, number(source)));
        self.absent.iter().for_each(|&cell| set(cell, ABSENT));
        self.choices.iter().for_each(|&(source, cell, question)| set(cell, offered.index(question, number(source))));
        layout.settle(row).map_or(Ok(()), |field| Err(self.invalid(field, numbers, words, row)))
    }

    #[cold]
    fn invalid(&self, field: &Field, numbers: &[f64], words: &Words, row: &[f64]) -> Error {
        let cell = |index: usize| row.get(index).copied().unwrap_or(f64::NAN);
        let out_of_range = |what: &str, value: f64, top: usize| {
            let found = if value.is_nan() { "not a finite number".into() } else { value.to_string() };
            field.fault(format!("{what} is {found}")).help(format!("it must be from 0 to {top}"))
        };
        let value = cell(field.cells.start);
        match field.kind {
            Kind::Noul => out_of_range("noul", value, 1),
            Kind::Score => out_of_range("score", value, field.labels.len() - 1),
            Kind::Choice if value.is_nan() => {
                let chosen = self.choices.iter().find(|choice| choice.1 == field.cells.start);
                match chosen.and_then(|choice| numbers.get(choice.0)).filter(|word| !word.is_nan()) {
                    Some(&word) => not_offered(field, &words.text(word as u32)),
                    None => field.fault("choice is not a label").help(suggest("", &field.labels)),
                }
            }
            Kind::Choice => {
                let mut listed =
                    field.labels.iter().enumerate().map(|(index, label)| (label, cell(field.probability(index))));
                match listed.find(|&(_, p)| !is_probability(p) && p != ABSENT) {
                    Some((label, p)) => out_of_range(&format!("the probability of {label:?}"), p, 1),
                    None => out_of_range("confidence", cell(field.confidence()), 1),
                }
            }
        }
    }
}

fn not_offered(field: &Field, label: &str) -> Error {
    field.fault(format!("the label {:?} was not offered", excerpt(label))).help(suggest(label, &field.labels))
}
