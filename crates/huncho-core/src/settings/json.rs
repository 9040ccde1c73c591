//! Reading loosely typed input, with messages in the author's terms.

use serde_json::{Map, Value};

use crate::diagnostic::{excerpt, suggest};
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
    Error::config("wrong-type", format!("{what} must be an object, not {}", shown(value)))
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

/// An object whose keys are all known. One that holds `null` counts as left out.
pub(super) struct Keys<'a> {
    what: &'a str,
    value: &'a Value,
}

impl<'a> Keys<'a> {
    pub fn of(what: &'a str, value: &'a Value, known: &[&str]) -> Result<Self> {
        match entries(what, value)?.find(|(key, _)| !known.contains(&key.as_str())) {
            None => Ok(Self { what, value }),
            Some((key, _)) => {
                let error = Error::config("unknown-key", format!("{what}: unknown key {}", quoted(key)));
                Err(error.help(suggest(key, known)))
            }
        }
    }

    pub fn raw(&self, key: &str) -> &'a Value {
        self.value.get(key).unwrap_or(&Value::Null)
    }

    /// The value of `key`, which `read` refuses unless it is what is `wanted`.
    pub fn get<T>(&self, key: &str, wanted: &str, read: fn(&'a Value) -> Option<T>) -> Result<Option<T>> {
        let raw = self.raw(key);
        if raw.is_null() { Ok(None) } else { read(raw).map(Some).ok_or_else(|| self.wrong_type(key, wanted)) }
    }

    pub fn text(&self, key: &str) -> Result<Option<&'a str>> {
        self.get(key, "a string", Value::as_str)
    }

    pub fn object(&self, key: &str) -> Result<&'a Object> {
        self.get(key, "an object", Value::as_object)?.ok_or_else(|| self.missing(key))
    }

    pub fn missing(&self, key: &str) -> Error {
        Error::config("missing-key", format!("{}: the key {key:?} is missing", self.what)).help("add it")
    }

    fn wrong_type(&self, key: &str, wanted: &str) -> Error {
        Error::config("wrong-type", format!("{}: {key:?} must be {wanted}, not {}", self.what, shown(self.raw(key))))
    }
}
