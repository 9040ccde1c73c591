//! One layer of settings, and the ways to read one.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::field::is_empty;
use super::json::{entries, not_an_object, quoted};
use super::{Schema, SettingValue};
use crate::{Diagnostic, Error, Result, Severity};

/// The most problems that are described for one layer. The rest are counted.
pub const MAX_PROBLEMS: usize = 100;

/// Values by the name of their field.
pub type FieldValues = IndexMap<String, SettingValue>;

/// `{ target: { field: value } }`. It holds no empty value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Layer(IndexMap<String, FieldValues>);

impl Layer {
    /// The value of a field, if this layer sets it.
    pub fn get(&self, target: &str, field: &str) -> Option<&SettingValue> {
        self.0.get(target)?.get(field)
    }

    /// Sets values that [`Schema::validate_fields`] gave. An empty one unsets its field.
    pub fn put(&mut self, target: &str, values: FieldValues) {
        let fields = self.0.entry(target.into()).or_default();
        fields.extend(values);
        fields.retain(|_, value| !value.is_empty());
        if fields.is_empty() {
            self.clear(target);
        }
    }

    /// Unsets every field of `target`, and says whether any was set.
    pub fn clear(&mut self, target: &str) -> bool {
        self.0.shift_remove(target).is_some()
    }

    /// Each target that has a value, and its values.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &FieldValues)> {
        self.0.iter()
    }
}

/// Hears of each thing that a layer cannot hold. Describing one is costly, so that is left to the listener.
type OnSkip<'a> = &'a mut dyn FnMut(Severity, &dyn Fn() -> Error) -> Result<()>;

impl Schema {
    /// Validates `{ field: raw }` as a whole: one bad field fails all.
    pub fn validate_fields(&self, target: &str, fields: &Value) -> Result<FieldValues> {
        self.target(target)?;
        let mut values = FieldValues::new();
        for (name, raw) in entries("the fields", fields)? {
            values.insert(name.clone(), self.validate(target, name, raw)?);
        }
        Ok(values)
    }

    /// Reads a layer that the program gives, such as an override. An unknown name or an invalid value is an error.
    pub fn layer(&self, raw: &Value) -> Result<Layer> {
        self.read_layer(raw, &mut |_, describe| Err(describe()))
    }

    /// Reads a stored layer, and reports what it skips: invalid values as errors, unknown names as warnings.
    pub fn stored_layer(&self, raw: &Value) -> Result<(Layer, Vec<Diagnostic>)> {
        let mut problems = Vec::new();
        let mut undescribed = 0_usize;
        let layer = self.read_layer(raw, &mut |severity, describe| {
            if problems.len() < MAX_PROBLEMS {
                problems.push(Diagnostic { severity, ..describe().diagnostic().clone() });
            } else {
                undescribed += 1;
            }
            Ok(())
        })?;
        if undescribed > 0 {
            problems.push(Diagnostic::warning("more-problems", format!("{undescribed} more entries were skipped")));
        }
        Ok((layer, problems))
    }

    fn read_layer(&self, raw: &Value, skip: OnSkip) -> Result<Layer> {
        let mut layer = Layer::default();
        for (name, fields) in entries("a layer", raw)? {
            let Some(target) = self.get(name) else {
                skip(Severity::Warning, &|| self.unknown_target(name))?;
                continue;
            };
            let Ok(fields) = entries("", fields) else {
                skip(Severity::Error, &|| malformed_target(name, fields))?;
                continue;
            };
            let mut values = FieldValues::new();
            for (key, raw) in fields {
                match target.fields.get(key) {
                    None => skip(Severity::Warning, &|| target.unknown_field(key))?,
                    Some(_) if is_empty(raw) => {}
                    Some(field) => match field.normalise(raw) {
                        Some(value) => drop(values.insert(key.clone(), value)),
                        None => skip(Severity::Error, &|| field.refusal(name, raw))?,
                    },
                }
            }
            if !values.is_empty() {
                layer.0.insert(name.clone(), values);
            }
        }
        Ok(layer)
    }
}

pub(super) fn malformed_target(name: &str, value: &Value) -> Error {
    not_an_object(&format!("target {}", quoted(name)), value).help(r#"write it as { "field": value }, or remove it"#)
}
