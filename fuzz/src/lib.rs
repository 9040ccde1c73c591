//! What the targets share: made-up inputs to whatever has loaded, which follow from the fuzzer's bytes alone.

use std::hash::{DefaultHasher, Hash, Hasher};

use huncho_core::policy_file::{PolicyFile, set_thresholds, stringify};
use huncho_core::table::dmn::Model;
use huncho_core::table::{CheckOptions, DiffOptions, FactPath, Table};
use serde_json::{Value, json};

/// Few enough steps of analysis that a run takes milliseconds.
const BUDGET: Option<u64> = Some(5000);
const CHECK: CheckOptions = CheckOptions { ignore_default: false, budget: BUDGET };

/// Choices that are the same for the same text.
pub struct Dice(DefaultHasher);

impl Dice {
    pub fn new(text: &str) -> Self {
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        Self(hasher)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.0.write_u8(1);
        options[self.0.finish() as usize % options.len()].clone()
    }

    pub fn number(&mut self) -> f64 {
        self.pick(&[0.0, -0.0, 0.1, 0.5, 1.0, -1.0, 2.0, 7.0, 100.0, 1e18, -1e19, 5e-324, f64::MAX, f64::NAN])
    }

    fn fact(&mut self) -> Value {
        let number = json!(self.number());
        let text =
            json!(self.pick(&["", "a", "é", "2027-01-31", "9999-12-31T23:59:59Z", "P1D", "-P9999Y", "23:59:59"]));
        let odd = self.pick(&[json!(true), json!(null), json!([1, "a"]), json!({}), json!(u64::MAX), json!(i64::MIN)]);
        self.pick(&[number.clone(), number, text, odd])
    }

    fn facts<'a>(&mut self, paths: impl IntoIterator<Item = &'a FactPath>) -> Value {
        let mut facts = json!({});
        for path in paths.into_iter().filter(|path| path.len() < 32) {
            let place = path.iter().fold(&mut facts, |holder, key| {
                if !holder.is_object() {
                    *holder = json!({});
                }
                &mut holder[key]
            });
            *place = self.fact();
        }
        facts
    }
}

/// A question of each type, as JSON.
pub fn questions() -> Value {
    json!({
        "urgent": { "type": "noul", "instructions": "Now?" },
        "topic": { "type": "choice", "instructions": "Which team?", "criteria": ["billing", "bug", "other"] },
        "anger": { "type": "score", "instructions": "How upset?", "criteria": ["calm", "annoyed", "furious"] },
    })
}

/// A policy that loads can be checked, retuned and decided on, and is the same after it is written out.
pub fn policy(source: &str) {
    let Ok(file) = PolicyFile::parse(source) else { return };
    PolicyFile::check(source).unwrap();
    let written = stringify(&file.outline, &json!(file.questions).to_string()).unwrap();
    assert_eq!(PolicyFile::parse(&written).unwrap(), file, "{written}");
    for (index, clause) in file.outline.clauses.iter().enumerate().take(3) {
        if let Some(Ok(edited)) = clause.thresholds.map(|thresholds| set_thresholds(source, index, thresholds)) {
            assert_eq!(PolicyFile::parse(&edited).unwrap(), file, "{edited}");
        }
    }
    let Ok(huncho) = file.into_huncho() else { return };
    let answers = json!({
        "urgent": { "type": "noul", "noul": 0.7 },
        "topic": { "type": "choice", "choice": "bug", "probabilities": { "bug": 1 }, "confidence": 1 },
        "anger": { "type": "score", "score": 0, "probabilities": { "0": 1 }, "confidence": 0.5 },
    });
    for previous in [None, Some("page")] {
        let _ = huncho.decide(&answers, previous);
    }
}

/// A table that loads can be checked, does not differ from itself, and explains what it evaluates to.
pub fn table(source: &str) {
    let Ok(table) = Table::load(source) else { return };
    table.check(CHECK);
    if let Ok(diff) = table.diff(&table, DiffOptions { budget: BUDGET }) {
        assert_eq!(diff.typed.differences, []);
    }
    let mut dice = Dice::new(source);
    for _ in 0..4 {
        let facts = dice.facts(&table.definition().facts);
        assert_eq!(table.evaluate(&facts).is_err(), table.explain(&facts).error.is_some(), "{facts}");
    }
}

/// The same for each decision of a DMN model.
pub fn dmn(source: &str) {
    let Ok(model) = Model::load(source) else { return };
    let mut dice = Dice::new(source);
    for decision in (0..8).map_while(|position| model.decision_at(position)) {
        decision.check(CHECK);
        for _ in 0..4 {
            let facts = dice.facts(decision.facts());
            let result = decision.evaluate(&facts).map(|value| (value.to_json(), value.to_string()));
            assert_eq!(result.is_err(), decision.explain(&facts).error.is_some(), "{facts}");
        }
    }
}
