use serde_json::Value;

use super::PolicyFile;
use crate::policy::{Outline, Thresholds};
use crate::{Diagnostic, Error, Result};

/// `text` as a YAML scalar that means the same inside `{ }`.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|char| char.is_ascii_alphanumeric() || "_.-".contains(char))
        && !["true", "false", "null", "yes", "no", "on", "off", "y", "n"]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text));
    if is_word {
        return text.into();
    }
    // YAML takes fewer characters as they are than JSON does.
    let is_special = |char: char| char.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(char);
    if text.contains('"') && !text.contains(is_special) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let escaped = |char: char| if is_special(char) { format!("\\u{:04x}", u32::from(char)) } else { char.into() };
    Value::from(text).to_string().chars().map(escaped).collect()
}

/// YAML looks no further than 1,024 characters for the colon after a key, unless a `?` announces it.
const LONGEST_PLAIN_KEY: usize = 1000;

/// A key and its colon. Outside `{ }`, an announced key has its colon on the `next_line`.
fn key(text: &str, next_line: &str) -> String {
    let text = scalar(text);
    if text.len() > LONGEST_PLAIN_KEY { format!("? {text}{next_line} :") } else { text + ":" }
}

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let members = members.iter().map(|(name, value)| format!("{} {}", key(name, ""), flow(value)));
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// A policy file for `outline`, all of whose clauses must have text. `questions` is JSON: a map of id to question, or null.
///
/// # Errors
/// A clause is a function, or the file would not load, as when there is no clause.
pub fn stringify(outline: &Outline, questions: &str) -> Result<String> {
    let questions: Value = serde_json::from_str(questions)
        .map_err(|error| Error::config("bad-question", format!("the questions: {error}")))?;
    let mut lines = vec![format!("name: {}", scalar(&outline.name))];
    if let Some(questions) = questions.as_object() {
        lines.push(format!("questions:{}", if questions.is_empty() { " {}" } else { "" }));
        for (id, question) in questions {
            lines.push(format!("  {}", key(id, "\n ")));
            for (key, value) in question.as_object().into_iter().flatten() {
                let labels = value.as_object().filter(|labels| {
                    key == "criteria"
                        && question.get("type").is_some_and(|kind| kind == "choice")
                        && labels.values().all(Value::is_null)
                });
                let value = labels.map_or_else(|| flow(value), |labels| flow(&labels.keys().cloned().collect()));
                lines.push(format!("    {}: {value}", scalar(key)));
            }
        }
    }
    lines
        .push(format!("clauses:{}", if outline.clauses.is_empty() && outline.fallback.is_none() { " []" } else { "" }));
    for clause in &outline.clauses {
        let text = clause.text.as_ref().ok_or_else(|| {
            Error::config("function-clause", "a function cannot be written to a file")
                .within(clause.place(&outline.name))
                .help("give its selector or test as text")
        })?;
        let (entry, exit) = match clause.thresholds {
            Some(Thresholds { enter, exit }) => {
                (format!("select: {}, enter: {enter}", scalar(&text.read)), exit.map(|exit| exit.to_string()))
            }
            None => (format!("test: {}", scalar(&text.read)), text.hold.as_deref().map(scalar)),
        };
        let exit = exit.map(|exit| format!(", exit: {exit}")).unwrap_or_default();
        lines.push(format!("  - {{ {entry}{exit}, outcome: {} }}", scalar(&clause.outcome)));
    }
    lines.extend(outline.fallback.iter().map(|outcome| format!("  - {{ type: else, outcome: {} }}", scalar(outcome))));
    let text = lines.join("\n") + "\n";
    PolicyFile::parse(&text).map_err(|error| {
        let Diagnostic { message, help, .. } = error.diagnostic();
        let message = format!("policy {:?} cannot be written to a file: {message}", outline.name);
        Error::config("unwritable", message).help(help.as_deref().unwrap_or("change that in the policy"))
    })?;
    Ok(text)
}
