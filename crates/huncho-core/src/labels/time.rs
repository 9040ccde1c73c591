//! When a label was given.

use jiff::civil::{Date, Time};

/// Milliseconds since 1970, or NaN if the text is not a time.
pub type ParseTime = fn(&str) -> f64;

pub(super) fn parse_rfc_3339(text: &str) -> f64 {
    text.parse::<jiff::Timestamp>().map_or(f64::NAN, |time| time.as_millisecond() as f64)
}

/// As `parse_time`, which is spared the usual form.
#[inline]
pub(super) fn milliseconds(text: &[u8], parse_time: ParseTime) -> f64 {
    iso_milliseconds(text).unwrap_or_else(|| parse_time(&String::from_utf8_lossy(text)))
}

/// A time as `toISOString` writes it, which nearly every label has.
#[inline]
fn iso_milliseconds(text: &[u8]) -> Option<f64> {
    let &[y0, y1, y2, y3, b'-', m0, m1, b'-', d0, d1, b'T', h0, h1, b':', n0, n1, b':', s0, s1, b'.', f0, f1, f2, b'Z'] =
        text
    else {
        return None;
    };
    let pair = |tens: u8, ones: u8| {
        (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| ((tens - b'0') * 10 + (ones - b'0')) as i8)
    };
    let date =
        Date::new(i16::from(pair(y0, y1)?) * 100 + i16::from(pair(y2, y3)?), pair(m0, m1)?, pair(d0, d1)?).ok()?;
    let time = Time::new(pair(h0, h1)?, pair(n0, n1)?, pair(s0, s1)?, 0).ok()?;
    let seconds = date.duration_since(const { Date::constant(1970, 1, 1) }).as_secs()
        + time.duration_since(Time::midnight()).as_secs();
    Some((seconds * 1000 + i64::from(pair(f0, f1)?) * 10 + i64::from(pair(b'0', f2)?)) as f64)
}
