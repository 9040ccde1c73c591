//! Proposes a policy file from a journal alone.
//!
//! ```
//! use huncho_core::journal::Frame;
//!
//! let line = |p: f64, outcome: &str| {
//!     format!(r#"{{"huncho":"route","key":"{p}","outcome":"{outcome}","answers":{{"urgent":{{"type":"noul","noul":{p}}}}}}}"#)
//! };
//! let frame = Frame::parse([line(0.83, "page"), line(0.76, "wait")].join("\n"))?;
//! assert!(huncho_core::proposal::propose(&frame, None)?.contains("select: urgent.p, enter: 0.8"));
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod cut;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::answers::{Kind, Shape};
use crate::journal::Frame;
use crate::policy::{Clause, ClauseText, Outline, Thresholds};
use crate::selector::{Gives, Selector};
use crate::{Error, Result};
use cut::{Cut, best_cut};

/// The search takes time in proportion to records × selectors × outcomes², so each has a bound.
const MOST_RECORDS: usize = 4000;
const MOST_SELECTORS: usize = 64;
const MOST_OUTCOMES: usize = 12;

/// One of the records that the proposal is fitted to.
struct Example<'a> {
    shape: &'a Shape,
    numbers: &'a [f64],
    outcome: u32,
    previous: u32,
}

/// A question that every record answers, and each label that its answers list.
struct Asked {
    id: String,
    kind: Kind,
    labels: BTreeSet<String>,
}

/// A selector's text, and its value for each example.
type Candidate = (String, Vec<f64>);

/// A policy file with the questions that the records of `huncho` answer, and a clause for each common outcome.
/// Without a name, it is for the huncho that has the most records with answers.
pub fn propose(frame: &Frame, huncho: Option<&str>) -> Result<String> {
    let named = frame.hunchos().zip(0..).filter(|((name, _), _)| huncho.is_none_or(|wanted| wanted == name));
    let mut hunchos: Vec<_> = named.map(|((name, count), id)| (std::cmp::Reverse(count), name, id)).collect();
    while let Some(most) = hunchos.iter().min().cloned() {
        hunchos.retain(|other| other.2 != most.2);
        let (count, name, id) = most;
        let questions = questions_of(frame, id);
        if questions.is_empty() {
            continue;
        }
        frame.refuse_broken(frame.sound_length(id))?;
        let own = frame.records().filter(|(head, ..)| head.huncho == id);
        let examples: Vec<_> = own
            .step_by(count.0.div_ceil(MOST_RECORDS).max(1))
            .filter_map(|(head, row, numbers)| {
                let shape = frame.shapes.get_index(head.shape as usize)?;
                Some(Example { shape, numbers, outcome: row.outcome, previous: row.previous })
            })
            .collect();
        let outline = fit(frame, name, &examples, &candidates(&questions, &examples));
        return crate::policy_file::stringify(&outline, &declared(&questions).to_string());
    }
    let whose = huncho.map(|name| format!(" for {name:?}")).unwrap_or_default();
    Err(Error::config("nothing-to-propose", format!("the journal has no question that every record{whose} answers"))
        .help("give the policy file that made it"))
}

fn questions_of(frame: &Frame, huncho: u32) -> Vec<Asked> {
    let mut used = vec![false; frame.shapes.len()];
    for (head, ..) in frame.records().filter(|(head, ..)| head.huncho == huncho) {
        used.get_mut(head.shape as usize).into_iter().for_each(|used| *used = true);
    }
    let shapes = || frame.shapes.iter().zip(&used).filter_map(|(shape, &used)| used.then_some(shape));
    let asked = shapes().next().into_iter().flat_map(Shape::answers).filter_map(|first| {
        let (id, kind) = (String::from_utf8(first.id.clone()).ok()?, first.kind?);
        let mut labels = BTreeSet::new();
        for shape in shapes() {
            let answer = shape.answer(&id).filter(|answer| answer.kind == first.kind)?;
            labels.extend(answer.probabilities().map(|(label, _)| String::from_utf8_lossy(label).into_owned()));
        }
        (kind == Kind::Noul || labels.len() > 1).then_some(Asked { id, kind, labels })
    });
    asked.collect()
}

