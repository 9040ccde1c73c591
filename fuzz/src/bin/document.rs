//! Every loader of a file. What loads is then checked and run.
#![no_main]

use std::collections::BTreeMap;
use std::sync::Arc;

use huncho_core::FileKind;
use huncho_core::rules::{Inventory, Protocol, Regime, Rules, Run, Supervisor, SupervisorOptions};
use huncho_core::settings::{self, Layer, LoadedSettings, Resolver, Schema, SettingsFile};
use huncho_fuzz::Dice;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    settings_file(bytes);
    let Ok(source) = str::from_utf8(bytes) else { return };
    settings_schema(source);
    match FileKind::of(source) {
        Ok(FileKind::Policy) => huncho_fuzz::policy(source),
        Ok(FileKind::Table) => huncho_fuzz::table(source),
        Ok(FileKind::Dmn) => huncho_fuzz::dmn(source),
        Ok(FileKind::Rules | FileKind::Protocol | FileKind::Supervisor) => {
            rules(source);
            protocol(source);
            supervisor(source);
        }
        Err(_) => {}
    }
});

fn metrics(inventory: &Inventory, dice: &mut Dice) -> BTreeMap<String, f64> {
    inventory.metrics.iter().map(|name| (name.clone(), dice.number())).collect()
}

/// Any state that a run reaches can be saved and restored.
fn carry_over<R: Run>(run: &R, mut fresh: R) {
    let state = json!(run.state()).to_string();
    fresh.restore_json(&state).unwrap();
    assert_eq!(json!(fresh.state()).to_string(), state);
}

const TIMES: [f64; 5] = [0.0, 1.0, 1.0, 3600.0, 1e300];

fn rules(source: &str) {
    let Ok(rules) = Rules::load(source) else { return };
    rules.check(Some(&[]));
    let (mut run, mut dice) = (rules.start(), Dice::new(source));
    for now in TIMES {
        let (regime, metrics) =
            (dice.pick(&[Regime::Nominal, Regime::Critical]), metrics(&rules.inventory(), &mut dice));
        assert_eq!(run.explain(regime, &metrics, now).is_ok(), run.step(regime, &metrics, now).is_ok());
    }
    carry_over(&run, rules.start());
}

fn protocol(source: &str) {
    let Ok(net) = Protocol::load(source) else { return };
    net.check(Some(&[]));
    let (mut run, mut dice) = (net.start(), Dice::new(source));
    for _ in TIMES {
        let metrics = metrics(&net.inventory(), &mut dice);
        run.explain(&metrics);
        run.step(&metrics);
    }
    carry_over(&run, net.start());
}

fn supervisor(source: &str) {
    let Ok(supervisor) = Supervisor::load(source, &SupervisorOptions::default(), |_| Ok(source.into())) else {
        return;
    };
    supervisor.check(Some(&[]));
    let (mut run, mut dice) = (supervisor.start(), Dice::new(source));
    for now in TIMES {
        let (metrics, violation) = (metrics(&supervisor.inventory(), &mut dice), dice.pick(&[false, false, true]));
        let _ = run.explain(&metrics, now, violation);
        let _ = run.step(&metrics, now, violation).map(|step| run.actions(&step));
    }
    carry_over(&run, supervisor.start());
}

fn settings_file(bytes: &[u8]) {
    let fields = json!({ "model": { "kind": "model" } });
    let schema = Schema::new(&json!({ "targets": { "agent": { "fields": fields } } })).unwrap();
    let loaded = LoadedSettings::read(&schema, bytes);
    let Ok(mut file) = SettingsFile::parse(bytes) else { return };
    if let Ok(text) = file.replace(&schema, &loaded.layer).and_then(|()| file.into_text()) {
        assert_eq!(LoadedSettings::read(&schema, text.as_bytes()).layer, loaded.layer, "{text}");
    }
}

/// The text is a group of the settings fixtures: a `schema`, and `cases` with layers and values.
fn settings_schema(source: &str) {
    let Ok(group) = settings::parse(source) else { return };
    let Ok(schema) = Schema::new(&group["schema"]).map(Arc::new) else { return };
    settings::tool::definition(&schema);
    for case in group["cases"].as_array().into_iter().flatten() {
        let Ok((resolver, _)) = Resolver::new(schema.clone(), &case["layers"]) else { continue };
        let overrides: Layer = schema.layer(&case["override"]).unwrap_or_default();
        let _ = resolver.summary(&overrides);
        for target in schema.targets() {
            for field in resolver.resolve(&target.name, &overrides).unwrap().values.keys() {
                resolver.explain(&target.name, field, &overrides).unwrap();
                let _ = schema.validate(&target.name, field, &case["validate"][2]);
            }
        }
    }
}
