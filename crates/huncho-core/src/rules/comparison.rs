//! A metric against a threshold: the condition of a rule and the guard of a transition.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

use super::metrics::{Metrics, Names};
use crate::diagnostic::{excerpt, suggest};
use crate::{Diagnostic, Error, Result};

/// How a metric is compared, without tolerance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub enum ComparisonOperator {
    /// Above the threshold.
    #[serde(rename = ">")]
    Above,
    /// At or above it.
    #[serde(rename = ">=")]
    AtLeast,
    /// Below it.
    #[serde(rename = "<")]
    Below,
    /// At or below it.
    #[serde(rename = "<=")]
    AtMost,
    /// Exactly at it.
    #[serde(rename = "==")]
    Equal,
}

impl ComparisonOperator {
    /// The operator as it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Above => ">",
            Self::AtLeast => ">=",
            Self::Below => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
        }
    }

    pub(super) fn parse(symbol: &str) -> Result<Self> {
        let all = [Self::Above, Self::AtLeast, Self::Below, Self::AtMost, Self::Equal];
        all.into_iter().find(|operator| operator.symbol() == symbol).ok_or_else(|| {
            Error::config("unknown-operator", format!("unknown operator {:?}", excerpt(symbol))).help(match symbol {
                "" => "quote it, as in op: \">\", since a bare > starts a block of text in YAML",
                _ => "use one of \">\", \">=\", \"<\", \"<=\", \"==\"",
            })
        })
    }
}

/// The closed range of values of one metric that pass. Between doubles, every operator is such a range.
#[derive(Debug, Clone, Copy)]
pub(super) struct Interval {
    pub metric: usize,
    pub low: f64,
    pub high: f64,
}

impl Interval {
    #[inline]
    pub fn holds(&self, values: &[f64]) -> bool {
        values.get(self.metric).is_some_and(|value| (self.low..=self.high).contains(value))
    }

    /// Whether both can hold at once.
    pub fn allows(&self, other: &Self) -> bool {
        self.metric != other.metric || (self.low <= other.high && other.low <= self.high)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Comparison {
    pub interval: Interval,
    operator: ComparisonOperator,
    threshold: f64,
    /// Where it is written.
    pub span: Range<usize>,
}

impl Comparison {
    pub fn new(metric: usize, operator: ComparisonOperator, threshold: f64, span: Range<usize>) -> Self {
        let (low, high) = match operator {
            ComparisonOperator::Above => (threshold.next_up(), f64::INFINITY),
            ComparisonOperator::AtLeast => (threshold, f64::INFINITY),
            ComparisonOperator::Below => (f64::NEG_INFINITY, threshold.next_down()),
            ComparisonOperator::AtMost => (f64::NEG_INFINITY, threshold),
            ComparisonOperator::Equal => (threshold, threshold),
        };
        Self { interval: Interval { metric, low, high }, operator, threshold, span }
    }

    pub fn text(&self, names: &Names) -> String {
        format!("{} {} {}", excerpt(names.name(self.interval.metric)), self.operator.symbol(), self.threshold)
    }

    pub fn explain(&self, names: &Names, metrics: &dyn Metrics, values: &[f64]) -> ComparisonResult {
        let metric = names.name(self.interval.metric);
        ComparisonResult {
            metric: metric.into(),
            op: self.operator,
            threshold: self.threshold,
            value: metrics.metric(metric),
            holds: self.interval.holds(values),
        }
    }
}

/// How a condition or a guard came out.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct ComparisonResult {
    /// The key that was read, with its layer if it has one.
    pub metric: String,
    /// The operator.
    pub op: ComparisonOperator,
    /// What the value is compared with.
    pub threshold: f64,
    /// The value, unless the metric is missing.
    pub value: Option<f64>,
    /// Whether it passed.
    pub holds: bool,
}

impl fmt::Display for ComparisonResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { metric, op, threshold, .. } = self;
        match (self.value, self.holds) {
            (None, _) => write!(f, "the metric {metric:?} is missing"),
            (Some(value), true) => write!(f, "{metric} is {value}, which is {} {threshold}", op.symbol()),
            (Some(value), false) => write!(f, "{metric} is {value}, not {} {threshold}", op.symbol()),
        }
    }
}

/// The finding, if there is one, that `reader` reads a metric which will not be supplied.
pub(super) fn unsupplied(reader: &str, metric: &str, supplied: &Names) -> Option<Diagnostic> {
    supplied.position(metric).is_none().then(|| {
        let message = format!("{reader} reads the metric {:?}, which is not supplied", excerpt(metric));
        Diagnostic::error("unknown-metric", message).help(suggest(metric, supplied.list()))
    })
}
