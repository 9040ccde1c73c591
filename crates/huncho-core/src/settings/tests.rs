use std::sync::Arc;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::*;

/// Targets `0` to `length - 1`, each the parent of the next, with the field `f` that `field` gives.
fn line_of_targets(length: usize, mut field: impl FnMut() -> Value) -> Value {
    let target = |index: usize| {
        let parent = index.checked_sub(1).map(|parent| parent.to_string());
        (index.to_string(), json!({ "parent": parent, "fields": { "f": field() } }))
    };
    json!({ "targets": (0..length).map(target).collect::<Map<_, _>>() })
}

fn random_layer(rng: &mut Rng, length: usize) -> Value {
    (0..rng.usize(..3)).map(|_| (rng.usize(..length).to_string(), json!({ "f": rng.i64(0..10) }))).collect()
}

#[test]
fn resolving_and_explaining_agree_with_a_walk_from_the_top() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..300 {
        let length = rng.usize(1..6);
        let definition = line_of_targets(
            length,
            || json!({ "kind": "int", "max": rng.i64(2..10), "default": rng.bool().then_some(2) }),
        );
        let [session, workspace, user] = [(); 3].map(|()| random_layer(&mut rng, length));
        let layers = json!({ "session": session, "workspace": workspace, "user": user });
        let (resolver, _) = Resolver::new(Schema::new(&definition).unwrap().into(), &layers).unwrap();

        let mut above = None;
        for name in (0..length).map(|index| index.to_string()) {
            let field = &definition["targets"][&name]["fields"]["f"];
            let own = ["session", "workspace", "user"].map(|layer| (layers[layer][&name]["f"].as_i64(), layer));
            let (value, source) = own
                .into_iter()
                .chain([(above, "inherited"), (field["default"].as_i64(), "default")])
                .find(|(value, _)| value.is_some() && *value <= field["max"].as_i64())
                .unwrap_or((None, "default"));
            above = value;

            let resolved = &resolver.resolve(&name, &Layer::default()).unwrap().values["f"];
            assert_eq!(json!(resolved), json!({ "value": value, "source": source }), "{definition} {layers}");
            let explanation = resolver.explain(&name, "f", &Layer::default()).unwrap();
            let winners = explanation.candidates.iter().filter(|candidate| candidate.status == Standing::Won);
            assert_eq!(Vec::from_iter(winners.flat_map(|winner| &winner.value)), Vec::from_iter(&resolved.value));
        }
    }
}

/// A packed layer takes only values that normalising leaves alone, so it must take all that normalising gives.
#[test]
fn the_normal_form_is_its_own() {
    let cased =
        (char::MIN..='\u{1ffff}').filter(|letter| letter.is_whitespace() || !letter.to_lowercase().eq([*letter]));
    for letter in cased {
        let normal = field::normal_form(&format!("{letter}a{letter}"));
        assert_eq!(field::normal_form(&normal), normal);
    }
}

#[test]
fn a_line_of_parents_has_a_limit() {
    let field = || json!({ "kind": "int", "default": 1 });
    let schema = Arc::new(Schema::new(&line_of_targets(MAX_ANCESTORS + 1, field)).unwrap());
    let (resolver, _) = Resolver::new(schema, &Value::Null).unwrap();
    let last = resolver.resolve(&MAX_ANCESTORS.to_string(), &Layer::default()).unwrap();
    assert_eq!(last.values["f"].source, Source::Inherited);
    assert_eq!(Schema::new(&line_of_targets(MAX_ANCESTORS + 2, field)).unwrap_err().diagnostic().code, "too-deep");
}

#[test]
fn a_damaged_file_is_either_reported_or_written_back_whole() {
    let schema = Schema::new(&line_of_targets(2, || json!({ "kind": "enum" }))).unwrap();
    let clean = "{\"é\": [1.5, {\"a\": null}],\n\"policies\": {\"0\": {\"f\": \"ü\"}, \"1\": {}}}".as_bytes();
    let mut rng = Rng::with_seed(11);
    for _ in 0..2000 {
        let mut bytes = clean.to_vec();
        bytes[rng.usize(..clean.len())] = rng.choice(*b"{}[]\",:01 \n\\\xff").unwrap();
        match SettingsFile::parse(&bytes).and_then(SettingsFile::into_text) {
            Err(error) => assert!(LoadedSettings::read(&schema, &bytes).problems.contains(error.diagnostic())),
            Ok(text) => {
                let mut before: Map<_, _> = serde_json::from_slice(&bytes).unwrap();
                before.entry("policies").or_insert(json!({}));
                assert_eq!(serde_json::from_str::<Map<_, _>>(&text).unwrap(), before);
            }
        }
    }
}

#[cfg(feature = "schemars")]
#[test]
fn the_json_schema_of_a_file_needs_nothing_and_allows_foreign_keys() {
    let schema = schemars::schema_for!(SettingsFile).to_value();
    assert_eq!(Vec::from_iter(schema["properties"].as_object().unwrap().keys()), ["policies"]);
    assert_eq!((&schema["required"], &schema["additionalProperties"]), (&Value::Null, &Value::Bool(true)));
}
