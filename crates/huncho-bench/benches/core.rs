//! The main operations of huncho-core, each on a small and a large input from bench/support/inputs.mjs.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs};

use divan::Bencher;
use divan::counter::ItemsCount;
use huncho_core::calibrate::Calibrator;
use huncho_core::cases::Case;
use huncho_core::document::Document;
use huncho_core::expression::Grammar;
use huncho_core::journal::Frame;
use huncho_core::labels::{Labels, Truths};
use huncho_core::policy_file::{self, PolicyFile};
use huncho_core::rules::{Protocol, Regime, Rules, Supervisor};
use huncho_core::selector::{Gives, Selector};
use huncho_core::settings::{Layer, Resolver, Schema};
use huncho_core::sweep::{Candidates, SweepPlan};
use huncho_core::table::Table;
use huncho_core::table::dmn::Model;
use huncho_core::{Huncho, compose, hash, proposal};
use serde_json::{Value, json};

fn main() {
    divan::main();
}

fn path(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("HUNCHO_BENCH_INPUTS").expect("run this with `npm run bench:rust`")).join(name)
}

fn sizes(kind: &str) -> Vec<usize> {
    fs::read_dir(path(kind)).unwrap().map(|file| file.unwrap().file_name().to_string_lossy().parse().unwrap()).collect()
}

fn input(kind: &str, size: usize) -> String {
    fs::read_to_string(path(&format!("{kind}/{size}"))).unwrap()
}

fn smallest(kind: &str) -> String {
    input(kind, sizes(kind).into_iter().min().unwrap())
}

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn given(name: &str) -> Value {
    parsed(&fs::read_to_string(path("given.json")).unwrap())[name].take()
}

fn metrics() -> HashMap<String, f64> {
    serde_json::from_value(given("metrics")).unwrap()
}

fn records(journal: &str) -> Vec<Value> {
    journal.lines().map(parsed).collect()
}

fn answers() -> Value {
    records(&smallest("journal"))[0]["answers"].take()
}

fn huncho(policy: &str) -> Huncho {
    PolicyFile::parse(policy).unwrap().into_huncho().unwrap()
}

fn labelled(journal: &str) -> (Frame, Truths) {
    let frame = Frame::parse(journal).unwrap();
    let truths = Labels::parse(input("labels", frame.len())).unwrap().join(&frame);
    (frame, truths)
}

fn grid() -> SweepPlan {
    let values = Candidates::Range { from: 0.05, to: 1.0, step: 0.05 };
    SweepPlan { outcome: "page".into(), enter: values.clone(), exit: Some(values) }
}

/// `name(text: kind) { set-up } => timed`. The counter is the input's size, so the two rates can be compared.
macro_rules! benches {
    ($($name:ident($text:ident: $kind:ident) { $($set_up:tt)* } => $timed:expr;)*) => {$(
        #[divan::bench(args = sizes(stringify!($kind)))]
        fn $name(bencher: Bencher, size: usize) {
            let $text = &input(stringify!($kind), size);
            $($set_up)*
            bencher.counter(ItemsCount::new(size)).bench_local(|| $timed);
        }
    )*};
}

benches! {
    document_parse(text: table) {} => Document::parse(text).unwrap();
    expression_parse(text: selector) {} => Grammar::Simple.expression(text).unwrap();
    selector_compile(text: selector) {} => Selector::new(text, Gives::Number).unwrap();
    selector_value(text: selector) {
        let selector = Selector::new(text, Gives::Number).unwrap();
        let inputs = vec![0.5; selector.inputs().count()];
    } => selector.value_of(divan::black_box(&inputs)).unwrap();
    cases_parse(text: cases) {} => Case::parse_all(text).unwrap();
    compose_weighted(text: labels) { let parts = vec![(0.5, 2.0); text.lines().count()]; } =>
        compose::weighted(divan::black_box(&parts).iter().copied()).unwrap();
    stable_hash(text: labels) { let value = records(text); } => hash::stable_hash(&value).unwrap();

    policy_load(text: policy) {} => huncho(text);
    policy_check(text: policy) {} => PolicyFile::check(text).unwrap();
    policy_stringify(text: policy) { let route = huncho(text); } =>
        policy_file::stringify(route.policy.outline(), "null").unwrap();
    policy_decide(text: policy) { let route = huncho(text); let answers = route.questions.wrap(&answers()).unwrap(); } =>
        route.policy.decide(&answers, None).unwrap();
    huncho_decide(text: policy) { let (route, answers) = (huncho(text), answers()); } =>
        route.decide(&answers, None).unwrap();

    journal_parse(text: journal) {} => Frame::parse(text).unwrap();
    labels_parse(text: labels) {} => Labels::parse(text).unwrap();
    replay(text: journal) { let (route, frame) = (huncho(&smallest("policy")), Frame::parse(text).unwrap()); } =>
        route.replay(&frame).unwrap();
    sweep(text: journal) { let (route, (frame, truths), plan) = (huncho(&smallest("policy")), labelled(text), grid()); } =>
        route.sweep(&frame, &plan, Some(&truths)).unwrap().report(&Default::default()).unwrap();
    calibrate(text: journal) { let (frame, truths) = labelled(text); } =>
        Calibrator::new("urgent", None, None).unwrap().on_frame(&frame, &truths).unwrap();
    propose(text: journal) { let frame = Frame::parse(text).unwrap(); } => proposal::propose(&frame, None).unwrap();

    table_load(text: table) {} => Table::load(text).unwrap();
    table_evaluate(text: table) { let (table, facts) = (Table::load(text).unwrap(), given("facts")); } =>
        table.evaluate(&facts).unwrap();
    table_explain(text: table) { let (table, facts) = (Table::load(text).unwrap(), given("facts")); } =>
        table.explain(&facts);
    table_check(text: table) { let table = Table::load(text).unwrap(); } => table.check(Default::default());
    table_diff(text: table) {
        let [old, new] = [text, &text.replace("plan-1 ", "other ")].map(|text| Table::load(text).unwrap());
    } => old.diff(&new, Default::default()).unwrap();
    dmn_load(text: dmn) {} => Model::load(text).unwrap();
    dmn_evaluate(text: dmn) { let (model, facts) = (Model::load(text).unwrap(), given("facts")); } =>
        model.decision("plan").unwrap().evaluate(&facts).unwrap();

    rules_load(text: rules) {} => Rules::load(text).unwrap();
    rules_step(text: rules) { let (mut run, metrics) = (Rules::load(text).unwrap().start(), metrics()); } =>
        run.step(Regime::Nominal, &metrics, 0.0).unwrap().len();
    net_load(text: net) {} => Protocol::load(text).unwrap();
    net_step(text: net) { let (mut run, metrics) = (Protocol::load(text).unwrap().start(), metrics()); } =>
        run.step(&metrics);
    supervisor_step(text: rules) {
        let mut run = Supervisor::load(text, &Default::default(), |path| Err(path.into())).unwrap().start();
        let metrics = metrics();
    } => run.step(&metrics, 0.0, false).unwrap();

    settings_define(text: settings) { let definition = parsed(text); } => Schema::new(&definition).unwrap();
    settings_resolve(text: settings) {
        let layers = json!({ "user": { "t0": { "model": "small" } } });
        let (resolver, _) = Resolver::new(Schema::new(&parsed(text)).unwrap().into(), &layers).unwrap();
    } => resolver.resolve("t1", &Layer::default()).unwrap();
}
