use serde_json::Value;

use super::PolicyFile;
use super::read::{ClausePlace, read};
use crate::document::Document;
use crate::policy::{Outline, Thresholds};
use crate::{Error, Result};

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

fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            format!(
                "{{ {} }}",
                members
                    .iter()
                    .map(|(key, value)| format!("{}: {}", scalar(key), flow(value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        _ => value.to_string(),
    }
}

/// A policy file for `outline`, all of whose clauses must have text. `questions` is JSON: a map of id to question, or null.
pub fn stringify(outline: &Outline, questions: &str) -> Result<String> {
    let questions: Value = serde_json::from_str(questions)
        .map_err(|error| Error::config("bad-question", format!("the questions: {error}")))?;
    let mut lines = vec![format!("name: {}", scalar(&outline.name))];
    if let Some(questions) = questions.as_object() {
        lines.push(format!("questions:{}", if questions.is_empty() { " {}" } else { "" }));
        for (id, question) in questions {
            lines.push(format!("  {}:", scalar(id)));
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
    lines.push("clauses:".into());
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
    Ok(lines.join("\n") + "\n")
}

/// `source` with the thresholds of its clause at `index` replaced, and its comments and layout as they were.
/// Where that cannot be, as when the threshold is an alias, the file is written anew.
pub fn set_thresholds(source: &str, index: usize, thresholds: Thresholds) -> Result<String> {
    let document = Document::parse(source)?;
    let (mut wanted, places, _) = read(&document)?;
    let clause = wanted.outline.clauses.get_mut(index).filter(|clause| clause.thresholds.is_some());
    let clause = clause
        .ok_or_else(|| Error::config("bad-clause", format!("clause {} has no thresholds", index.saturating_add(1))))?;
    clause.thresholds = Some(thresholds);
    clause.check(&wanted.outline.name)?;
    let edited = places.get(index).and_then(|place| edit(source, &document, place, thresholds));
    match edited.filter(|edited| PolicyFile::parse(edited).is_ok_and(|found| found == wanted)) {
        Some(edited) => Ok(edited),
        None => stringify(&wanted.outline, &serde_json::to_string(&wanted.questions).unwrap_or_default()),
    }
}

fn edit(source: &str, document: &Document<'_>, place: &ClausePlace, thresholds: Thresholds) -> Option<String> {
    let (clause, enter) = (document.node(place.clause), document.node(place.enter?).span());
    let mut edits = vec![(enter.clone(), thresholds.enter.to_string())];
    if let (Some(old), Some(exit)) = (place.exit, thresholds.exit) {
        edits.push((document.node(old).span(), exit.to_string()));
    } else if let Some(exit) = thresholds.exit {
        let (key, _) = clause.entries().find(|(key, _)| key.text() == "enter")?;
        let entry = if key.is_quoted() { format!("\"exit\": {exit}") } else { format!("exit: {exit}") };
        let rest = source.get(enter.end..)?;
        let line_end = enter.end + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
        edits.push(if source.get(clause.span())?.starts_with('{') {
            (enter.end..enter.end, format!(", {entry}"))
        } else {
            (line_end..line_end, format!("{newline}{}{entry}", " ".repeat(key.location().column as usize - 1)))
        });
    }
    if edits.first()?.0.start > edits.last()?.0.start {
        edits.reverse();
    }
    let (mut edited, mut copied) = (String::new(), 0);
    for (span, text) in edits {
        edited.extend([source.get(copied..span.start)?, &text]);
        copied = span.end;
    }
    Some(edited + source.get(copied..)?)
}
