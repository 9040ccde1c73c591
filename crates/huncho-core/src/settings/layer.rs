//! One layer of settings, and the ways to read one.

use indexmap::IndexMap;
use serde_json::Value;

use super::field::is_empty;
use super::json::{Object, entries, not_an_object, quoted};
use super::schema::LinkedField;
use super::{Schema, SettingValue, Target};
use crate::{Diagnostic, Error, Result, Severity};

/// The most problems that are described for one layer. The rest are counted.
pub const MAX_PROBLEMS: usize = 100;

/// Values by the name of their field.
pub type FieldValues = IndexMap<String, SettingValue>;

/// Values by the id of their field, so it belongs to the [`Schema`] that read it. It holds no empty value.
#[derive(Debug, Clone, Default)]
pub struct Layer {
    pub(super) entries: Vec<(usize, SettingValue)>,
    /// By id, where its entry was last put. That counts only if the entry there has the id, so none is ever erased.
    positions: Vec<usize>,
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        self.entries.len() == other.entries.len()
            && self.entries.iter().all(|(id, value)| other.get(*id).is_some_and(|(_, theirs)| theirs == value))
    }
}

impl Eq for Layer {}

impl Layer {
    /// The value of a field, after its place among the entries.
    #[inline(always)]
    pub(super) fn get(&self, id: usize) -> Option<(usize, &SettingValue)> {
        let position = *self.positions.get(id)?;
        let (holder, value) = self.entries.get(position)?;
        (*holder == id).then_some((position, value))
    }

    /// Sets a field that has no value.
    #[inline]
    pub(super) fn add(&mut self, id: usize, value: SettingValue) {
        self.place(id, self.entries.len());
        self.entries.push((id, value));
    }

    #[inline]
    fn place(&mut self, id: usize, position: usize) {
        if let Some(slot) = self.positions.get_mut(id) {
            *slot = position;
        } else {
            self.positions.resize(id + 1, position);
        }
    }

    fn remove(&mut self, id: usize) -> bool {
        let Some((position, _)) = self.get(id) else { return false };
        self.entries.swap_remove(position);
        if let Some(&(moved, _)) = self.entries.get(position) {
            self.place(moved, position);
        }
        true
    }

    /// Sets values that [`Schema::validate_fields`] gave. An empty one unsets its field.
    pub fn put(&mut self, target: &Target, values: FieldValues) {
        for (name, value) in values {
            let Some((id, _)) = target.find(&name) else { continue };
            self.remove(id);
            if !value.is_empty() {
                self.add(id, value);
            }
        }
    }

    /// Unsets every field of `target`, and says whether any was set.
    pub fn clear(&mut self, target: &Target) -> bool {
        target.field_ids().filter(|&id| self.remove(id)).count() > 0
    }

    /// The values that it gives to `target`.
    pub fn values_of(&self, target: &Target) -> FieldValues {
        let mut values = FieldValues::new();
        for (id, name) in target.field_ids().zip(target.fields.keys()) {
            if let Some((_, value)) = self.get(id) {
                values.insert(name.clone(), value.clone());
            }
        }
        values
    }

    /// As `{ target: { field: value } }`, which [`Schema::layer`] reads.
    pub fn to_json(&self, schema: &Schema) -> Value {
        let mut targets = Object::new();
        for id in 0..self.positions.len() {
            let Some(((_, value), LinkedField { target, field, .. })) = self.get(id).zip(schema.linked(id)) else {
                continue;
            };
            if let Value::Object(fields) = targets.entry(target).or_insert(Object::new().into()) {
                fields.insert(field.name.clone(), value.into());
            }
        }
        targets.into()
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
            for (key, raw) in fields {
                match target.find(key) {
                    None => skip(Severity::Warning, &|| target.unknown_field(key))?,
                    Some(_) if is_empty(raw) => {}
                    Some((id, field)) => match field.normalise(raw) {
                        Some(value) => layer.add(id, value),
                        None => skip(Severity::Error, &|| field.refusal(name, raw))?,
                    },
                }
            }
        }
        Ok(layer)
    }
}

pub(super) fn malformed_target(name: &str, value: &Value) -> Error {
    not_an_object(&format!("target {}", quoted(name)), value).help(r#"write it as { "field": value }, or remove it"#)
}
