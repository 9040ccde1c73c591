//! How facts reach a table. Paths are resolved to numbered slots at load, so only the values read are passed.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::Value;

/// A fact's place in a context: `order.total` is `["order", "total"]`.
pub type FactPath = Vec<String>;

pub(super) type Paths = IndexSet<FactPath, foldhash::fast::RandomState>;

/// Why a fact has no value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unreadable {
    /// The context lacks it.
    Missing,
    /// It is NaN, infinite or beyond the range of decimals.
    NotFinite,
    /// It is an invalid `Date`.
    InvalidDate,
    /// It is a string with half of a surrogate pair, or data that JSON cannot hold.
    Malformed,
}

impl Unreadable {
    pub(super) fn predicate(self) -> &'static str {
        match self {
            Self::Missing => "is missing",
            Self::NotFinite => "is not a finite number",
            Self::InvalidDate => "is an invalid date",
            Self::Malformed => "is not well-formed Unicode text or plain data",
        }
    }
}

/// The facts of one evaluation. Slot `n` holds the value at the `n`th of the table's paths.
pub trait Facts {
    /// The fact in `slot`.
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable>;

    /// What can be told of that fact without building it. [`Glance::Other`] is always a right answer.
    fn glance(&self, slot: usize) -> Glance<'_> {
        match self.value(slot) {
            Ok(Value::Number(number)) if number.is_float() => Glance::Float(number.to_f64()),
            Ok(Value::Text(Cow::Borrowed(text))) => Glance::Text(text.as_bytes()),
            Ok(Value::Boolean(flag)) => Glance::Flag(flag),
            _ => Glance::Other,
        }
    }
}

impl dyn Facts + '_ {
    /// Fails unless the fact in `slot` can be read.
    pub(super) fn require(&self, slot: usize) -> Result<(), Unreadable> {
        if matches!(self.glance(slot), Glance::Other) { self.value(slot).map(drop) } else { Ok(()) }
    }
}

/// The commonest facts, in a form that costs nothing to make.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Glance<'a> {
    /// The number that the shortest text of this finite float spells.
    Float(f64),
    /// A string's bytes.
    Text(&'a [u8]),
    /// A string, by its position among the [`named_texts`](super::Table::named_texts) of this fact.
    Named(usize),
    /// A boolean.
    Flag(bool),
    /// Anything else, or no fact.
    Other,
}

impl Facts for Vec<Value<'_>> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        self.get(slot).map(Value::borrowed).ok_or(Unreadable::Missing)
    }
}

/// The facts of a JSON context.
pub(super) struct JsonFacts<'a> {
    pub context: &'a Json,
    pub paths: &'a Paths,
}

impl Facts for JsonFacts<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        let path = self.paths.get_index(slot).ok_or(Unreadable::Missing)?;
        let found = path.iter().try_fold(self.context, |json, key| json.get(key));
        found.map(Value::from_json).ok_or(Unreadable::Missing)
    }
}
