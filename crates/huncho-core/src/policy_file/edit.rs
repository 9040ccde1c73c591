//! Changes thresholds in a file's text, and leaves the rest of it as its author wrote it.

use std::ops::Range;

use super::read::read;
use super::{PolicyFile, stringify};
use crate::document::{Document, Kind, Node};
use crate::policy::Thresholds;
use crate::{Error, Result};

/// `source` with the thresholds of its clause at `index` replaced, and its comments and layout as they were.
/// Another clause that shares a threshold with it, by an alias or a merge, gets a number of its own.
///
/// A file that cannot be edited so, as when a whole clause is an alias, is written anew.
pub fn set_thresholds(source: &str, index: usize, thresholds: Thresholds) -> Result<String> {
    let mut wanted = PolicyFile::parse(source)?;
    let clause = wanted.outline.clauses.get_mut(index).filter(|clause| clause.thresholds.is_some());
    let clause = clause
        .ok_or_else(|| Error::config("bad-clause", format!("clause {} has no thresholds", index.saturating_add(1))))?;
    clause.thresholds = Some(thresholds);
    clause.check(&wanted.outline.name)?;
    match edited(source.into(), &wanted) {
        Some(text) => Ok(text),
        None => stringify(&wanted.outline, &serde_json::to_string(&wanted.questions).unwrap_or_default()),
    }
}

/// Each round reads the text again and mends the clauses that differ: the chosen one, then those that followed it.
fn edited(mut text: String, wanted: &PolicyFile) -> Option<String> {
    const ROUNDS: usize = 6;
    for _ in 0..ROUNDS {
        let document = Document::parse(&text).ok()?;
        let clauses = document.root().get("clauses")?.items().filter(|clause| is_set(*clause, "select"));
        let mut mended = String::new();
        let mut copied = 0;
        for (clause, Thresholds { enter, exit }) in
            clauses.zip(wanted.outline.clauses.iter().filter_map(|it| it.thresholds))
        {
            let number = |name| clause.get(name).and_then(Node::as_f64);
            let (span, new) = match (number("enter") == Some(enter), number("exit") == exit) {
                (true, true) => continue,
                (false, _) => edit(&text, clause, "enter", Some(enter))?,
                (true, false) => edit(&text, clause, "exit", exit)?,
            };
            mended.extend([text.get(copied..span.start)?, &new]);
            copied = span.end;
        }
        if copied == 0 {
            return (read(&document).ok()?.0 == *wanted).then(|| text.clone());
        }
        text = mended + text.get(copied..)?;
    }
    None
}

fn is_set(clause: Node<'_>, name: &str) -> bool {
    clause.get(name).is_some_and(|value| value.kind() != Kind::Null)
}

/// Where the value of `key` is written. The node of an alias is that of its anchor, which comes earlier.
fn written(text: &str, key: Node<'_>, value: Node<'_>) -> Option<Range<usize>> {
    let after = key.span().end;
    if value.span().start >= after {
        return Some(value.span());
    }
    let start = after + text.get(after..)?.find('*')?;
    let rest = text.get(start..)?;
    Some(start..start + rest.find([' ', '\t', '\r', '\n', ',', '}']).unwrap_or(rest.len()))
}

/// What to replace, and by what, so that `clause` has `number` as its `name`.
fn edit(text: &str, clause: Node<'_>, name: &str, number: Option<f64>) -> Option<(Range<usize>, String)> {
    let is_flow = text.get(clause.span())?.starts_with('{');
    // What a merge brings is written elsewhere.
    let own =
        |name: &str| clause.entries().find(|(key, _)| key.text() == name && clause.span().contains(&key.span().start));
    let Some((key, value)) = own(name) else {
        let (key, value) = own("enter").or_else(|| own("select")).or_else(|| own("outcome"))?;
        let quote = if key.is_quoted() { "\"" } else { "" };
        let entry =
            format!("{quote}{name}{quote}: {}", number.map_or_else(|| "null".into(), |number| number.to_string()));
        let end = written(text, key, value)?.end;
        if is_flow {
            return Some((end..end, format!(", {entry}")));
        }
        let rest = text.get(end..)?;
        let end = end + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        return Some((end..end, format!("{newline}{}{entry}", " ".repeat(key.location().column as usize - 1))));
    };
    if value.kind() == Kind::Null && value.span().is_empty() {
        let end = key.span().end + 1;
        return Some((end..end, format!(" {}", number?)));
    }
    let span = written(text, key, value)?;
    if let Some(number) = number {
        return Some((span, number.to_string()));
    }
    let before = text.get(..key.span().start)?.trim_end();
    let removed = match before.strip_suffix(',') {
        _ if !is_flow => before.len()..span.end,
        Some(before) => before.len()..span.end,
        None => before.len()..span.end + text.get(span.end..)?.find(',')? + 1,
    };
    Some((removed, String::new()))
}
