//! Reading loosely typed input, with messages in the author's terms.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::diagnostic::excerpt;
use crate::{Error, Result};

pub(super) type Object = Map<String, Value>;

/// Reads a definition, a layer or a value from JSON text.
// The facade calls this because each crate that calls serde_json's reader gets its own large copy of it.
pub fn parse(json: &str) -> Result<Value> {
    serde_json::from_str(json).map_err(|error| Error::config("bad-argument", format!("settings: {error}")))
}

/// `value` as a message repeats it.
pub(super) fn shown(value: &Value) -> String {
    excerpt(&value.to_string())
}

/// A name as a message repeats it.
pub(super) fn quoted(name: &str) -> String {
    format!("{:?}", excerpt(name))
}

pub(super) fn not_an_object(what: &str, value: &Value) -> Error {
    Error::config("not-an-object", format!("{what} must be an object, not {}", shown(value)))
}

/// The entries of `value`. `null` has none.
pub(super) fn entries<'a>(
    what: &str,
    value: &'a Value,
) -> Result<impl Iterator<Item = (&'a String, &'a Value)> + use<'a>> {
    match value {
        Value::Object(_) | Value::Null => Ok(value.as_object().into_iter().flatten()),
        _ => Err(not_an_object(what, value)),
    }
}

/// Reads a struct from an object. Serde alone would take a list too.
pub(super) fn read<T: DeserializeOwned>(what: &str, value: &Value) -> Result<T> {
    if !value.is_object() {
        return Err(not_an_object(what, value));
    }
    T::deserialize(value).map_err(|error| Error::config("bad-shape", format!("{what}: {error}")))
}
