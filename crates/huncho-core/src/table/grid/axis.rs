//! Cuts all the values that a column could hold into classes that none of its cells can tell apart.
//!
//! The constants in the cells cut each type into single values and the gaps around them. One sample stands for each
//! class, so what a cell does on a class is found by testing the sample, and never worked out a second way.

use std::ops::Range;

use crate::cuts::Cuts;
use crate::sorting::{sorted, sorted_by};
use crate::table::feel::{Estimate, Kind, Logic, Number, Scope, Temporal, Test, Unit, Value};
use crate::words::Words;

const DATE: Kind = Kind::Temporal(Unit::Date);
const INSTANT: Kind = Kind::Temporal(Unit::Instant);
/// [`Axis`] relies on the order of the first three.
const KINDS: [Kind; 11] = [
    Kind::Number,
    Kind::Text,
    Kind::Boolean,
    DATE,
    Kind::Null,
    INSTANT,
    Kind::Temporal(Unit::Time),
    Kind::Temporal(Unit::Duration),
    Kind::Temporal(Unit::Months),
    Kind::List,
    Kind::Record,
];

/// What a cell does on a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outcome {
    Miss,
    Match,
    Fault,
}

/// The values of one type. Its classes are: below the first cut, the first cut, between the first two, and so on.
#[derive(Debug)]
pub struct Line {
    pub kind: Kind,
    pub first: usize,
    pub cuts: Vec<Value<'static>>,
}

impl Line {
    pub fn classes(&self) -> Range<usize> {
        self.first..self.first + 2 * self.cuts.len() + 1
    }

    fn class_of(&self, value: &Value) -> usize {
        let found = self.cuts.binary_search_by(|cut| cut.sort_order(value));
        self.first + found.map_or_else(|gap| 2 * gap, |cut| 2 * cut + 1)
    }
}

#[derive(Debug)]
pub struct Axis {
    pub lines: Vec<Line>,
    /// A value of each class, or `None` if it has none, as between one day and the next.
    pub samples: Vec<Option<Value<'static>>>,
    /// The cuts of the numbers, whose classes come first, as floats.
    floats: Cuts,
    /// Whether every cut is the shortest text of its float, so that a float which equals one is that cut.
    floats_are_exact: bool,
    /// The cuts of the strings, whose classes come second.
    texts: Words,
    /// Whether a cell names a date or an instant, beside which some strings act as dates.
    dated: bool,
    /// Whether a cell names a day, beside which an instant acts as its day.
    by_day: bool,
}

fn as_date(value: &Value) -> Option<Value<'static>> {
    value.day().map(|day| Value::Temporal(Temporal(Unit::Date, day)))
}

