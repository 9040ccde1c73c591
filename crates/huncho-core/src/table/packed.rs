//! Facts as numbers, which a host can pass without allocating.

use wide::bytemuck::try_cast_slice;

use super::{Facts, Glance, Number, Table, Temporal, Unit, Unreadable, Value};
use crate::words::Words;

/// A text's length is added to its tag in units of this.
const TAGS: u64 = 16;

/// What a packed fact is.
#[cfg_attr(feature = "tsify", wasm_bindgen::prelude::wasm_bindgen)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FactTag {
    /// The payload is the number.
    Number,
    /// The payload is the position of a string among the [`Table::named_texts`] of this fact.
    Named,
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

/// Two slots for each fact, a [`FactTag`] and a payload, and then the bytes of their texts in UTF-8. For any kind of
/// text the payload is the slot at which it starts, and 16 times its length is added to the tag.
#[derive(Debug, Clone, Copy)]
pub struct PackedFacts<'a> {
    slots: &'a [f64],
    named: &'a [Words],
}

impl Table {
    /// For each fact, the strings that can be passed as [`FactTag::Named`]. That saves copying and hashing them.
    pub fn named_texts(&self) -> Vec<Vec<String>> {
        self.named.iter().map(|texts| (0..texts.len() as u32).map(|id| texts.text(id).into()).collect()).collect()
    }

    /// The facts in `slots`, for this table.
    #[inline(always)]
    pub fn packed<'a>(&'a self, slots: &'a [f64]) -> PackedFacts<'a> {
        PackedFacts { slots, named: &self.named }
    }
}

impl<'a> PackedFacts<'a> {
    /// The facts in `slots`, none of which is [`FactTag::Named`].
    pub fn new(slots: &'a [f64]) -> Self {
        Self { slots, named: &[] }
    }

    /// The tag, the payload and the text of a fact.
    #[inline(always)]
    fn parts(&self, slot: usize) -> (FactTag, f64, Option<&'a [u8]>) {
        use FactTag::{Boolean, Date, Digits, Json, Malformed, Missing, Named, Null, Number, Text};
        let Some(&[head, payload]) = self.slots.as_chunks().0.get(slot) else { return (Missing, 0.0, None) };
        if head == f64::from(Number as u8) {
            return (Number, payload, None);
        }
        if head == f64::from(Named as u8) {
            return (Named, payload, None);
        }
        let (tag, length) = (whole(head) % TAGS, whole(head) / TAGS);
        let tag = [Number, Named, Text, Boolean, Null, Date, Digits, Json, Malformed].get(tag as usize).copied();
        let rest = self.slots.get(whole(payload) as usize..).and_then(|rest| try_cast_slice(rest).ok());
        (tag.unwrap_or(Missing), payload, rest.and_then(|bytes: &[u8]| bytes.get(..length as usize)))
    }
}

/// A whole number below 2^52, from the low bits of its sum with that. `as` saturates, which takes branches in wasm.
#[inline(always)]
fn whole(float: f64) -> u64 {
    const TWO_TO_52: u64 = 1 << 52;
    (float + TWO_TO_52 as f64).to_bits() % TWO_TO_52
}

impl Facts for PackedFacts<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        let (tag, payload, bytes) = self.parts(slot);
        let named = self.named.get(slot).filter(|texts| tag == FactTag::Named && whole(payload) < texts.len() as u64);
        let bytes = named.map(|texts| texts.get(whole(payload) as u32)).or(bytes);
        let text = || bytes.and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(Unreadable::Malformed);
        match tag {
            FactTag::Number => Number::from_f64(payload).map(Value::Number).ok_or(Unreadable::NotFinite),
            FactTag::Named | FactTag::Text => Ok(Value::Text(text()?.into())),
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
            (FactTag::Named, position, _) => Glance::Named(whole(position) as usize),
            (FactTag::Text, _, Some(bytes)) => Glance::Text(bytes),
            (FactTag::Boolean, payload, _) => Glance::Flag(payload != 0.0),
            _ => Glance::Other,
        }
    }
}
