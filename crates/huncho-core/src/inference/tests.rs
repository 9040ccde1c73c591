use serde_json::json;

use super::entailment::{self, Head};
use super::logprobs::{self, Candidate};
use super::similarity;
use crate::ErrorKind;
use crate::answers::Questions;
use crate::question::{Question, RawAnswer};

fn question(json: serde_json::Value) -> Question {
    serde_json::from_value(json).unwrap()
}

fn two_way() -> Head {
    Head::find([("entailment", 0), ("not_entailment", 1)]).unwrap()
}

#[test]
fn a_prompt_gives_the_question_its_options_and_the_form_of_the_reply() {
    let noul = question(json!({"type": "noul", "instructions": "Urgent?", "criteria": {"false": "It can wait"}}));
    assert_eq!(
        logprobs::prompt(&noul).unwrap(),
        "Question: Urgent?\nNo means: It can wait\nReply with only Yes or No.\nAnswer:"
    );
    let choice = question(json!({"type": "choice", "criteria": {"bug": null, "billing": ["refunds"]}}));
    assert_eq!(
        logprobs::prompt(&choice).unwrap(),
        "A. bug\nB. billing: [\"refunds\"]\nReply with only A or B.\nAnswer:"
    );
}

#[test]
fn hypotheses_are_statements() {
    let hypotheses =
        |json| entailment::hypotheses(&question(json)).map_err(|error| error.diagnostic().code.to_string());
    assert_eq!(
        hypotheses(json!({"type": "noul", "criteria": {"false": "Calm.", "true": "Cross."}})).unwrap(),
        ["Cross.", "Calm."]
    );
    assert_eq!(
        hypotheses(json!({"type": "choice", "criteria": {"bug": " ", "billing": "refunds."}})).unwrap(),
        ["This example is about bug.", "This example is about refunds."]
    );
    for lacking in [
        json!({"type": "noul", "instructions": "Urgent?"}),
        json!({"type": "noul", "criteria": {"true": "Cross.", "false": ""}}),
        json!({"type": "score", "criteria": ["Calm.", null]}),
    ] {
        assert_eq!(hypotheses(lacking).unwrap_err(), "needs-criteria");
    }
}

#[test]
fn a_three_way_head_sets_entailment_against_contradiction() {
    let head = Head::find([("CONTRADICTION", 0), ("NEUTRAL", 1), ("ENTAILMENT", 2)]).unwrap();
    let logits = [1.0, 50.0, 1.0 + 3.0_f64.ln(), 2.0, -50.0, 2.0];
    let answer = entailment::answer(&Question::noul(""), head, &logits).unwrap();
    assert!(matches!(answer, RawAnswer::Noul { noul } if (noul - 0.75).abs() < 1e-12), "{answer:?}");
    assert_eq!(Head::find([("POSITIVE", 0), ("NEGATIVE", 1)]).unwrap_err().kind(), ErrorKind::Config);
}

#[test]
fn logits_that_are_short_or_not_finite_are_no_answer() {
    for logits in [&[][..], &[1.0, 0.0], &[1.0, 0.0, 1.0], &[f64::NAN, 0.0, 1.0, 0.0], &[f64::MAX, f64::MIN, 0.0, 0.0]]
    {
        assert_eq!(entailment::answer(&Question::noul(""), two_way(), logits).unwrap_err().kind(), ErrorKind::Provider);
    }
}

#[test]
fn every_answer_is_one_that_a_policy_accepts() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..500 {
        let count = random.usize(2..=8);
        let options = || (0..count).map(|i| i.to_string());
        let asked = if random.bool() { Question::choice("", options()) } else { Question::score("", options()) };
        let scale = 10.0_f64.powi(random.i32(-2..4));
        let logits: Vec<f64> = (0..count * 2).map(|_| (random.f64() - 0.5) * scale).collect();
        let letters = "ABCDEFGH".chars().take(count);
        let candidates: Vec<_> = letters
            .map(|letter| Candidate { token: letter.into(), logprob: -2.1 - random.f64() * scale / 2.0 })
            .collect();
        let questions = Questions::new([("q", asked.clone())]).unwrap();
        for answer in [entailment::answer(&asked, two_way(), &logits), logprobs::answer(&asked, &candidates, 0.0)] {
            let answer = json!(answer.unwrap());
            let total: f64 = answer["probabilities"].as_object().unwrap().values().filter_map(|p| p.as_f64()).sum();
            assert!((total - 1.0).abs() < 1e-12, "{answer}");
            questions.wrap(&json!({"q": answer})).unwrap();
        }
    }
}

#[test]
fn similarity_is_the_softmax_of_twenty_cosines() {
    let answer = similarity::answer(&Question::noul(""), &[2.0, 0.0, 4.0, 3.0, 30.0, 40.0]).unwrap();
    let expected = 1.0 / (1.0 + (20.0_f64 * (0.6 - 0.8)).exp());
    assert!(matches!(answer, RawAnswer::Noul { noul } if (noul - expected).abs() < 1e-12), "{answer:?}");
    for unusable in [&[][..], &[1.0, 1.0, 1.0, 1.0], &[0.0, 1.0, 1.0], &[1.0, f64::NAN, 1.0]] {
        assert_eq!(similarity::answer(&Question::noul(""), unusable).unwrap_err().kind(), ErrorKind::Provider);
    }
}
