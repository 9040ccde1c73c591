use super::text_of;
use crate::question::{Question, RawAnswer};

/// The highest probability less the second highest: the confidence of a model that states none.
///
/// ```
/// assert_eq!(huncho_core::inference::margin(&[0.25, 0.75, 0.0]), 0.5);
/// ```
pub fn margin(probabilities: &[f64]) -> f64 {
    let (first, second) =
        probabilities.iter().fold((0.0_f64, 0.0_f64), |(first, second), &p| (first.max(p), second.max(first.min(p))));
    (first - second).clamp(0.0, 1.0)
}

/// How many ways there are to answer: yes and no, the labels, or the levels.
pub(super) fn option_count(question: &Question) -> usize {
    match question {
        Question::Noul { .. } => 2,
        Question::Choice { criteria, .. } => criteria.len(),
        Question::Score { criteria, .. } => criteria.len(),
    }
}

/// The answer whose probabilities are in proportion to `weights`: one for each option, with a positive sum.
pub(super) fn answer_from(question: &Question, weights: &[f64]) -> RawAnswer {
    let total: f64 = weights.iter().sum();
    let ps: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
    let confidence = margin(&ps);
    match question {
        Question::Noul { .. } => RawAnswer::Noul { noul: ps.first().copied().unwrap_or(f64::NAN) },
        Question::Choice { criteria, .. } => {
            let labelled = || criteria.keys().cloned().zip(ps.iter().copied());
            let best = labelled().reduce(|best, next| if next.1 > best.1 { next } else { best });
            RawAnswer::Choice { choice: best.unwrap_or_default().0, probabilities: labelled().collect(), confidence }
        }
        Question::Score { criteria, .. } => {
            let mean: f64 = ps.iter().enumerate().map(|(level, p)| level as f64 * p).sum();
            let keys = || (0..criteria.len()).map(|level| level.to_string());
            RawAnswer::Score {
                // Rounding can carry the sum a hair past the top level.
                score: mean.min(criteria.len().saturating_sub(1) as f64),
                probabilities: keys().zip(ps).collect(),
                confidence,
                legend: Some(keys().zip(criteria.iter().map(|level| text_of(level).into_owned())).collect()),
            }
        }
    }
}

/// The answer whose probabilities are the softmax of `scores`: a finite one for each option.
pub(super) fn answer_from_scores(question: &Question, scores: &[f64]) -> RawAnswer {
    let top = scores.iter().copied().fold(f64::MIN, f64::max);
    answer_from(question, &scores.iter().map(|score| (score - top).exp()).collect::<Vec<_>>())
}
