//! What only the `huncho` command needs.

use huncho_core::cases::Case;
use huncho_core::diagnostic;
use huncho_core::document::Document;
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::to_js_as_json;
use crate::fault::Fallible;
use crate::table::TableCore;

/// YAML or JSON, as JSON.
#[wasm_bindgen(js_name = dataAsJson)]
pub fn data_as_json(source: &str) -> Fallible<String> {
    Ok(Document::parse(source)?.root().to_json()?.to_string())
}

/// Reads a file of cases.
#[wasm_bindgen(js_name = parseCases)]
pub fn parse_cases(source: &str) -> Fallible<Vec<Ts<Case>>> {
    Case::parse_all(source)?.iter().map(|case| Ok(to_js_as_json(case)?)).collect()
}

/// The JSON of the types that each fact of a table may have.
#[wasm_bindgen(js_name = factTypes)]
pub fn fact_types(table: &TableCore) -> String {
    serde_json::to_string(&table.0.definition().fact_types()).unwrap_or_default()
}

/// Help for a name that is not among `known`.
#[wasm_bindgen]
pub fn suggest(name: &str, known: Vec<String>) -> String {
    diagnostic::suggest(name, known)
}
