//! Reads and checks the definition of a schema.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::Value;

use super::field::{MAX_WHOLE, normal_form};
use super::json::{Object, quoted, read};
use super::{Field, SettingKind, Target};
use crate::diagnostic::suggest;
use crate::{Error, Result};

/// The most targets that may stand above a target.
pub const MAX_ANCESTORS: usize = 100;

type Names = Arc<IndexSet<String>>;

// Targets and fields are read one at a time, so that a fault can name its own.

/// The argument of `defineSettings`.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
struct SettingsDefinition {
    /// The labels that may be pinned. Without it, any may.
    #[cfg_attr(feature = "tsify", tsify(optional, type = "readonly string[]"))]
    models: Option<Vec<String>>,
    #[cfg_attr(feature = "tsify", tsify(type = "Readonly<Record<string, SettingsTargetDefinition>>"))]
    targets: Object,
}

/// A decision point.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct SettingsTargetDefinition {
    #[serde(default)]
    doc: String,
    /// The target whose fields of the same name apply where this one has no value.
    #[cfg_attr(feature = "tsify", tsify(optional))]
    parent: Option<String>,
    /// Whether a field of the kind `model` falls back on the primary model.
    #[serde(default)]
    inherits_primary_model: bool,
    #[cfg_attr(feature = "tsify", tsify(type = "Readonly<Record<string, SettingsFieldDefinition>>"))]
    fields: Object,
}

/// One setting of a target.
#[derive(Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
struct SettingsFieldDefinition {
    kind: SettingKind,
    /// The members of an `enum` or a `strategy`. Without any, every string passes.
    #[serde(default, rename = "enum")]
    #[cfg_attr(feature = "tsify", tsify(type = "readonly string[]"))]
    members: Vec<String>,
    #[cfg_attr(feature = "tsify", tsify(optional))]
    min: Option<i64>,
    #[cfg_attr(feature = "tsify", tsify(optional))]
    max: Option<i64>,
    #[serde(default)]
    #[cfg_attr(feature = "tsify", tsify(type = "string | number | readonly string[] | null"))]
    default: Value,
    #[serde(default)]
    doc: String,
}

/// The targets that `definition` declares, sorted by name.
pub(super) fn read_targets(definition: &Value) -> Result<IndexMap<String, Target>> {
    let SettingsDefinition { models, mut targets } = read("the settings' definition", definition)?;
    let models = models.map(|labels| read_names("models", labels)).transpose()?;
    targets.sort_keys();
    let mut declared = IndexMap::with_capacity(targets.len());
    for (name, target) in &targets {
        declared.insert(name.clone(), read_target(name, target, models.as_ref())?);
    }
    declared.values().try_for_each(|target| check_ancestors(target, &declared))?;
    Ok(declared)
}

fn read_names(place: &str, names: Vec<String>) -> Result<Names> {
    for name in &names {
        let normal = normal_form(name);
        if normal.is_empty() || normal != *name {
            let help = if normal.is_empty() { "remove it".into() } else { format!("write {}", quoted(&normal)) };
            let message = format!("{place}: {} must be lower-case, trimmed and not blank", quoted(name));
            return Err(Error::config("not-normal-form", message).help(help));
        }
    }
    Ok(Arc::new(names.into_iter().collect()))
}

fn read_target(name: &str, definition: &Value, models: Option<&Names>) -> Result<Target> {
    let place = format!("target {}", quoted(name));
    let SettingsTargetDefinition { doc, parent, inherits_primary_model, fields: defined } = read(&place, definition)?;
    if defined.is_empty() {
        return Err(Error::config("no-fields", format!("{place} has no fields")).help("declare at least one"));
    }
    let mut fields = IndexMap::with_capacity(defined.len());
    for (field, definition) in &defined {
        fields.insert(field.clone(), read_field(name, field, definition, models)?);
    }
    Ok(Target { name: name.into(), doc, parent, inherits_primary_model, fields })
}

fn read_field(target: &str, name: &str, definition: &Value, models: Option<&Names>) -> Result<Field> {
    let place = format!("field {} of target {}", quoted(name), quoted(target));
    let SettingsFieldDefinition { kind, members, min, max, default, doc } = read(&place, definition)?;
    let fault = |message: &str, help: &str| Err(Error::config("bad-field", format!("{place}: {message}")).help(help));
    let is_enum = matches!(kind, SettingKind::Enum | SettingKind::Strategy);
    if !is_enum && !members.is_empty() {
        return fault("only an enum or a strategy has members", "remove `enum` or change the kind");
    }
    if kind != SettingKind::Int && min.or(max).is_some() {
        return fault("only an int has bounds", "remove `min` and `max` or change the kind");
    }
    if min.iter().chain(&max).any(|bound| !(-MAX_WHOLE..=MAX_WHOLE).contains(bound)) {
        return fault("a bound must be below 2^53 in size", "leave it out for no bound");
    }
    if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
        return fault(&format!("min {min} is above max {max}"), "swap them");
    }
    let allowed = match kind {
        SettingKind::Model | SettingKind::ModelList => models.cloned(),
        _ if members.is_empty() => None,
        _ => Some(read_names(&place, members)?),
    };
    let mut field = Field { name: name.into(), kind, allowed, min, max, default: None, doc };
    if !default.is_null() {
        let refusal = || field.refusal(target, &default).within("invalid default");
        field.default = Some(field.normalise(&default).ok_or_else(refusal)?);
    }
    Ok(field)
}

fn check_ancestors(target: &Target, targets: &IndexMap<String, Target>) -> Result<()> {
    let mut line = vec![target.name.as_str()];
    let mut child = target;
    while let Some(parent) = &child.parent {
        child = targets.get(parent).ok_or_else(|| {
            let message = format!("target {} has the unknown parent {}", quoted(&child.name), quoted(parent));
            Error::config("unknown-parent", message).help(suggest(parent, targets.keys()))
        })?;
        if line.contains(&parent.as_str()) {
            let message = format!("the parents form a cycle: {} → {parent}", line.join(" → "));
            return Err(Error::config("parent-cycle", message).help("remove one `parent`"));
        }
        if line.len() > MAX_ANCESTORS {
            let message = format!("target {} has more than {MAX_ANCESTORS} ancestors", quoted(&target.name));
            return Err(Error::config("too-deep", message).help("shorten the line of parents"));
        }
        line.push(parent);
    }
    Ok(())
}
