//! The expression parser, and each place where its trees are used: selectors, tests, table inputs, cells and DMN.
#![no_main]

use huncho_core::expression::{Grammar, Names};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let names = Names::new(["Monthly Pay", "a b", "a b c", "a-b"]);
    let mut parses = false;
    for grammar in [Grammar::Simple, Grammar::Dmn(&names)] {
        for parsed in [grammar.expression(text).map(drop), grammar.unary_test(text).map(drop)] {
            match parsed {
                Ok(()) => parses = true,
                Err(fault) => assert!(text.get(fault.span.clone()).is_some(), "{fault:?} is outside the text"),
            }
        }
    }
    if parses {
        as_selector(text);
        in_table(text);
        in_dmn(text);
    }
});

fn as_selector(text: &str) {
    for clause in [
        json!({ "select": text, "enter": 0.5, "outcome": "page" }),
        json!({ "test": text, "exit": text, "outcome": "page" }),
    ] {
        let file = json!({ "name": "route", "questions": huncho_fuzz::questions(), "clauses": [clause] });
        huncho_fuzz::policy(&file.to_string());
    }
}

fn in_table(text: &str) {
    let kind = huncho_fuzz::Dice::new(text).pick(&["number", "number", "string", "boolean", "date"]);
    for (expression, cell) in [(text, "> 1"), ("x", text)] {
        let file = json!({
            "id": "t", "version": "1", "hit_policy": "FIRST",
            "inputs": [{ "name": "x", "expression": expression, "type": kind }],
            "outputs": [{ "name": "y", "type": "string" }],
            "rules": [{ "when": { "x": cell }, "then": { "y": "a" } }, { "when": { "x": "-" }, "then": { "y": "b" } }],
        });
        huncho_fuzz::table(&file.to_string());
    }
}

fn in_dmn(text: &str) {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let literal = format!("<literalExpression><text>{text}</text></literalExpression>");
    let table = format!(
        "<decisionTable><input><inputExpression><text>x</text></inputExpression></input><output name='y'/>\
         <rule><inputEntry><text>{text}</text></inputEntry><outputEntry><text>1</text></outputEntry></rule>\
         </decisionTable>"
    );
    for logic in [literal, table] {
        huncho_fuzz::dmn(&format!(
            "<definitions xmlns='https://www.omg.org/spec/DMN/20191111/MODEL/'>\
             <decision name='d'>{logic}</decision></definitions>"
        ));
    }
}
