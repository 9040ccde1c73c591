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

    /// The last value of `key`, as in `JSON.parse`.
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
    /// Known to be a string with no escape.
    pub plain: bool,
}

impl<'a> From<&'a str> for Token<'a> {
    fn from(source: &'a str) -> Self {
        Self { source: source.as_bytes(), plain: false }
    }
}

impl<'a> Token<'a> {
    /// The text of a string.
    #[inline]
    pub fn text(self) -> Option<Cow<'a, [u8]>> {
        match self.source {
            [b'"', inner @ .., _] if self.plain => Some(inner.into()),
            [b'"', ..] => self.unescaped(),
            _ => None,
        }
    }

    /// The text of a string, or the source of anything else.
    #[inline]
    pub fn text_or_source(self) -> Cow<'a, [u8]> {
        self.text().unwrap_or(self.source.into())
    }

    fn unescaped(self) -> Option<Cow<'a, [u8]>> {
        serde_json::from_slice(self.source).ok().map(|Bytes(text)| text)
    }

    /// The value of a finite number, and NaN for anything else.
    #[inline]
    pub fn number(self) -> f64 {
        fast_float2::parse(self.source).ok().filter(|number: &f64| number.is_finite()).unwrap_or(f64::NAN)
    }
}

/// Where `part`, which is a slice of `whole`, starts in it.
pub(crate) fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())
}
