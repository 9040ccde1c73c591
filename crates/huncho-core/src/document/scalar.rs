//! What unquoted text means under the core schema of YAML 1.2.

use super::Kind;

pub(super) fn kind_of(text: &str) -> Kind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Kind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Kind::Bool,
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => Kind::Text,
        _ if digits(text).is_some() => Kind::Integer,
        _ if number(text).is_some() => Kind::Float,
        _ => Kind::Text,
    }
}

/// The unsigned digits of an integer, and their radix.
fn digits(text: &str) -> Option<(&str, u32)> {
    let (digits, radix) = match (text.strip_prefix("0x"), text.strip_prefix("0o")) {
        (Some(hex), _) => (hex, 16),
        (_, Some(octal)) => (octal, 8),
        _ => (unsigned(text), 10),
    };
    (!digits.is_empty() && digits.chars().all(|c| c.is_digit(radix))).then_some((digits, radix))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

pub(super) fn integer(text: &str) -> Option<i64> {
    let (digits, radix) = digits(text)?;
    i64::from_str_radix(if radix == 10 { text } else { digits }, radix).ok()
}

pub(super) fn number(text: &str) -> Option<f64> {
    match (unsigned(text), digits(text)) {
        (".inf" | ".Inf" | ".INF", _) => Some(if text.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }),
        _ if matches!(text, ".nan" | ".NaN" | ".NAN") => Some(f64::NAN),
        (_, Some((digits, radix @ (8 | 16)))) => {
            let values = digits.chars().filter_map(|c| c.to_digit(radix));
            Some(values.fold(0.0, |sum, digit| sum * f64::from(radix) + f64::from(digit)))
        }
        // The float parser would also take the words "inf" and "nan".
        (rest, _) if rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') => fast_float2::parse(text).ok(),
        _ => None,
    }
}
