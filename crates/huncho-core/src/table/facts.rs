//! How facts reach a table. Paths are resolved to numbered slots at load, so only the values read are passed.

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

    /// The float whose shortest text the fact is, or NaN if there is none.
    fn float(&self, slot: usize) -> f64 {
        match self.value(slot) {
            Ok(Value::Number(number)) if number.is_float() => number.to_f64(),
            _ => f64::NAN,
        }
    }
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
