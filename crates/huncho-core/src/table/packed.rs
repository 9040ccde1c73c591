//! Facts as numbers and bytes, which a host can pass without allocating.

use super::{Facts, Glance, Number, Temporal, Unit, Unreadable, Value};

/// A text's length is added to its tag in units of this.
const TAGS: u32 = 16;

/// What a packed fact is.
#[cfg_attr(feature = "tsify", wasm_bindgen::prelude::wasm_bindgen)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FactTag {
    /// The payload is the number.
    Number,
    /// A string.
    Text,
    /// The payload is 1 or 0.
    Boolean,
    /// Null.
    Null,
    /// The payload is milliseconds since 1970.
    Date,
    /// The digits of a whole number.
    Digits,
    /// The JSON of an array or an object.
    Json,
    /// Text or data that cannot be passed.
    Malformed,
    /// No fact.
    Missing,
}

/// Two numbers for each fact: a [`FactTag`] and a payload. For any kind of text the payload is its start in `bytes`,
/// and 16 times its length is added to the tag.
#[derive(Debug, Clone, Copy)]
pub struct PackedFacts<'a> {
    /// The tags and payloads.
    pub slots: &'a [[f64; 2]],
    /// The texts, in UTF-8.
    pub bytes: &'a [u8],
}

impl<'a> PackedFacts<'a> {
    /// The tag, the payload and the text of a fact.
    #[inline(always)]
    fn parts(&self, slot: usize) -> (FactTag, f64, Option<&'a [u8]>) {
        use FactTag::{Boolean, Date, Digits, Json, Malformed, Missing, Null, Number, Text};
        let Some(&[head, payload]) = self.slots.get(slot) else { return (Missing, 0.0, None) };
        if head == f64::from(Number as u8) {
            return (Number, payload, None);
        }
        let (tag, length) = (head as u64 % u64::from(TAGS), head as u64 / u64::from(TAGS));
        let tag = [Number, Text, Boolean, Null, Date, Digits, Json, Malformed].get(tag as usize).copied();
        (tag.unwrap_or(Missing), payload, self.bytes.get(payload as usize..).and_then(|it| it.get(..length as usize)))
    }
}

impl Facts for PackedFacts<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        let (tag, payload, bytes) = self.parts(slot);
        let text = || bytes.and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(Unreadable::Malformed);
        match tag {
            FactTag::Number => Number::from_f64(payload).map(Value::Number).ok_or(Unreadable::NotFinite),
            FactTag::Text => Ok(Value::Text(text()?.into())),
            FactTag::Boolean => Ok(Value::Boolean(payload != 0.0)),
            FactTag::Null => Ok(Value::Null),
            FactTag::Date if payload.is_nan() => Err(Unreadable::InvalidDate),
            FactTag::Date => Ok(Value::Temporal(Temporal(Unit::Instant, (payload as i64).saturating_mul(1000)))),
            FactTag::Digits => Number::parse(text()?).map(Value::Number).ok_or(Unreadable::NotFinite),
            FactTag::Json => serde_json::from_str(text()?)
                .map(|json| Value::from_json(&json).into_owned())
                .map_err(|_| Unreadable::Malformed),
            FactTag::Malformed => Err(Unreadable::Malformed),
            FactTag::Missing => Err(Unreadable::Missing),
        }
    }

    #[inline(always)]
    fn glance(&self, slot: usize) -> Glance<'_> {
        match self.parts(slot) {
            (FactTag::Number, float, _) if float.is_finite() => Glance::Float(float),
            (FactTag::Text, _, Some(bytes)) => Glance::Text(bytes),
            (FactTag::Boolean, payload, _) => Glance::Flag(payload != 0.0),
            _ => Glance::Other,
        }
    }
}
