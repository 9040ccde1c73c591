//! A fragment cut where a value was due swallows the entry that is appended to it. One cut just after an object of
//! its own, such as a stored state, ends the same way. This tells the two apart.

use crate::hash::sha256_hex;
use crate::json::{Members, Token};

/// The members that make an object a record, and a label.
const KINDS: [[&str; 3]; 2] = [["huncho", "key", "outcome"], ["id", "t", "truth"]];
/// A state that is nested deeper is not recognised by its hash.
const MOST_HASHED_DEPTH: usize = 32;

/// Where the record or the label starts that ends `fragment`, which is valid JSON as far as it goes.
pub(super) fn swallowed(fragment: &[u8]) -> Option<usize> {
    let text = str::from_utf8(fragment).ok()?;
    let (start, completed) = complete(text)?;
    let (entry, host) = (Members::of(text.get(start..)?)?, Members::of(&completed)?);
    let is = |object: &Members, kind: &[&str; 3]| kind.iter().all(|key| object.get(key).is_some());
    let is_entry = match KINDS.iter().find(|kind| is(&host, kind)) {
        Some(kind) => is(&entry, kind) && (entry.get("t").is_some() || host.get("t").is_none()),
        None => KINDS.iter().any(|kind| is(&entry, kind)),
    };
    (is_entry && has_its_state(&host) != Some(true)).then_some(start)
}

/// Where the value that ends `fragment` opens, and the fragment with all that is still open closed.
fn complete(fragment: &str) -> Option<(usize, String)> {
    let (mut open, mut in_string, mut escaped) = (Vec::new(), false, false);
    let mut just_closed = None;
    for (at, byte) in fragment.bytes().enumerate() {
        just_closed = None;
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => open.push(at),
            b'}' | b']' if !in_string => just_closed = open.pop(),
            _ => {}
        }
    }
    let mut completed = String::from(fragment);
    for &at in open.iter().rev() {
        completed.push(if fragment.as_bytes().get(at) == Some(&b'{') { '}' } else { ']' });
    }
    Some((just_closed?, completed))
}

/// Whether the record's `state` is the one that its `stateHash` names.
fn has_its_state(record: &Members) -> Option<bool> {
    let (hash, mut sorted) = (Token::from(record.get("stateHash")?).text()?, String::new());
    write_sorted(record.get("state")?, MOST_HASHED_DEPTH, &mut sorted)?;
    Some(*hash == sha256_hex(sorted.as_bytes()))
}

/// `json` with its keys in order. Scalars are written as they were hashed.
fn write_sorted(json: &str, depth: usize, out: &mut String) -> Option<()> {
    let is_object = json.starts_with('{');
    let Some(members) = Members::of(json).map(Members::distinct).or_else(|| Members::of_items(json)) else {
        out.push_str(json);
        return Some(());
    };
    out.push_str(json.get(..1)?);
    for (at, (key, value)) in members.0.iter().enumerate() {
        out.push_str(if at > 0 { "," } else { "" });
        if is_object {
            out.push_str(&serde_json::to_string(str::from_utf8(key).ok()?).ok()?);
            out.push(':');
        }
        write_sorted(value, depth.checked_sub(1)?, out)?;
    }
    out.push(if is_object { '}' } else { ']' });
    Some(())
}