impl Axis {
    pub fn new(constants: &[&Value<'static>]) -> Self {
        let dated = constants.iter().any(|it| matches!(it.kind(), DATE | INSTANT));
        let by_day = constants.iter().any(|it| it.kind() != INSTANT && it.day().is_some());
        let (mut lines, mut samples) = (Vec::new(), Vec::new());
        for kind in KINDS {
            let cuts: Vec<Value> = match kind {
                Kind::Null | Kind::List | Kind::Record => Vec::new(),
                Kind::Boolean => vec![Value::Boolean(false), Value::Boolean(true)],
                DATE => constants.iter().filter_map(|it| as_date(it)).collect(),
                _ => constants.iter().filter(|it| it.kind() == kind).map(|&it| it.clone()).collect(),
            };
            let mut cuts = sorted_by(&cuts, Value::sort_order);
            cuts.dedup();
            let (first, mut low) = (samples.len(), None);
            for cut in &cuts {
                let acts_as_date = kind == Kind::Text && dated && cut.day().is_some();
                samples.extend([between(kind, low, Some(cut)), (!acts_as_date).then(|| cut.clone())]);
                low = Some(cut);
            }
            samples.push(between(kind, low, None));
            lines.push(Line { kind, first, cuts });
        }
        let (mut floats, mut texts, mut floats_are_exact) = (Vec::new(), Words::default(), true);
        for cut in lines.iter().flat_map(|line| &line.cuts) {
            match cut {
                Value::Number(number) => {
                    floats.push(number.to_f64());
                    floats_are_exact &= number.is_float();
                }
                Value::Text(text) => drop(texts.intern(text.as_bytes())),
                _ => {}
            }
        }
        Self { lines, samples, floats: Cuts::new(floats), floats_are_exact, texts, dated, by_day }
    }

    fn line(&self, kind: Kind) -> Option<&Line> {
        self.lines.iter().find(|line| line.kind == kind)
    }

    fn has_cuts(&self, kind: Kind) -> bool {
        self.line(kind).is_some_and(|line| !line.cuts.is_empty())
    }

    /// Whether every value has a class. One that some cells take as a day and others do not has none.
    pub fn is_total(&self) -> bool {
        !(self.dated && self.has_cuts(Kind::Text) || self.by_day && self.has_cuts(INSTANT))
    }

    pub fn class_of(&self, value: &Value) -> Option<usize> {
        match value {
            Value::Text(text) => self.class_of_named_text(text.as_bytes()),
            Value::Number(number) if number.is_float() => self.class_of_float(number.to_f64()),
            _ => None,
        }
        .or_else(|| self.search(value))
    }

    /// The class of the number that a finite float stands for, unless that takes a look at a long cut's digits.
    #[inline]
    pub fn class_of_float(&self, float: f64) -> Option<usize> {
        let (below, next) = self.floats.place(float);
        let on_cut = next == Some(float);
        (self.floats_are_exact || !on_cut).then_some(2 * below + usize::from(on_cut))
    }

    /// The strings that the cells name, unless they might act as dates.
    #[inline]
    pub fn plain_texts(&self) -> Option<&Words> {
        (!self.dated).then_some(&self.texts)
    }

    /// The class of a string that is among the [`plain_texts`](Self::plain_texts).
    #[inline]
    pub fn class_of_named_text(&self, text: &[u8]) -> Option<usize> {
        Some(self.class_of_text_cut(self.plain_texts()?.find(text)? as usize))
    }

    #[inline]
    pub fn class_of_text_cut(&self, position: usize) -> usize {
        self.first_text_class() + 2 * position + 1
    }

    #[inline]
    pub fn class_of_flag(&self, flag: bool) -> usize {
        let first = self.first_text_class() + 2 * self.texts.len() + 1;
        first + 2 * usize::from(flag) + 1
    }

    #[inline]
    fn first_text_class(&self) -> usize {
        2 * self.floats.len() + 1
    }

    fn search(&self, value: &Value) -> Option<usize> {
        let kind = value.kind();
        let date = (kind == Kind::Text && self.dated || kind == INSTANT && self.by_day).then(|| as_date(value));
        match date.flatten() {
            Some(_) if self.has_cuts(kind) => None,
            Some(date) => Some(self.line(DATE)?.class_of(&date)),
            None => Some(self.line(kind)?.class_of(value)),
        }
    }

    /// The class of a number, if no cut is within the bounds of its estimate.
    #[inline]
    pub fn class_near(&self, estimate: Estimate) -> Option<usize> {
        let (below, next) = self.floats.place(estimate.low());
        next.is_none_or(|cut| cut > estimate.high()).then_some(2 * below)
    }

    /// The classes at which the outcome of `test` changes, starting with class 0. Its constants must be among the cuts.
    pub fn runs(&self, test: &Test, logic: Logic) -> Vec<(usize, Outcome)> {
        let Some(constants) = test.constants() else {
            // Arithmetic that failed at load fails again. A DMN cell that reads names may match, and is tested later.
            return vec![(0, if logic == Logic::Strict { Outcome::Fault } else { Outcome::Match })];
        };
        let mut starts: Vec<usize> = self.lines.iter().map(|line| line.first).collect();
        for constant in constants {
            for cut in [Some(constant), as_date(constant).as_ref()].into_iter().flatten() {
                let class = self.line(cut.kind()).map_or(0, |line| line.class_of(cut));
                starts.extend([class, class + 1]);
            }
        }
        starts.push(self.samples.len());
        let starts = sorted(&starts);
        let scope = Scope::empty(logic);
        let mut runs: Vec<(usize, Outcome)> = Vec::new();
        for (&start, &end) in starts.iter().zip(starts.iter().skip(1)) {
            let Some(sample) = self.samples.get(start..end).and_then(|run| run.iter().flatten().next()) else {
                continue;
            };
            let outcome = match test.holds(sample, &scope) {
                Ok(true) => Outcome::Match,
                Err(_) if logic == Logic::Strict => Outcome::Fault,
                _ => Outcome::Miss,
            };
            match runs.last() {
                None => runs.push((0, outcome)),
                Some(last) if last.1 != outcome => runs.push((start, outcome)),
                Some(_) => {}
            }
        }
        runs
    }
}

/// A value of `kind` strictly between two others, plain enough to serve as an example.
fn between(kind: Kind, low: Option<&Value>, high: Option<&Value>) -> Option<Value<'static>> {
    let inside = |it: &Value| {
        low.is_none_or(|low| low.sort_order(it).is_lt()) && high.is_none_or(|high| high.sort_order(it).is_gt())
    };
    match kind {
        Kind::Null => Some(Value::Null),
        Kind::Boolean => None,
        Kind::List => Some(Value::List([].into())),
        Kind::Record => Some(Value::Record([].into())),
        Kind::Number => {
            let [low, high] = [low, high].map(|end| if let Some(Value::Number(it)) = end { Some(it) } else { None });
            Number::between(low, high).map(Value::Number)
        }
        Kind::Text => {
            let stem = if let Some(Value::Text(text)) = low { text.as_ref() } else { "" };
            let candidates = [("", "other"), ("", "another"), (stem, "?"), (stem, ""), (stem, " "), (stem, "\0")];
            candidates.into_iter().map(|(stem, end)| Value::Text([stem, end].concat().into())).find(inside)
        }
        Kind::Temporal(unit) => {
            let counts = [low, high].map(|end| if let Some(Value::Temporal(it)) = end { Some(it.1) } else { None });
            let near = |step: i64| match counts {
                [Some(low), _] => low.checked_add(step),
                [_, Some(high)] => high.checked_sub(step),
                _ => Some(0),
            };
            let steps: &[i64] = if matches!(unit, Unit::Date | Unit::Months) { &[1] } else { &[1_000_000, 1] };
            let counts = steps.iter().filter_map(|&step| near(step)).chain([0]);
            let is_bounded = low.is_some() && high.is_some();
            let near = counts.map(|count| Temporal(unit, count)).filter(|it| is_bounded || it.is_plain());
            near.map(Value::Temporal).find(inside)
        }
    }
}
