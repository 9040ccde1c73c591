//! Measures whether a model's probabilities mean what they say.
//!
//! ```
//! use huncho_core::calibrate::Calibrator;
//! use huncho_core::journal::Frame;
//! use huncho_core::labels::Truths;
//!
//! let record = |p| format!(r#"{{"huncho":"h","key":"k","outcome":"o","answers":{{"urgent":{{"type":"noul","noul":{p}}}}}}}"#);
//! let frame = Frame::parse([record(0.75), record(0.25)].join("\n"))?;
//!
//! let calibration = Calibrator::new("urgent", None, None)?.on_frame(&frame, &Truths::stated([Some(true), Some(false)]))?;
//! assert_eq!((calibration.brier, calibration.auc), (0.0625, 1.0));
//! # Ok::<(), huncho_core::Error>(())
//! ```

use serde::Serialize;

use crate::answers::{Kind, Shape, is_probability};
use crate::journal::Frame;
use crate::labels::Truths;
use crate::{Error, Result};

const DEFAULT_BUCKETS: f64 = 10.0;
/// The most buckets in a reliability diagram.
pub const MAX_BUCKETS: f64 = 1000.0;
const CONFIDENCE_EDGES: [f64; 6] = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

/// The records whose probability is from `lo` up to `hi`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReliabilityBin {
    /// The lower edge, which is in the bin.
    pub lo: f64,
    /// The upper edge, which is not, unless it is 1.
    pub hi: f64,
    /// How many.
    pub n: usize,
    /// What the model said, on average.
    pub mean_p: f64,
    /// How often it was so.
    pub observed: f64,
}

/// The records whose greater probability, of yes or of no, is from `lo` up to `hi`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
pub struct ConfidenceBand {
    /// The lower edge, which is in the band.
    pub lo: f64,
    /// The upper edge, which is not, unless it is 1.
    pub hi: f64,
    /// How many.
    pub n: usize,
    /// How often the likelier side was right.
    pub accuracy: f64,
}

/// How well one probability matched what happened. With no scored record, the figures are NaN.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Calibration {
    /// The records scored.
    pub n: usize,
    /// The mean squared error. Lower is better.
    pub brier: f64,
    /// How often the answer was yes.
    pub base_rate: f64,
    /// The Brier score of always saying `baseRate`, which a useful model beats.
    pub base_brier: f64,
    /// What was said beside what happened, by probability. Empty bins are left out.
    pub reliability: Vec<ReliabilityBin>,
    /// How often the model was right, by how sure it was. Empty bands are left out.
    pub accuracy_by_confidence: Vec<ConfidenceBand>,
    /// The mean negative log likelihood, with probabilities kept 2^-52 from 0 and 1.
    pub log_loss: f64,
    /// The expected calibration error: the mean gap in `reliability`, weighted by `n`.
    pub ece: f64,
    /// The chance that a yes got a higher probability than a no. NaN unless both occur.
    pub auc: f64,
}

/// Collects the probabilities of one question, or of one of its labels, with what happened.
#[derive(Debug)]
pub struct Calibrator {
    question: String,
    label: Option<String>,
    huncho: Option<String>,
    buckets: usize,
    samples: Vec<(f64, bool)>,
}

impl Calibrator {
    /// A choice or a score needs the `label` to score. `buckets` is a whole number, 10 by default.
    pub fn new(question: &str, label: Option<&str>, buckets: Option<f64>) -> Result<Self> {
        let buckets = buckets.unwrap_or(DEFAULT_BUCKETS);
        if !((1.0..=MAX_BUCKETS).contains(&buckets) && buckets.fract() == 0.0) {
            return Err(Error::config("bad-buckets", format!("calibrate: buckets is {buckets}"))
                .help(format!("give a whole number from 1 to {MAX_BUCKETS}")));
        }
        Ok(Self {
            question: question.into(),
            label: label.map(Into::into),
            huncho: None,
            buckets: buckets as usize,
            samples: Vec::new(),
        })
    }

    /// Leaves out the records of a frame that any other huncho wrote, if one is named.
    pub fn only(self, huncho: Option<String>) -> Self {
        Self { huncho, ..self }
    }

    /// Scores every record in `frame` that answers the question.
    #[inline]
    pub fn on_frame(mut self, frame: &Frame, truths: &Truths) -> Result<Calibration> {
        let sources: Vec<_> = frame.shapes.iter().map(|shape| self.source_in(shape)).collect();
        let only = self.huncho.as_ref().map(|name| frame.heads.hunchos.find(name.as_bytes()));
        let is_wanted = |huncho: u32| only.is_none_or(|only| only == Some(huncho));
        for (index, (head, _, numbers)) in frame.records().enumerate().filter(|(_, (head, ..))| is_wanted(head.huncho))
        {
            if let Some(&Some((kind, source))) = sources.get(head.shape as usize) {
                let p = source.and_then(|source| numbers.get(source)).copied().unwrap_or(f64::NAN);
                self.add(index, kind, p, truths)?;
            }
        }
        Ok(self.finish())
    }

    /// Scores a list of records, from the number of each one's [`Kind`] of answer and its probability.
    /// Any other number means that it has no answer.
    #[inline]
    pub fn on_columns(mut self, kinds: &[i8], ps: &[f64], truths: &Truths) -> Result<Calibration> {
        for (index, (&kind, &p)) in kinds.iter().zip(ps).enumerate() {
            if let Some(&kind) = Kind::ALL.get(kind as usize) {
                self.add(index, kind, p, truths)?;
            }
        }
        Ok(self.finish())
    }

