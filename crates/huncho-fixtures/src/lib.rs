//! The files in `fixtures/`, and what their runners share.

use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use serde_json::Value;

static FIXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../fixtures");

/// Every JSON file in `fixtures/<kind>`, with its path. Fails if there is none.
pub fn load<T: DeserializeOwned>(kind: &str) -> Vec<(String, T)> {
    let folder = FIXTURES.get_dir(kind).unwrap_or_else(|| panic!("no folder fixtures/{kind}"));
    let files: Vec<_> = folder
        .files()
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "json"))
        .map(|file| {
            let path = file.path().display().to_string();
            let fixture = serde_json::from_slice(file.contents()).unwrap_or_else(|error| panic!("{path}: {error}"));
            (path, fixture)
        })
        .collect();
    assert!(!files.is_empty(), "no fixtures in fixtures/{kind}");
    files
}

/// A number, or one of the strings that stand for those JSON lacks: `"NaN"`, `"Infinity"`, `"-Infinity"`.
pub fn number(value: &Value) -> f64 {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).unwrap_or_else(|| panic!("{value} is not a number"))
}

/// Deep equality as JavaScript has it: `1` equals `1.0` and key order does not count.
pub fn same(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => actual == expected,
    }
}

/// Asserts that `actual` is an error of the class `throws` names or, if it names none, the value `expected`.
#[track_caller]
pub fn assert_gives(place: &str, actual: huncho_core::Result<Value>, throws: Option<&str>, expected: &Value) {
    match (actual, throws) {
        (Ok(actual), None) => assert!(same(&actual, expected), "{place}: got {actual}, expected {expected}"),
        (Ok(actual), Some(class)) => panic!("{place}: got {actual}, expected {class}"),
        (Err(error), class) => assert_eq!(Some(error.kind().class_name()), class, "{place}: {error}"),
    }
}
