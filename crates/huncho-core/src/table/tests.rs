//! The index, the estimates, `check` and `diff`, each against the plain way.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::feel::{Compiler, Term};
use super::grid::Policy;
use super::*;
use crate::expression::Grammar;

const POLICIES: [&str; 3] = ["FIRST", "UNIQUE", "PRIORITY"];

fn pick<T: Clone>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())].clone()
}

/// One of three constants of a type.
fn constant(random: &mut Rng, of: &str) -> String {
    match of {
        "number" => random.u8(1..4).to_string(),
        "string" => pick(random, &[r#""b""#, r#""d""#, r#""f""#]).into(),
        "date" => format!("date(\"2030-01-0{}\")", pick(random, &[2, 3, 5])),
        _ => random.bool().to_string(),
    }
}

/// A value from every class into which the constants cut a type.
fn values(of: &str) -> Vec<Json> {
    match of {
        "number" => (1..8).map(|half| json!(f64::from(half) / 2.0)).collect(),
        "string" => "abcdefg".chars().map(|letter| json!(letter)).collect(),
        "date" => (1..7).map(|day| json!({"$date": format!("2030-01-0{day}")})).collect(),
        _ => vec![json!(false), json!(true)],
    }
}

fn cell(random: &mut Rng, of: &str) -> String {
    let (a, b) = (constant(random, of), constant(random, of));
    match random.u8(..8) {
        0 => "-".into(),
        1 => format!("not({})", cell(random, of)),
        2 => format!("[{a}, {b}]"),
        3 | 4 if of != "boolean" => format!("{} {a}", pick(random, &["<", "<=", ">", ">=", "!="])),
        5 if of == "number" || of == "date" => {
            format!("{}{a}..{b}{}", pick(random, &["[", "("]), pick(random, &["]", ")"]))
        }
        _ => a,
    }
}

/// A rule of which about `oddness` percent of the cells name null or a value of another type.
fn rule(random: &mut Rng, types: &[&str], oddness: u8) -> Json {
    let mut columns: Vec<usize> = (0..types.len()).filter(|_| random.u8(..4) > 0).collect();
    if random.u8(..5) == 0 {
        random.shuffle(&mut columns);
    }
    let when = columns.into_iter().map(|column| {
        let odd = ["null", "not(null)", "!= null", "[2, null]", r#""2030-01-03""#, "> 1 / 0", r#"["b", 2]"#];
        let text = if random.u8(..100) < oddness { pick(random, &odd).into() } else { cell(random, types[column]) };
        (format!("c{column}"), Json::from(text))
    });
    json!({"when": when.collect::<serde_json::Map<_, _>>(), "then": {"out": pick(random, &["x", "y", "z"])}})
}

fn file(random: &mut Rng, types: &[&str], rules: usize, oddness: u8) -> Json {
    let inputs = types
        .iter()
        .enumerate()
        .map(|(at, of)| json!({"name": format!("c{at}"), "expression": format!("c{at}"), "type": of}));
    json!({
        "id": "t", "version": "1", "hit_policy": pick(random, &POLICIES),
        "inputs": inputs.collect::<Json>(),
        "outputs": [{"name": "out", "type": "string", "values": ["x", "y", "z"]}],
        "rules": (0..rules).map(|_| rule(random, types, oddness)).collect::<Json>(),
        "default": if random.u8(..3) == 0 { json!({"out": "z"}) } else { Json::Null },
    })
}

fn types(random: &mut Rng) -> Vec<&'static str> {
    (0..random.usize(1..5).min(3)).map(|_| pick(random, &["number", "string", "boolean", "date"])).collect()
}

fn load(file: &Json) -> Table {
    Table::load(&file.to_string()).unwrap()
}

fn contexts(columns: impl Iterator<Item = Vec<Json>>) -> Vec<Json> {
    columns.enumerate().fold(vec![json!({})], |contexts, (at, values)| {
        let extended = contexts.iter().flat_map(|context| {
            values.iter().map(move |value| {
                let mut context = context.clone();
                context[format!("c{at}")] = value.clone();
                context
            })
        });
        extended.collect()
    })
}

fn any_value() -> Vec<Json> {
    let odd =
        [json!(null), json!([]), json!("2030-01-03"), json!("2030-01-04"), json!({"$date": "2030-01-03T23:00:00Z"})];
    ["number", "string", "boolean", "date"].into_iter().flat_map(values).chain(odd).collect()
}

/// Computes the inputs in decimal and tests the rules in order.
fn plainly(table: &Table, context: &Json) -> Result<Hits, Failure> {
    let facts = JsonFacts { context, paths: &table.paths };
    let scope = Scope::new(Logic::Strict, &facts);
    let (grid, mut hits) = (&table.grid, Hits::new());
    let inputs = grid.inputs(&scope)?;
    for rule in 0..grid.rules.len() {
        match grid.obstacle(rule, &inputs, &scope) {
            None if grid.policy == Policy::First => return Ok(Hits::from_iter([rule])),
            None => hits.push(rule),
            Some((cell, Some(fault))) => return Err(Failure::Cell { rule, cell, fault }),
            Some(_) => {}
        }
    }
    if grid.policy == Policy::Unique && hits.len() > 1 {
        return Err(Failure::Conflict(hits));
    }
    // The values of the output are in alphabetical order.
    Ok(hits.into_iter().min_by_key(|&rule| table.definition.rules[rule].outputs["out"].as_str()).into_iter().collect())
}

fn assert_indexed_as_plainly(table: &Table, context: &Json) {
    let expected = table.winner(plainly(table, context)).map(|rule| table.verdict(rule));
    assert_eq!(table.evaluate(context), expected, "{context} on {}", table.source);
}

#[test]
fn the_index_gives_the_verdicts_and_faults_of_testing_rules_in_order() {
    let (mut random, anything) = (Rng::with_seed(1), any_value());
    for _ in 0..400 {
        let (types, rules, oddness) = (types(&mut random), random.usize(1..9), pick(&mut random, &[0, 20]));
        let table = load(&file(&mut random, &types, rules, oddness));
        for _ in 0..60 {
            let values = types.iter().map(|of| {
                vec![if random.u8(..4) == 0 { pick(&mut random, &anything) } else { pick(&mut random, &values(of)) }]
            });
            assert_indexed_as_plainly(&table, &contexts(values)[0]);
        }
    }
}

#[test]
fn the_index_holds_at_every_height_and_on_the_edges_of_computed_bands() {
    let mut random = Rng::with_seed(2);
    for (size, policy) in [63, 64, 65, 1024, 1025, 17_000].into_iter().zip(POLICIES.iter().cycle()) {
        let mut file = file(&mut random, &["number", "string"], 1, 0);
        let band = |_| {
            let low = random.usize(..size);
            let band = format!("[{}..{})", low as f64 / 10.0, (low + random.usize(1..4)) as f64 / 10.0);
            json!({"when": {"c0": band, "c1": cell(&mut random, "string")}, "then": {"out": pick(&mut random, &["x", "y"])}})
        };
        file["rules"] = (0..size).map(band).collect();
        file["hit_policy"] = json!(policy);
        file["inputs"][0]["expression"] = json!("(a - b) / n");
        let table = load(&file);
        for _ in 0..(100_000 / size).clamp(30, 300) {
            let (n, b) = (random.usize(..8), random.usize(..10_000));
            let a = (random.usize(..size) * n + b + random.usize(..2)) as f64 / 10.0;
            let c1 = pick(&mut random, &values("string"));
            assert_indexed_as_plainly(&table, &json!({"a": a, "b": b as f64 / 10.0, "n": n, "c1": c1}));
        }
    }
}

#[test]
fn an_estimate_bounds_the_decimal_result() {
    fn arithmetic(random: &mut Rng, depth: u8) -> String {
        if depth == 0 {
            return pick(random, &["a", "b", "c", "-a", "0.1", "3"]).into();
        }
        format!(
            "({} {} {})",
            arithmetic(random, depth - 1),
            pick(random, &["+", "-", "*", "/"]),
            arithmetic(random, depth / 2)
        )
    }
    let (mut random, mut bounded) = (Rng::with_seed(3), 0);
    for _ in 0..4000 {
        let text = arithmetic(&mut random, 3);
        let mut bind = |path: &[String]| Term::Fact("abc".find(&path[0]).unwrap());
        let term = Compiler::new(Grammar::Simple, &mut bind).expression(&text).unwrap();
        let near = random.f64();
        let floats = [near, near.next_up(), near * 1e9, 0.0, 0.3, 1e-300, 5e-324, 9e34, 1e300, 1e-140];
        let facts: Vec<_> =
            (0..3).map(|_| Value::Number(Number::from_f64(pick(&mut random, &floats)).unwrap())).collect();
        let scope = Scope::new(Logic::Strict, &facts);
        let Some(estimate) = term.estimate(scope.facts) else { continue };
        let Ok(Value::Number(exact)) = term.value(&scope) else { panic!("{text} fails on {facts:?}") };
        assert!((estimate.low()..=estimate.high()).contains(&exact.to_f64()), "{text} on {facts:?}");
        bounded += 1;
    }
    assert!(bounded > 2000);
}

/// The context of an example, whose dates are ISO text.
fn context_of(example: &serde_json::Map<String, Json>, types: &[&str]) -> Json {
    let dated = |(name, value): (&String, &Json)| match value.as_str() {
        Some(text) if text.contains("-01-") || types.contains(&"date") && text.contains("-12-") => {
            (name.clone(), json!({"$date": text}))
        }
        _ => (name.clone(), value.clone()),
    };
    example.iter().map(dated).collect()
}

#[test]
fn check_finds_what_trying_every_input_finds() {
    let mut random = Rng::with_seed(4);
    let mut codes = BTreeSet::new();
    for _ in 0..500 {
        let (types, rules) = (types(&mut random), random.usize(1..8));
        let mut file = file(&mut random, &types, rules, 0);
        let nullable = random.bool();
        if nullable {
            file["rules"][random.usize(..rules)]["when"]["c0"] = json!(pick(&mut random, &["null", "not(null)"]));
        }
        let table = load(&file);
        let domains = types
            .iter()
            .enumerate()
            .map(|(at, of)| [values(of), vec![Json::Null; usize::from(nullable && at == 0)]].concat());
        let mut expected: BTreeSet<(&str, Vec<usize>)> = (1..=rules).map(|rule| ("unreachable", vec![rule])).collect();
        for context in contexts(domains) {
            match plainly(&table, &context) {
                Ok(hits) if hits.is_empty() => expected.extend(file["default"].is_null().then(|| ("gap", vec![]))),
                Ok(hits) => drop(expected.remove(&("unreachable", vec![hits[0] + 1]))),
                Err(Failure::Conflict(hits)) => {
                    let pairs =
                        hits.iter().flat_map(|a| hits.iter().filter(move |b| a < b).map(move |b| vec![a + 1, b + 1]));
                    expected.extend(pairs.map(|pair| ("overlap", pair)));
                }
                Err(Failure::Cell { rule, .. }) => drop(expected.insert(("fault", vec![rule + 1]))),
                Err(other) => panic!("{other:?}"),
            }
        }
        let report = table.check(CheckOptions::default());
        assert!(report.complete);
        let mut found = BTreeSet::new();
        for TableFinding { diagnostic: crate::Diagnostic { code, .. }, rules, example, .. } in report.findings {
            let shown = example.map(|example| plainly(&table, &context_of(&example, &types)));
            match (code, shown) {
                ("gap", Some(Ok(hits))) => assert!(hits.is_empty(), "{file}"),
                ("overlap", Some(Err(Failure::Conflict(hits)))) => {
                    assert!(rules.iter().all(|it| hits.contains(&(it - 1))))
                }
                ("fault", Some(Err(Failure::Cell { rule, .. }))) => assert_eq!(rules, [rule + 1]),
                ("unreachable", _) => {}
                other => panic!("{other:?} on {file}"),
            }
            found.insert((code, if code == "unreachable" { vec![rules[0]] } else { rules }));
            codes.insert(code);
        }
        assert_eq!(found, expected, "{file}");
    }
    assert_eq!(codes.len(), 4);
}

fn edited(random: &mut Rng, old: &Json, types: &[&str]) -> Json {
    let mut new = old.clone();
    let rules = new["rules"].as_array_mut().unwrap();
    let (a, b) = (random.usize(..rules.len()), random.usize(..rules.len()));
    match random.u8(..6) {
        0 => rules.swap(a, b),
        1 => rules.insert(a, rule(random, types, 0)),
        2 => rules[a] = rule(random, types, 0),
        3 => rules[a]["when"] = rules[a]["when"].as_object().unwrap().clone().into_iter().rev().collect(),
        4 => new["hit_policy"] = json!(pick(random, &POLICIES)),
        _ => new["default"] = pick(random, &[Json::Null, json!({"out": "x"})]),
    }
    new["inputs"].as_array_mut().unwrap().rotate_left(1);
    new
}

/// Whether the context passes the region's cells, read back as DMN cells.
fn lies_in(region: &serde_json::Map<String, Json>, context: &Json) -> bool {
    region.iter().all(|(name, cell)| {
        let names = crate::expression::Names::default();
        // A type in words, such as `a list`, reads as a name that nothing equals.
        let mut nothing = |_: &[String]| Term::Constant(Value::List([].into()));
        let test = Compiler::new(Grammar::Dmn(&names), &mut nothing).cell(cell.as_str().unwrap()).unwrap();
        test.holds(&Value::from_json(&context[name]), &Scope::empty(Logic::ThreeValued)) == Ok(true)
    })
}

#[test]
fn diff_covers_exactly_the_inputs_on_which_two_tables_disagree() {
    let (mut random, mut equivalent) = (Rng::with_seed(5), 0);
    let outputs = |table: &Table, context: &Json| table.evaluate(context).ok().map(|verdict| verdict.outputs);
    for _ in 0..400 {
        let (types, rules) = (types(&mut random), random.usize(1..7));
        let old_file = file(&mut random, &types, rules, 0);
        let new_file = edited(&mut random, &old_file, &types);
        let (old, new) = (load(&old_file), load(&new_file));
        let diff = old.diff(&new, DiffOptions::default()).unwrap();
        assert!(diff.typed.complete);
        equivalent += usize::from(diff.equivalent);
        for context in contexts(types.iter().map(|of| values(of))) {
            let regions = diff.typed.differences.iter().filter(|it| lies_in(&it.region, &context)).count();
            let differs = outputs(&old, &context) != outputs(&new, &context);
            assert_eq!(regions, usize::from(differs), "{context}\n{old_file}\n{new_file}");
        }
        for difference in &diff.typed.differences {
            let context = context_of(&difference.example, &types);
            assert_eq!(difference.old.verdict, old.evaluate(&context).ok());
            assert_eq!(difference.new.verdict, new.evaluate(&context).ok());
        }
        if diff.equivalent && types.len() < 3 {
            let differs = |context: &Json| outputs(&old, context) != outputs(&new, context);
            let any = contexts(types.iter().map(|_| any_value())).iter().any(differs);
            let changes = |it: &Json| differs(it) && outputs(&old, it).and(outputs(&new, it)).is_some();
            assert!(!contexts(types.iter().map(|_| any_value())).iter().any(changes), "{old_file}\n{new_file}");
            assert_eq!(any, !diff.mistyped.differences.is_empty(), "{old_file}\n{new_file}");
        }
    }
    assert!((50..350).contains(&equivalent));
}

#[test]
fn check_finds_the_one_hole_in_a_table_made_by_dividing_ranges() {
    let mut random = Rng::with_seed(7);
    for (columns, size) in [(3, 4), (3, 12), (4, 40), (10, 300)] {
        let mut boxes = vec![vec![(0, 1024); columns]];
        while boxes.len() < size {
            let (which, column) = (random.usize(..boxes.len()), random.usize(..columns));
            let (low, high) = boxes[which][column];
            if high - low > 1 {
                let (middle, mut upper) = (random.i32(low + 1..high), boxes[which].clone());
                (boxes[which][column].1, upper[column].0) = (middle, middle);
                boxes.push(upper);
            }
        }
        let cell = |&bounds: &(i32, i32)| match bounds {
            (0, 1024) => "-".into(),
            (0, high) => format!("< {high}"),
            (low, 1024) => format!(">= {low}"),
            (low, high) => format!("[{low}..{high})"),
        };
        let when =
            |cells: &Vec<_>| cells.iter().enumerate().map(|(at, it)| (format!("c{at}"), cell(it))).collect::<Json>();
        let mut file = file(&mut random, &vec!["number"; columns], 1, 0);
        file["rules"] = boxes.iter().map(|it| json!({"when": when(it), "then": {"out": "x"}})).collect();
        (file["hit_policy"], file["default"]) = (json!("UNIQUE"), Json::Null);
        assert!(load(&file).check(CheckOptions::default()).ok);

        let removed = file["rules"].as_array_mut().unwrap().remove(random.usize(..size));
        let findings = load(&file).check(CheckOptions::default()).findings;
        assert!(!findings.is_empty());
        for finding in findings {
            assert!(lies_in(removed["when"].as_object().unwrap(), &finding.example.unwrap().into()));
        }
    }
}

#[test]
fn an_analysis_that_runs_out_of_budget_proves_nothing() {
    let mut random = Rng::with_seed(6);
    let [old, new] = [0, 1].map(|_| load(&file(&mut random, &["number"; 12], 200, 0)));
    let report = old.check(CheckOptions { budget: Some(1000), ..CheckOptions::default() });
    assert!(!report.ok && !report.complete && report.reason.unwrap().contains("budget"));
    assert!(report.findings.iter().all(|finding| finding.diagnostic.code != "unreachable"));
    let diff = old.diff(&new, DiffOptions { budget: Some(1000) }).unwrap();
    assert!(!diff.equivalent && !diff.typed.complete);
}