    fn source_in(&self, shape: &Shape) -> Option<(Kind, Option<usize>)> {
        let answered = shape.answer(&self.question)?;
        let listed = || {
            answered
                .probabilities()
                .find(|(label, _)| self.label.as_ref().is_some_and(|wanted| wanted.as_bytes() == *label))
        };
        let kind = answered.kind?;
        Some((kind, if kind == Kind::Noul { Some(answered.start) } else { listed().map(|(_, source)| source) }))
    }

    /// Scores the record at `index`, whose answer is of `kind` and gave `p`. Skips it if either side is unknown.
    #[inline]
    pub fn add(&mut self, index: usize, kind: Kind, p: f64, truths: &Truths) -> Result<()> {
        if kind != Kind::Noul && self.label.is_none() && truths.is_known(index) {
            return Err(Error::config(
                "missing-label",
                format!("calibrate: question {:?} is a {}", self.question, kind.name()),
            )
            .help("say which of its labels or levels to score, as label"));
        }
        let happened = truths.is_right(index, kind, self.label.as_deref().unwrap_or_default())?;
        self.samples.extend(happened.filter(|_| is_probability(p)).map(|happened| (p, happened)));
        Ok(())
    }

    /// The figures for the records added.
    #[inline]
    pub fn finish(self) -> Calibration {
        let n = self.samples.len();
        let mean = |term: &dyn Fn(f64, f64) -> f64| {
            self.samples.iter().fold(0.0, |sum, &(p, happened)| sum + term(p, f64::from(happened))) / n as f64
        };
        let base_rate = mean(&|_, y| y);
        let reliability = reliability(&self.samples, self.buckets);
        Calibration {
            n,
            brier: mean(&|p, y| (p - y) * (p - y)),
            base_rate,
            base_brier: mean(&|_, y| (base_rate - y) * (base_rate - y)),
            accuracy_by_confidence: accuracy_by_confidence(&self.samples),
            log_loss: mean(&|p, y| -(if y == 1.0 { p } else { 1.0 - p }).clamp(f64::EPSILON, 1.0 - f64::EPSILON).ln()),
            ece: reliability.iter().fold(0.0, |sum, bin| sum + bin.n as f64 * (bin.mean_p - bin.observed).abs())
                / n as f64,
            auc: auc(&self.samples),
            reliability,
        }
    }
}

#[inline]
fn reliability(samples: &[(f64, bool)], buckets: usize) -> Vec<ReliabilityBin> {
    let edge = |index: usize| index as f64 / buckets as f64;
    let mut sums = vec![(0, 0.0, 0.0); buckets];
    for &(p, happened) in samples {
        // The product can round across an edge: 0.29 × 100 is below 29.
        let near = (p * buckets as f64) as usize;
        let index = near + usize::from(edge(near + 1) <= p) - usize::from(edge(near) > p);
        if let Some((n, said, observed)) = sums.get_mut(index.min(buckets - 1)) {
            (*n, *said, *observed) = (*n + 1, *said + p, *observed + f64::from(happened));
        }
    }
    let bin = |(index, (n, said, observed)): (usize, (usize, f64, f64))| {
        (n > 0).then(|| ReliabilityBin {
            lo: edge(index),
            hi: edge(index + 1),
            n,
            mean_p: said / n as f64,
            observed: observed / n as f64,
        })
    };
    sums.into_iter().enumerate().filter_map(bin).collect()
}

#[inline]
fn accuracy_by_confidence(samples: &[(f64, bool)]) -> Vec<ConfidenceBand> {
    let [_, inner @ .., _] = CONFIDENCE_EDGES;
    let mut counts = [(0, 0); CONFIDENCE_EDGES.len() - 1];
    for &(p, happened) in samples {
        if let Some((n, right)) = counts.get_mut(inner.iter().filter(|&&edge| edge <= p.max(1.0 - p)).count()) {
            (*n, *right) = (*n + 1, *right + usize::from((p >= 0.5) == happened));
        }
    }
    let edges = CONFIDENCE_EDGES.into_iter().zip(CONFIDENCE_EDGES.into_iter().skip(1));
    let band =
        |((lo, hi), (n, right))| (n > 0).then(|| ConfidenceBand { lo, hi, n, accuracy: right as f64 / n as f64 });
    edges.zip(counts).filter_map(band).collect()
}

/// The Mann-Whitney statistic, in which a tie counts half.
#[inline]
fn auc(samples: &[(f64, bool)]) -> f64 {
    // The bits of a probability sort as it does, and leave one free for the outcome.
    let mut sorted: Vec<u64> =
        samples.iter().map(|&(p, happened)| (p.abs().to_bits() << 1) | u64::from(happened)).collect();
    sorted.sort_unstable();
    let (mut wins, mut yeses, mut noes) = (0.0, 0.0, 0.0);
    for tied in sorted.chunk_by(|a, b| a >> 1 == b >> 1) {
        let tied_yeses = tied.iter().map(|sample| sample & 1).sum::<u64>() as f64;
        let tied_noes = tied.len() as f64 - tied_yeses;
        wins += tied_yeses * (noes + tied_noes / 2.0);
        (yeses, noes) = (yeses + tied_yeses, noes + tied_noes);
    }
    wins / (yeses * noes)
}
