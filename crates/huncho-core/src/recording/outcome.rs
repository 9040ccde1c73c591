//! Puts a result in one line. Replay compares these lines, so different results must never share one.

use serde_json::Value;

use super::RecordingKind;

/// The outcome in a replay of a call that would now throw.
pub const FAILED: &str = "(error)";

/// The outcome of a record, from what the call returned.
///
/// Which rule of a table matched is not part of it, nor are the tokens of a net: an edit that moves those and
/// decides the same has changed nothing.
pub fn outcome_of(kind: RecordingKind, result: &Value) -> String {
    match kind {
        RecordingKind::Table => members(field(result, "outputs")),
        RecordingKind::Dmn => value(result),
        RecordingKind::Rules => actions(result),
        RecordingKind::Protocol => regime(result),
        RecordingKind::Supervisor => format!("{}: {}", regime(result), actions(field(result, "actions"))),
    }
}

fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    object.get(name).unwrap_or(&Value::Null)
}

/// Quoted, unless it cannot be taken for anything else.
fn word(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|each| each.is_ascii_alphanumeric() || "_-./".contains(each))
        && !["true", "false", "null"].contains(&text);
    if is_plain { text.into() } else { Value::from(text).to_string() }
}

fn value(json: &Value) -> String {
    match json {
        Value::String(text) => word(text),
        // Adding zero makes -0 and 0 alike, as JSON does.
        Value::Number(number) => (number.as_f64().unwrap_or(f64::NAN) + 0.0).to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(value).collect::<Vec<_>>().join(", ")),
        Value::Object(entries) => match (entries.len(), field(json, "$date"), entries.get("$object")) {
            (1, Value::String(date), _) => format!("date({})", date.trim_end_matches("T00:00:00.000Z")),
            (1, _, Some(inner)) => value(inner),
            _ => format!("{{{}}}", members(json)),
        },
        Value::Null | Value::Bool(_) => json.to_string(),
    }
}

fn members(object: &Value) -> String {
    let entries = object.as_object().into_iter().flatten();
    let mut members: Vec<_> = entries.map(|(name, member)| format!("{}={}", word(name), value(member))).collect();
    members.sort_unstable();
    members.join(", ")
}

fn regime(step: &Value) -> String {
    match field(step, "fired") {
        Value::Null => value(field(step, "regime")),
        fired => format!("{} via {}", value(field(step, "regime")), value(fired)),
    }
}

fn actions(list: &Value) -> String {
    let action = |action: &Value| {
        let [knob, scope, size, ttl] = ["knob", "scope", "value", "ttlS"].map(|name| value(field(action, name)));
        let why = field(action, "justification").as_str().unwrap_or_default();
        let why = why.strip_prefix("policy rule: ").map_or_else(|| format!("default {}", word(why)), word);
        format!("{knob}@{scope}={size} for {ttl}s ({why})")
    };
    let actions: Vec<_> = list.as_array().into_iter().flatten().map(action).collect();
    if actions.is_empty() { "no action".into() } else { actions.join("; ") }
}
