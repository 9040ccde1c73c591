//! Reads an answer from how near each option's [hypothesis](super::entailment::hypotheses) lies to the state in an
//! embedding model's space. This compares subject matter, and misses negation.
//!
//! ```
//! use huncho_core::inference::similarity::answer;
//! use huncho_core::question::{Question, RawAnswer};
//!
//! let topic = Question::choice("What is it about?", ["billing", "bugs"]);
//! let (state, billing, bugs) = ([0.1, 0.9], [1.0, 0.0], [0.0, 1.0]);
//! let chosen = answer(&topic, [state, billing, bugs].as_flattened())?;
//! assert!(matches!(chosen, RawAnswer::Choice { choice, .. } if choice == "bugs"));
//! # Ok::<(), huncho_core::Error>(())
//! ```

use super::distribution::{answer_from_scores, option_count};
use super::{nothing_to_choose, unusable};
use crate::Result;
use crate::question::{Question, RawAnswer};

/// The factor on cosines with which sentence-transformers models are trained.
const SCALE: f64 = 20.0;

fn cosine(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

/// The answer to `question` in `embeddings`: the state's vector, then one of the same length for each option.
pub fn answer(question: &Question, embeddings: &[f64]) -> Result<RawAnswer> {
    let count = option_count(question);
    if count == 0 {
        return Err(nothing_to_choose());
    }
    let width = embeddings.len() / (count + 1);
    let scores = embeddings
        .split_at_checked(width)
        .filter(|(_, options)| width > 0 && options.len() == width * count)
        .map(|(state, options)| options.chunks(width).map(|option| SCALE * cosine(state, option)).collect::<Vec<_>>())
        .filter(|scores| scores.iter().all(|score| score.is_finite()))
        .ok_or_else(|| unusable("bad-embeddings", "the model did not give a usable embedding of each text"))?;
    Ok(answer_from_scores(question, &scores))
}
