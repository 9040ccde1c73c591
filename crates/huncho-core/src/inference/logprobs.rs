//! Asks a chat model for one token, and reads the answer from the probabilities that it gave each candidate.
//!
//! ```
//! use huncho_core::inference::logprobs::{Candidate, DEFAULT_MIN_COVERAGE, answer, prompt};
//! use huncho_core::question::{Question, RawAnswer};
//!
//! let urgent = Question::noul("Is it urgent?");
//! assert!(prompt(&urgent)?.contains("Reply with only Yes or No."));
//!
//! let listed = [("Yes", 0.5), (" yes", 0.1), ("No", 0.2), ("The", 0.1)];
//! let candidates = listed.map(|(token, p): (&str, f64)| Candidate { token: token.into(), logprob: p.ln() });
//! let RawAnswer::Noul { noul } = answer(&urgent, &candidates, DEFAULT_MIN_COVERAGE)? else { panic!() };
//! assert!((noul - 0.75).abs() < 1e-12);
//! # Ok::<(), huncho_core::Error>(())
//! ```

use super::distribution::{answer_from, option_count};
use super::{nothing_to_choose, text_of, unusable, wording};
use crate::question::{Question, RawAnswer};
use crate::{Error, Result};

/// The share of the model's probability that must fall on the offered replies, unless the caller names another.
pub const DEFAULT_MIN_COVERAGE: f64 = 0.5;

/// Labels may span tokens or share a prefix, so letters stand for them. Servers list at most 20 candidates.
/// "I" is left out because it is how a refusal starts.
const LETTERS: [&str; 20] =
    ["A", "B", "C", "D", "E", "F", "G", "H", "J", "K", "L", "M", "N", "O", "P", "Q", "R", "S", "T", "U"];

/// How far past 1 the listed probabilities may add up, since servers compute them in as few as 16 bits.
const ROUNDING: f64 = 0.02;

/// A token that the model weighed as the first of its reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// Its text.
    pub token: String,
    /// The natural logarithm of its probability.
    pub logprob: f64,
}

/// The reply that stands for each option of `question`.
fn replies(question: &Question) -> Result<&'static [&'static str]> {
    match (question, option_count(question)) {
        (Question::Noul { .. }, _) => Ok(&["Yes", "No"]),
        (_, 0) => Err(nothing_to_choose()),
        (_, count) => LETTERS.get(..count).ok_or_else(|| {
            Error::config("too-many-options", format!("it has {count} options, and logprobs can tell 20 apart"))
                .help("ask for a group first, then for an option within it")
        }),
    }
}

/// The text that follows the state: the question, its options and how to reply.
pub fn prompt(question: &Question) -> Result<String> {
    let replies = replies(question)?;
    let lettered = |letter: &str, option: &str| format!("{letter}. {option}");
    let (instructions, options): (_, Vec<String>) = match question {
        Question::Noul { instructions, criteria } => {
            let meanings = criteria.iter().flat_map(|criteria| [("Yes", &criteria.yes), ("No", &criteria.no)]);
            let lines =
                meanings.filter_map(|(word, meaning)| Some(format!("{word} means: {}", wording(meaning.as_ref()?)?)));
            (instructions, lines.collect())
        }
        Question::Choice { instructions, criteria } => {
            let lines = replies.iter().zip(criteria).map(|(letter, (label, description))| match wording(description) {
                Some(description) => lettered(letter, &format!("{label}: {description}")),
                None => lettered(letter, label),
            });
            (instructions, lines.collect())
        }
        Question::Score { instructions, criteria } => {
            let lines = replies.iter().zip(criteria).map(|(letter, level)| lettered(letter, &text_of(level)));
            (instructions, ["From lowest to highest:".to_owned()].into_iter().chain(lines).collect())
        }
    };
    let asked = wording(instructions).map(|text| format!("Question: {text}"));
    // The closing cue keeps a small model from starting a sentence.
    let request = format!("Reply with only {}.\nAnswer:", replies.join(" or "));
    Ok(asked.into_iter().chain(options).chain([request]).collect::<Vec<_>>().join("\n"))
}

/// Refuses a least coverage that is not a probability.
pub fn check_min_coverage(min_coverage: f64) -> Result<()> {
    if (0.0..=1.0).contains(&min_coverage) {
        return Ok(());
    }
    Err(Error::config("bad-coverage", "minCoverage must be a number from 0 to 1"))
}

/// The answer to `question` in the `candidates` for the first token of the reply to its [`prompt`].
///
/// Spellings of a reply add up, and an unlisted reply gets 0. It is an error when the replies together hold
/// less than `min_coverage` of the model's probability: the model then meant to say something else.
pub fn answer(question: &Question, candidates: &[Candidate], min_coverage: f64) -> Result<RawAnswer> {
    check_min_coverage(min_coverage)?;
    let replies = replies(question)?;
    let listed: f64 = candidates.iter().map(|candidate| candidate.logprob.exp()).sum();
    if listed.is_nan() || listed > 1.0 + ROUNDING {
        return Err(unusable("bad-logprobs", "the reply's logprobs are not probabilities: they add up to more than 1"));
    }
    let weight_of = |reply: &&str| {
        let spellings = candidates.iter().filter(|candidate| candidate.token.trim().eq_ignore_ascii_case(reply));
        spellings.fold(0.0, |sum, candidate| sum + candidate.logprob.exp())
    };
    let weights: Vec<f64> = replies.iter().map(weight_of).collect();
    let coverage: f64 = weights.iter().sum();
    if coverage < min_coverage || coverage == 0.0 {
        return Err(low_coverage(replies, candidates, coverage));
    }
    Ok(answer_from(question, &weights))
}

fn low_coverage(replies: &[&str], candidates: &[Candidate], coverage: f64) -> Error {
    let percent = (coverage * 100.0) as u32;
    let mut message = format!("the model gave only {percent}% of its probability to {}", replies.join(", "));
    if let Some(likeliest) = candidates.iter().max_by(|a, b| a.logprob.total_cmp(&b.logprob)) {
        message += &format!(" (its likeliest token was {:?})", likeliest.token.chars().take(40).collect::<String>());
    }
    unusable("low-coverage", message).help("turn thinking off, use a stronger model, or lower minCoverage")
}
