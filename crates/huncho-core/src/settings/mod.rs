//! Typed settings that a user attaches to named decision points, resolved field by field through layers.
//!
//! ```
//! use huncho_core::settings::{Layer, Resolver, Schema, Source};
//! use serde_json::json;
//!
//! let schema = Schema::new(&json!({ "targets": {
//!     "agent": { "inheritsPrimaryModel": true, "fields": { "model": { "kind": "model" } } },
//!     "agent.explore": { "parent": "agent", "fields": { "model": { "kind": "model" } } },
//! }}))?;
//! let layers = json!({ "primary": "large", "user": { "agent": { "model": " Small " } } });
//! let (resolver, problems) = Resolver::new(schema.into(), &layers)?;
//! assert!(problems.is_empty());
//!
//! let model = &resolver.resolve("agent.explore", &Layer::default())?.values["model"];
//! assert_eq!(model.value.as_ref().and_then(|value| value.as_text()), Some("small"));
//! assert_eq!(model.source, Source::Inherited);
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod definition;
mod explanation;
mod field;
mod file;
mod json;
mod layer;
mod packed;
mod resolution;
mod resolver;
mod schema;
mod summary;
#[cfg(test)]
mod tests;
pub mod tool;

pub use definition::MAX_ANCESTORS;
pub use explanation::{Candidate, Explanation, Standing};
pub use field::{Field, SettingKind, SettingValue};
pub use file::{LoadedSettings, MAX_FILE_BYTES, SettingsFile};
pub use json::parse;
pub use layer::{FieldValues, Layer, MAX_PROBLEMS};
pub use resolution::{Origin, Resolution, ResolvedField, Source};
pub use resolver::{Resolver, Scope};
pub use schema::{Schema, Target};
