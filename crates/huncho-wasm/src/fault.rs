//! Turns the core's errors into instances of the package's error classes.

use std::cell::OnceCell;

use huncho_core::Error;
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::convert::to_js;

thread_local! {
    static FACTORY: OnceCell<Function> = const { OnceCell::new() };
}

/// What an export returns when it can fail. `?` turns the core's [`Error`] into a throw.
pub type Fallible<T> = Result<T, Fault>;

/// The core's [`Error`] on its way to JavaScript.
pub struct Fault(Error);

/// Names the function that builds an error. The classes live in TypeScript, where users extend and test them.
#[wasm_bindgen(js_name = setErrorFactory)]
pub fn set_error_factory(
    #[wasm_bindgen(unchecked_param_type = "(className: string, message: string, diagnostic: Diagnostic) => Error")]
    factory: Function,
) {
    FACTORY.with(|cell| drop(cell.set(factory)));
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Fault> for JsValue {
    fn from(Fault(error): Fault) -> Self {
        let message = JsValue::from(error.to_string());
        let Some(factory) = FACTORY.with(|cell| cell.get().cloned()) else { return message };
        let diagnostic = to_js(error.diagnostic()).map_or(JsValue::UNDEFINED, Into::into);
        let class = error.kind().class_name().into();
        factory.call3(&JsValue::UNDEFINED, &class, &message, &diagnostic).unwrap_or_else(|thrown| thrown)
    }
}

/// Names `file`, if it is given, in an error.
pub fn in_file<T>(loaded: Result<T, Error>, file: Option<String>) -> Result<T, Error> {
    loaded.map_err(|error| file.into_iter().fold(error, Error::in_file))
}