fn declared(questions: &[Asked]) -> Value {
    let declare = |Asked { id, kind, labels }: &Asked| {
        let mut question = Map::new();
        question.insert("type".into(), kind.name().into());
        question.insert("instructions".into(), "(not in the journal)".into());
        let criteria = match kind {
            Kind::Noul => None,
            Kind::Choice => Some(labels.iter().map(|label| (label.clone(), Value::Null)).collect()),
            Kind::Score => Some((0..labels.len()).map(|level| json!(format!("level {level}"))).collect()),
        };
        question.extend(criteria.map(|criteria: Value| ("criteria".into(), criteria)));
        (id.clone(), Value::Object(question))
    };
    questions.iter().map(declare).collect()
}

/// Each probability and score, and then their complements, which so lose a tie.
fn candidates(questions: &[Asked], examples: &[Example<'_>]) -> Vec<Candidate> {
    let mut plain = Vec::new();
    for Asked { id, kind, labels } in questions {
        let mut add = |text: String, label: Option<&str>, scale: f64| {
            let value = |Example { shape, numbers, .. }: &Example<'_>| {
                let answer = shape.answer(id)?;
                let listed = |label: &str| Some(answer.probabilities().find(|(each, _)| *each == label.as_bytes())?.1);
                numbers.get(label.map_or(Some(answer.start), listed)?).filter(|value| value.is_finite()).copied()
            };
            // An id that is no plain name would read as some other expression.
            let is_name = id.chars().all(|each| each.is_alphanumeric() || each == '_');
            if plain.len() < MOST_SELECTORS && is_name && Selector::new(&text, Gives::Number).is_ok() {
                plain.push((text, examples.iter().map(|each| value(each).unwrap_or(0.0) / scale).collect::<Vec<_>>()));
            }
        };
        match kind {
            Kind::Noul => add(format!("{id}.p"), None, 1.0),
            Kind::Choice => labels.iter().for_each(|label| add(format!("{id}.p({})", json!(label)), Some(label), 1.0)),
            Kind::Score => add(format!("{id}.ratio"), None, labels.len() as f64 - 1.0),
        }
    }
    let complement = |(text, values): &Candidate| (format!("1 - {text}"), values.iter().map(|v| 1.0 - v).collect());
    let complements: Vec<_> = plain.iter().map(complement).collect();
    [plain, complements].concat()
}

/// Takes, again and again, the clause that best tells one outcome from those still left. The last is the `else`.
fn fit(frame: &Frame, name: String, examples: &[Example<'_>], candidates: &[Candidate]) -> Outline {
    let mut left = IndexMap::<u32, usize>::new();
    examples.iter().for_each(|example| *left.entry(example.outcome).or_default() += 1);
    let mut left: Vec<(u32, usize)> = left.into_iter().collect();
    left.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    left.truncate(MOST_OUTCOMES);

    let ranked: Vec<Vec<(f64, &Example<'_>)>> = candidates
        .iter()
        .map(|(_, values)| {
            let mut ranked: Vec<_> = values.iter().copied().zip(examples).collect();
            ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            ranked
        })
        .collect();
    let mut outline = Outline::new(name);
    while left.len() > 1 {
        let mut best: Option<(f64, u32, &String, Thresholds)> = None;
        for ((text, _), ranked) in candidates.iter().zip(&ranked) {
            let open: Vec<_> =
                ranked.iter().filter(|(_, each)| left.iter().any(|left| left.0 == each.outcome)).collect();
            for &(outcome, count) in &left {
                let cut = |held: bool| -> Cut {
                    let side = open.iter().filter(|(_, each)| (each.previous == outcome) == held);
                    best_cut(&side.map(|(value, each)| (*value, each.outcome == outcome)).collect::<Vec<_>>())
                };
                let (enter, exit) = (cut(false), cut(true));
                let error_rate = (enter.errors + exit.errors) as f64 / count.min(open.len() - count).max(1) as f64;
                if best.is_none_or(|(least, ..)| error_rate < least) {
                    best = Some((error_rate, outcome, text, cut::thresholds(enter, exit)));
                }
            }
        }
        let Some((_, outcome, text, thresholds)) = best else { break };
        left.retain(|left| left.0 != outcome);
        let text = Some(ClauseText { read: text.clone(), hold: None });
        outline.clauses.push(Clause { outcome: frame.words.text(outcome).into(), thresholds: Some(thresholds), text });
    }
    outline.fallback = left.first().map(|&(outcome, _)| frame.words.text(outcome).into());
    outline
}
