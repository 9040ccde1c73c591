//! The declared targets.

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::definition::read_targets;
use super::json::quoted;
use super::{Field, SettingKind, SettingValue};
use crate::diagnostic::suggest;
use crate::{Error, Result};

/// The targets that a host declares, checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schema {
    targets: IndexMap<String, Target>,
    /// Every field by its id: those of the first target, then those of the second, and so on.
    fields: Vec<LinkedField>,
}

/// A field, and where it gets a value that no layer gives it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct LinkedField {
    pub target: String,
    pub field: Field,
    /// The id of the parent's field of the same name.
    pub parent: Option<usize>,
    /// Whether it allows just what that field does.
    pub is_like_parent: bool,
    pub takes_primary: bool,
}

/// A named decision point.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingsTarget"))]
#[serde(rename_all = "camelCase")]
pub struct Target {
    /// Its name.
    pub name: String,
    /// What it decides.
    pub doc: String,
    /// The target whose fields of the same name apply where this one has no value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<String>,
    /// Whether a field of the kind `model` falls back on the primary model.
    pub inherits_primary_model: bool,
    /// Its fields, in the order declared.
    #[serde(serialize_with = "as_list")]
    #[cfg_attr(feature = "tsify", tsify(type = "SettingsField[]"))]
    pub fields: IndexMap<String, Field>,
    #[serde(skip)]
    pub(super) first_id: usize,
}

fn as_list<S: Serializer>(fields: &IndexMap<String, Field>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(fields.values())
}

impl Schema {
    /// Checks `{ models?, targets: { name: { doc?, parent?, inheritsPrimaryModel?, fields } } }`.
    pub fn new(definition: &Value) -> Result<Self> {
        let targets = read_targets(definition)?;
        let mut fields = Vec::new();
        for target in targets.values() {
            let parent = target.parent.as_ref().and_then(|parent| targets.get(parent));
            for field in target.fields.values() {
                let above = parent.and_then(|parent| parent.find(&field.name));
                fields.push(LinkedField {
                    target: target.name.clone(),
                    field: field.clone(),
                    parent: above.map(|(id, _)| id),
                    is_like_parent: above.is_some_and(|(_, above)| above.is_like(field)),
                    takes_primary: target.inherits_primary_model && field.kind == SettingKind::Model,
                });
            }
        }
        Ok(Self { targets, fields })
    }

    /// The targets, sorted by name.
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.targets.values()
    }

    /// The target called `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<&Target> {
        self.targets.get(name)
    }

    /// The target called `name`, or an error that suggests another.
    pub fn target(&self, name: &str) -> Result<&Target> {
        self.get(name).ok_or_else(|| self.unknown_target(name))
    }

    /// The normal form of `raw`, or an error that says what the field allows.
    pub fn validate(&self, target: &str, field: &str, raw: &Value) -> Result<SettingValue> {
        let field = self.target(target)?.field(field)?;
        field.normalise(raw).ok_or_else(|| field.refusal(target, raw))
    }

    #[inline]
    pub(super) fn linked(&self, id: usize) -> Option<&LinkedField> {
        self.fields.get(id)
    }

    pub(super) fn unknown_target(&self, name: &str) -> Error {
        Error::config("unknown-target", format!("there is no target {}", quoted(name)))
            .help(suggest(name, self.targets.keys()))
    }
}

impl Target {
    /// The field called `name`, or an error that suggests another.
    pub fn field(&self, name: &str) -> Result<&Field> {
        self.fields.get(name).ok_or_else(|| self.unknown_field(name))
    }

    /// The ids of its fields, in the order declared. They count on from those of the target before it.
    pub fn field_ids(&self) -> Range<usize> {
        self.first_id..self.first_id + self.fields.len()
    }

    /// The field called `name`, after its id.
    pub(super) fn find(&self, name: &str) -> Option<(usize, &Field)> {
        self.fields.get_full(name).map(|(position, _, field)| (self.first_id + position, field))
    }

    pub(super) fn unknown_field(&self, name: &str) -> Error {
        Error::config("unknown-field", format!("target {} has no field {}", quoted(&self.name), quoted(name)))
            .help(suggest(name, self.fields.keys()))
    }
}
