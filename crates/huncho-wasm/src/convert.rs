//! Moves data types across the boundary.

use huncho_core::{Error, ErrorKind, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};

/// As plain objects, with `null` for `None`. Keeps NaN and the infinities, but loses a key named `__proto__`.
pub fn to_js<T: Serialize + Tsify>(value: &T) -> Result<Ts<T>> {
    value.serialize(&Serializer::json_compatible()).map(Ts::new_unchecked).map_err(unconvertible)
}

/// By way of JSON, for maps whose keys users chose. Keeps `__proto__`, but turns NaN into `null`.
pub fn to_js_as_json<T: Serialize + Tsify>(value: &T) -> Result<Ts<T>> {
    let text = serde_json::to_string(value).map_err(unconvertible)?;
    js_sys::JSON::parse(&text).map(Ts::new_unchecked).map_err(|_| unconvertible("it is not JSON"))
}

/// Reads the argument called `what`. Unknown keys are ignored, even under `deny_unknown_fields`.
pub fn from_js<T: DeserializeOwned + Tsify>(value: &Ts<T>, what: &str) -> Result<T> {
    serde_wasm_bindgen::from_value(value.js_value()).map_err(|error| {
        Error::config("bad-argument", format!("{what}: {}", error.to_string().trim_start_matches("Error: ")))
    })
}

fn unconvertible(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Type, "unconvertible", format!("a result cannot be given to JavaScript: {cause}"))
}
