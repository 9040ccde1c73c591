//! Words each option as a statement, and reads the answer from how strongly a classifier finds that the state entails it.
//!
//! ```
//! use huncho_core::inference::entailment::{Head, answer, hypotheses};
//! use huncho_core::question::{Question, RawAnswer};
//!
//! let topic = Question::choice("What is it about?", ["billing", "bugs"]);
//! assert_eq!(hypotheses(&topic)?, ["This example is about billing.", "This example is about bugs."]);
//!
//! let head = Head::find([("entailment", 0), ("not_entailment", 1)])?;
//! let chosen = answer(&topic, head, &[-1.0, 2.0, 3.0, -2.0])?;
//! assert!(matches!(chosen, RawAnswer::Choice { choice, .. } if choice == "bugs"));
//! # Ok::<(), huncho_core::Error>(())
//! ```

use serde_json::Value;

use super::distribution::{answer_from_scores, option_count};
use super::{nothing_to_choose, unusable, wording};
use crate::question::{NoulCriteria, Question, RawAnswer};
use crate::{Error, Result};

/// Which of a classifier's logits speak for and against a hypothesis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Head {
    entailed: usize,
    denied: usize,
    width: usize,
}

impl Head {
    /// Finds them among the classifier's labels, each given with the index of its logit.
    pub fn find<'a>(labels: impl IntoIterator<Item = (&'a str, usize)>) -> Result<Self> {
        let labels: Vec<(&str, usize)> = labels.into_iter().collect();
        let index_of = |name: &str| labels.iter().find(|(label, _)| label.eq_ignore_ascii_case(name)).map(|&(_, i)| i);
        match (index_of("entailment"), index_of("not_entailment").or_else(|| index_of("contradiction"))) {
            (Some(entailed), Some(denied)) => Ok(Self { entailed, denied, width: labels.len() }),
            _ => Err(Error::config("not-a-zero-shot-model", "the model is not a zero-shot classifier")
                .help("use one whose labels are entailment and either not_entailment or contradiction")),
        }
    }

    fn score(self, logits: &[f64]) -> Option<f64> {
        Some(logits.get(self.entailed)? - logits.get(self.denied)?).filter(|score| score.is_finite())
    }
}

/// A statement about the state for each option of `question`. A classifier cannot follow instructions, so they are unused.
pub fn hypotheses(question: &Question) -> Result<Vec<String>> {
    let statement = |content: &Value| wording(content).map(String::from);
    match question {
        _ if option_count(question) == 0 => Err(nothing_to_choose()),
        Question::Noul { criteria, .. } => {
            let NoulCriteria { yes, no } = criteria.clone().unwrap_or_default();
            [yes, no].iter().map(|side| statement(side.as_ref()?)).collect::<Option<_>>().ok_or_else(|| {
                Error::config(
                    "needs-criteria",
                    "a classifier compares two statements and cannot answer a bare question",
                )
                .help(r#"add both criteria, such as { true: "The writer is angry.", false: "The writer is pleased." }"#)
            })
        }
        Question::Choice { criteria, .. } => Ok(criteria
            .iter()
            .map(|(label, description)| {
                let subject = wording(description).unwrap_or(label.into());
                format!("This example is about {}.", subject.trim().trim_end_matches('.'))
            })
            .collect()),
        Question::Score { criteria, .. } => criteria.iter().map(statement).collect::<Option<_>>().ok_or_else(|| {
            Error::config("needs-criteria", "a level is empty")
                .help(r#"write each as a statement, such as "The customer is calm.""#)
        }),
    }
}

/// The answer to `question` in the classifier's `logits` for each of its [`hypotheses`], one row after another.
pub fn answer(question: &Question, head: Head, logits: &[f64]) -> Result<RawAnswer> {
    let count = option_count(question);
    if count == 0 {
        return Err(nothing_to_choose());
    }
    let scores = Some(logits)
        .filter(|logits| Some(logits.len()) == count.checked_mul(head.width))
        .and_then(|logits| logits.chunks(head.width).map(|row| head.score(row)).collect::<Option<Vec<f64>>>())
        .ok_or_else(|| unusable("bad-logits", "the model did not give a finite logit for each of its labels"))?;
    Ok(answer_from_scores(question, &scores))
}
