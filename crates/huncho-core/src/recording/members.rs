//! Cuts an object into its members. A frame has checked the JSON already, and checking it again is most of the cost of
//! a replay, so this only follows quotes and brackets. Text that is not JSON gives nothing or nonsense, never a panic.

use std::borrow::Cow;

use wide::u8x16;

use crate::json::Token;

/// A key, and the source of its value.
pub(super) type Member<'a> = (Cow<'a, [u8]>, &'a str);

/// The text of the string that `source` starts with, and its length there.
#[inline]
fn text(source: &str) -> Option<(Cow<'_, [u8]>, usize)> {
    let (end, plain) = source.starts_with('"').then(|| text_end(source.as_bytes(), 0))??;
    Some((if plain { source.as_bytes().get(1..end - 1)?.into() } else { Token::from(source.get(..end)?).text()? }, end))
}

/// The members of the object that `json` starts with, in the order written.
#[inline]
pub(super) fn split(json: &str) -> Option<Vec<Member<'_>>> {
    let bytes = json.as_bytes();
    let skip_blanks =
        |at: usize| at + bytes.get(at..).unwrap_or_default().iter().take_while(|&&byte| byte <= b' ').count();
    let mut members = Vec::with_capacity(20);
    let mut at = json.starts_with('{').then(|| skip_blanks(1))?;
    while *bytes.get(at)? == b'"' {
        let (key, length) = text(json.get(at..)?)?;
        let start = skip_blanks(skip_blanks(at + length) + 1);
        let end = match bytes.get(start)? {
            b'"' => text_end(bytes, start)?.0,
            b'{' | b'[' => nested_end(bytes, start)?,
            _ => start + bytes.get(start..)?.iter().position(|&byte| matches!(byte, 0..=b' ' | b',' | b'}'))?,
        };
        members.push((key, json.get(start..end)?));
        at = skip_blanks(end);
        at = skip_blanks(at + usize::from(*bytes.get(at)? == b','));
    }
    Some(members)
}

/// The 16 bytes from `at`, with zeros past the end.
#[inline]
fn lanes(bytes: &[u8], at: usize) -> Option<u8x16> {
    let rest = bytes.get(at..)?;
    rest.first_chunk().copied().or_else(|| padded(rest)).map(u8x16::from_array)
}

#[cold]
#[inline(never)]
fn padded(rest: &[u8]) -> Option<[u8; 16]> {
    let mut lanes = [0; 16];
    lanes.get_mut(..rest.len())?.copy_from_slice(rest);
    (!rest.is_empty()).then_some(lanes)
}

#[inline]
fn bits_of(lanes: u8x16, byte: u8) -> u32 {
    lanes.simd_eq(u8x16::splat(byte)).to_bitmask()
}

/// Just past the string that opens at `start`, and whether it has no escape.
#[inline]
fn text_end(bytes: &[u8], start: usize) -> Option<(usize, bool)> {
    let (mut at, mut plain) = (start + 1, true);
    loop {
        let chunk = lanes(bytes, at)?;
        let stops = bits_of(chunk, b'"') | bits_of(chunk, b'\\');
        at += stops.trailing_zeros().min(16) as usize;
        if stops == 0 {
            continue;
        }
        if *bytes.get(at)? == b'"' {
            return Some((at + 1, plain));
        }
        (at, plain) = (at + 2, false);
    }
}

/// Just past the object or array that opens at `start`.
#[inline]
fn nested_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut depth, mut in_text, mut escaped) = (start, 0_usize, false, start.wrapping_sub(1));
    loop {
        let chunk = lanes(bytes, at)?;
        // A square bracket is one bit away from its curly one.
        let curled = chunk | u8x16::splat(0x20);
        let mut stops = bits_of(chunk, b'"') | bits_of(chunk, b'\\') | bits_of(curled, b'{') | bits_of(curled, b'}');
        while stops != 0 {
            let stop = at + stops.trailing_zeros() as usize;
            stops &= stops - 1;
            match bytes.get(stop)? {
                _ if stop == escaped => {}
                b'"' => in_text = !in_text,
                b'\\' => escaped = stop + 1,
                _ if in_text => {}
                b'{' | b'[' => depth += 1,
                _ if depth <= 1 => return Some(stop + 1),
                _ => depth -= 1,
            }
        }
        at += 16;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::split;
    use crate::json::Members;

    fn text(random: &mut fastrand::Rng) -> String {
        (0..random.usize(..40))
            .filter_map(|_| random.choice(['a', '"', '\\', '{', '}', '[', ']', ',', ' ', '\n', 'é']))
            .collect()
    }

    fn value(random: &mut fastrand::Rng, kind: u8, depth: u8) -> Value {
        let inner = |random: &mut fastrand::Rng| {
            let kind = random.u8(if depth == 0 { 2..6 } else { 0..6 });
            value(random, kind, depth.saturating_sub(1))
        };
        match kind {
            0 => (0..random.usize(..5)).map(|_| (text(random), inner(random))).collect(),
            1 => (0..random.usize(..4)).map(|_| inner(random)).collect(),
            2 => text(random).into(),
            3 => (random.f64() * 1e30 - 5e29).into(),
            4 => random.bool().into(),
            _ => Value::Null,
        }
    }

    #[test]
    fn it_agrees_with_serde_and_survives_a_cut() {
        let mut random = fastrand::Rng::with_seed(8);
        for _ in 0..1000 {
            let object = value(&mut random, 0, 3);
            let json = if random.bool() { format!("{object}") } else { format!("{object:#}") };
            assert_eq!(split(&json), Members::of(&json).map(|members| members.0), "{json}");
            assert!(json.get(..random.usize(..json.len())).and_then(split).is_none());
        }
    }
}
