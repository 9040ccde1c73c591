//! Takes apart a line in which a writer died, and another carried on.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::swallowed::swallowed;

/// A line may be torn this many times. More is not a crash, and looking further would take quadratic time.
const MOST_PARTS: usize = 64;

/// The byte ranges of what a line holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// Whole JSON objects.
    pub objects: Vec<Range<usize>>,
    /// Starts of JSON objects, cut short.
    pub fragments: Vec<Range<usize>>,
}

/// Why a line is neither objects nor fragments.
pub(super) struct Malformed {
    pub at: usize,
    pub cause: String,
}

enum Parsed {
    Whole { end: usize },
    CutShort,
    Invalid(Malformed),
}

/// Parses the object at the start of `line[range]`.
fn parse(line: &[u8], range: Range<usize>) -> Parsed {
    let start = range.start;
    let bytes = line.get(range).unwrap_or_default();
    if bytes.first() != Some(&b'{') {
        return Parsed::Invalid(Malformed { at: start, cause: "expected a JSON object".into() });
    }
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    match values.next() {
        Some(Ok(_)) => Parsed::Whole { end: start + values.byte_offset() },
        Some(Err(error)) if !error.is_eof() && !ends_inside_number(bytes) => {
            let cause = error.to_string().split(" at line ").next().unwrap_or_default().into();
            Parsed::Invalid(Malformed { at: start + error.column().saturating_sub(1), cause })
        }
        _ => Parsed::CutShort,
    }
}

/// serde_json calls `0.` and `1e` invalid rather than unfinished.
fn ends_inside_number(bytes: &[u8]) -> bool {
    matches!(bytes.last(), Some(b'-' | b'+' | b'.' | b'e' | b'E'))
        && serde_json::from_slice::<IgnoredAny>(&[bytes, b"0"].concat()).is_err_and(|error| error.is_eof())
}

/// Blank space, a byte order mark (files get joined), or the zeros that a power cut can leave.
fn skip_padding(line: &[u8], mut at: usize) -> usize {
    loop {
        match line.get(at..) {
            Some([b' ' | b'\t' | b'\r' | 0, ..]) => at += 1,
            Some([0xEF, 0xBB, 0xBF, ..]) => at += 3,
            _ => return at,
        }
    }
}

/// Splits `line` into whole objects and fragments. It comes without its newline, and if `unfinished` it had none.
pub(super) fn split(line: &[u8], unfinished: bool) -> Result<Parts, Malformed> {
    let content_end = |end: usize| {
        let content =
            line.get(..end).unwrap_or_default().iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | 0));
        content.map_or(0, |last| last + 1)
    };
    let mut parts = Parts::default();
    let mut start = skip_padding(line, 0);
    let end = content_end(line.len());
    while start < end {
        let next = match parse(line, start..end) {
            Parsed::Whole { end } => {
                parts.objects.push(start..end);
                start = skip_padding(line, end);
                continue;
            }
            Parsed::CutShort => end,
            // The next writer's first brace is close to where the fragment stopped making sense.
            Parsed::Invalid(malformed) => {
                let suspect = skip_padding(line, malformed.at + 1).min(end - 1);
                let braces = memchr::memrchr_iter(b'{', line.get(start..=suspect).unwrap_or_default()).take(4);
                let is_torn = |next: &usize| matches!(parse(line, start..content_end(*next)), Parsed::CutShort);
                let next = braces.map(|brace| start + brace).find(is_torn);
                next.filter(|_| parts.fragments.len() < MOST_PARTS).ok_or(malformed)?
            }
        };
        let stop = content_end(next);
        // What a writer appends ends with a newline. A tab before that is how a later one closes a torn line.
        let was_appended = !unfinished && next == end && line.get(end) != Some(&b'\t');
        let rescued = line.get(start..stop).filter(|_| was_appended).and_then(swallowed).map(|at| start + at);
        parts.fragments.push(start..rescued.unwrap_or(stop));
        parts.objects.extend(rescued.map(|at| at..stop));
        start = next;
    }
    Ok(parts)
}
