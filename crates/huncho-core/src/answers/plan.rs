//! Fits stored answers to the current questions.

use super::layout::{ABSENT, Columns, Field, Kind, Layout, is_probability};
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

    /// Fills a row for each of `starts`, which say where the records' `numbers` are.
    /// `cells` begins at the first such row, and its columns are `stride` apart.
    #[inline]
    pub fn fill(&self, numbers: &[f64], starts: &[u32], offered: &Offered, cells: &mut [f64], stride: usize) {
        let number = |start: u32, source: usize| numbers.get(start as usize + source).copied().unwrap_or(f64::NAN);
        #[inline]
        fn column<'a>(
            cells: &'a mut [f64],
            from: usize,
            starts: &'a [u32],
        ) -> impl Iterator<Item = (&'a mut f64, &'a u32)> {
            cells.get_mut(from..).unwrap_or_default().iter_mut().zip(starts)
        }
        for &(source, cell) in &self.copies {
            column(cells, cell * stride, starts).for_each(|(cell, &start)| *cell = number(start, source));
        }
        for &cell in &self.absent {
            column(cells, cell * stride, starts).for_each(|(cell, _)| *cell = ABSENT);
        }
        for &(source, cell, question) in &self.choices {
            let indexes = offered.0.get(question).map_or(&[][..], Vec::as_slice);
            let index = |word: f64| {
                Shape::word_in(word).and_then(|word| indexes.get(word as usize)).copied().unwrap_or(f64::NAN)
            };
            column(cells, cell * stride, starts).for_each(|(cell, &start)| *cell = index(number(start, source)));
        }
    }

    /// The checked row of one record.
    pub fn row(layout: &Layout, shape: &Shape, numbers: &[f64], words: &Words) -> Result<Vec<f64>> {
        let (plan, mut offered, mut row) = (Self::new(layout, shape)?, Offered::default(), vec![0.0; layout.width()]);
        offered.update(layout, words);
        plan.fill(numbers, &[0], &offered, &mut row, 1);
        match layout.settle(Columns::row(&mut row)) {
            Some((_, field)) => Err(plan.invalid(field, numbers, words, &row)),
            None => Ok(row),
        }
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
                match chosen.and_then(|choice| Shape::word_in(*numbers.get(choice.0)?)) {
                    Some(word) => not_offered(field, &words.text(word)),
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
