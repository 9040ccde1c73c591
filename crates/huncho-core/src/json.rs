//! Looks inside JSON that serde_json has checked, without building values.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A string as bytes, so that half a surrogate pair is kept rather than refused.
struct Bytes<'a>(Cow<'a, [u8]>);

impl<'de> Deserialize<'de> for Bytes<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BytesVisitor;
        impl<'de> Visitor<'de> for BytesVisitor {
            type Value = Bytes<'de>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string")
            }
            fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
                Ok(Bytes(bytes.into()))
            }
            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
                Ok(Bytes(bytes.to_vec().into()))
            }
        }
        deserializer.deserialize_bytes(BytesVisitor)
    }
}

/// The members of an object in the order written, each value as its source text.
#[derive(Default)]
pub(crate) struct Members<'a>(pub Vec<(Cow<'a, [u8]>, &'a str)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct MembersVisitor;
        impl<'de> Visitor<'de> for MembersVisitor {
            type Value = Members<'de>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an object")
            }
            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut members = Vec::with_capacity(16);
                while let Some((Bytes(key), value)) = map.next_entry::<Bytes, &RawValue>()? {
                    members.push((key, value.get()));
                }
                Ok(Members(members))
            }
        }
        deserializer.deserialize_map(MembersVisitor)
    }
}

impl<'a> Members<'a> {
    /// None if `json` is not an object.
    pub fn of(json: &'a str) -> Option<Self> {
        json.starts_with('{').then(|| serde_json::from_str(json).ok())?
    }

    /// The items of an array, with their places as keys. None if `json` is not an array.
    pub fn of_items(json: &'a str) -> Option<Self> {
        let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
        Some(Self(
            items.iter().enumerate().map(|(at, item)| (at.to_string().into_bytes().into(), item.get())).collect(),
        ))
    }

    /// The last value of `key`, as in `JSON.parse`.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rev().find(|(name, _)| **name == *key.as_bytes()).map(|&(_, value)| value)
    }

    /// Sorted by key, with only the last value of each.
    pub fn distinct(mut self) -> Self {
        self.0.reverse();
        self.0.sort_by(|a, b| a.0.cmp(&b.0));
        self.0.dedup_by(|a, b| a.0 == b.0);
        self
    }
}

/// The source text of one value. Empty for a value that is absent.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Token<'a> {
    pub source: &'a [u8],
    /// For a number, or a string with no escape, that the scanner has checked: the 16 bytes from its start. They let
    /// a short value be read with no loop, whose end could not be predicted.
    pub window: Option<&'a [u8; 16]>,
}

impl<'a> From<&'a str> for Token<'a> {
    fn from(source: &'a str) -> Self {
        Self { source: source.as_bytes(), window: None }
    }
}

impl<'a> Token<'a> {
    /// The text of a string.
    #[inline(always)]
    pub fn text(self) -> Option<Cow<'a, [u8]>> {
        match self.source {
            [b'"', inner @ .., _] if self.window.is_some() => Some(inner.into()),
            [b'"', ..] => self.unescaped(),
            _ => None,
        }
    }

    /// The text of a string, or of a number as JavaScript prints it, so that `7.0`, `7` and `"7"` are one key.
    #[inline(always)]
    pub fn key(self) -> Option<Cow<'a, [u8]>> {
        if self.source.starts_with(b"\"") { self.text() } else { self.printed_number() }
    }

    fn printed_number(self) -> Option<Cow<'a, [u8]>> {
        if (1..16).contains(&self.source.len()) && self.source.iter().all(u8::is_ascii_digit) {
            return Some(self.source.into());
        }
        let number: f64 = fast_float2::parse(self.source).ok()?;
        let (sign, size) = (if number < 0.0 { "-" } else { "" }, number.abs());
        let printed = if size == 0.0 || (1e-6..1e21).contains(&size) {
            format!("{sign}{size}")
        } else if size.is_infinite() {
            format!("{sign}Infinity")
        } else {
            // Out here, Rust's debug form has an exponent too, but never a plus before it.
            let mut printed = format!("{number:?}");
            if let Some(e) = printed.find('e').filter(|_| size > 1.0) {
                printed.insert(e + 1, '+');
            }
            printed
        };
        Some(printed.into_bytes().into())
    }

    fn unescaped(self) -> Option<Cow<'a, [u8]>> {
        if memchr::memchr(b'\\', self.source).is_none() {
            return self.source.get(1..self.source.len().checked_sub(1)?).map(Cow::from);
        }
        serde_json::from_slice(self.source).ok().map(|Bytes(text)| text)
    }

    /// The value of a finite number, and NaN for anything else.
    #[inline(always)]
    pub fn number(self) -> f64 {
        match self.short_fraction() {
            Some(number) => number,
            None => fast_float2::parse(self.source).ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::NAN),
        }
    }

    /// `0.` and up to eight digits, as most probabilities are. Dividing two exact numbers rounds as parsing does.
    #[inline(always)]
    fn short_fraction(self) -> Option<f64> {
        let [b'0', b'.', rest @ ..] = self.window? else { return None };
        let unused_bits = 8 * 10_usize.checked_sub(self.source.len()).filter(|&unused| unused < 8)?;
        let digits = (u64::from_le_bytes(*rest.first_chunk()?) ^ 0x3030_3030_3030_3030) & (u64::MAX >> unused_bits);
        // An `e`, `E`, `+` or `-` leaves a high bit set.
        if digits & 0xF0F0_F0F0_F0F0_F0F0 != 0 {
            return None;
        }
        let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        let whole = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
        // V8's conversion to a float waits for the last division, so the bits are put in place instead.
        const TWO_TO_52: f64 = (1_u64 << 52) as f64;
        Some((f64::from_bits(TWO_TO_52.to_bits() | whole) - TWO_TO_52) / 1e8)
    }

    /// The bytes of a short string, quotes included, padded with zeros.
    #[inline(always)]
    pub fn packed(self) -> Option<u128> {
        let window = self.window.filter(|window| window.starts_with(b"\""))?;
        let mask = MASKS.get(16_usize.checked_sub(self.source.len())?..)?.first_chunk()?;
        Some(u128::from_le_bytes(*window) & u128::from_le_bytes(*mask))
    }
}

const MASKS: &[u8] = [[0xFF; 16], [0; 16]].as_flattened();

/// Where `part`, which is a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())
}
