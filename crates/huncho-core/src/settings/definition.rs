//! Reads and checks the definition of a schema.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value;

use super::field::{Names, normal_form, whole};
use super::json::{Keys, quoted};
use super::{Field, SettingKind, Target};
use crate::diagnostic::suggest;
use crate::{Error, Result};

/// The most targets that may stand above a target.
pub const MAX_ANCESTORS: usize = 100;

/// The targets that `definition` declares, sorted by name.
pub(super) fn read_targets(definition: &Value) -> Result<IndexMap<String, Target>> {
    let keys = Keys::of("the settings' definition", definition, &["models", "targets"])?;
    let models = read_names(&keys, "models", "models")?;
    let mut targets = keys.object("targets")?.clone();
    targets.sort_keys();
    let mut declared = IndexMap::with_capacity(targets.len());
    let mut first_id = 0;
    for (name, target) in &targets {
        let target = read_target(name, first_id, target, models.as_ref())?;
        first_id = target.field_ids().end;
        declared.insert(name.clone(), target);
    }
    declared.values().try_for_each(|target| check_ancestors(target, &declared))?;
    Ok(declared)
}

fn read_names(keys: &Keys, key: &str, place: &str) -> Result<Option<Arc<Names>>> {
    let texts = |raw: &Value| raw.as_array()?.iter().map(|item| item.as_str().map(String::from)).collect();
    let Some(given): Option<Vec<String>> = keys.get(key, "a list of strings", texts)? else { return Ok(None) };
    let mut names = Names::default();
    for name in given {
        let normal = normal_form(&name);
        if normal.is_empty() || normal != name {
            let help = if normal.is_empty() { "remove it".into() } else { format!("write {}", quoted(&normal)) };
            let message = format!("{place}: {} must be lower-case, trimmed and not blank", quoted(&name));
            return Err(Error::config("not-normal-form", message).help(help));
        }
        names.insert(name);
    }
    Ok(Some(Arc::new(names)))
}

fn read_target(name: &str, first_id: usize, definition: &Value, models: Option<&Arc<Names>>) -> Result<Target> {
    let place = format!("target {}", quoted(name));
    let keys = Keys::of(&place, definition, &["doc", "parent", "inheritsPrimaryModel", "fields"])?;
    let mut fields = IndexMap::new();
    for (field, definition) in keys.object("fields")? {
        fields.insert(field.clone(), read_field(name, field, definition, models)?);
    }
    if fields.is_empty() {
        return Err(Error::config("no-fields", format!("{place} has no fields")).help("declare at least one"));
    }
    Ok(Target {
        name: name.into(),
        doc: keys.text("doc")?.unwrap_or_default().into(),
        parent: keys.text("parent")?.map(Into::into),
        inherits_primary_model: keys.get("inheritsPrimaryModel", "true or false", Value::as_bool)? == Some(true),
        fields,
        first_id,
    })
}

fn read_field(target: &str, name: &str, definition: &Value, models: Option<&Arc<Names>>) -> Result<Field> {
    let place = format!("field {} of target {}", quoted(name), quoted(target));
    let keys = Keys::of(&place, definition, &["kind", "enum", "min", "max", "default", "doc"])?;
    let kind = keys.text("kind")?.ok_or_else(|| keys.missing("kind"))?;
    let kind = SettingKind::named(kind).map_err(|error| error.within(&place))?;
    let members = read_names(&keys, "enum", &place)?.filter(|members| !members.is_empty());
    let bound = |key| keys.get(key, "a whole number below 2^53 in size", whole);
    let (min, max) = (bound("min")?, bound("max")?);

    let fault = |message: &str, help: &str| Err(Error::config("bad-field", format!("{place}: {message}")).help(help));
    if members.is_some() && !matches!(kind, SettingKind::Enum | SettingKind::Strategy) {
        return fault("only an enum or a strategy has members", "remove `enum` or change the kind");
    }
    if kind != SettingKind::Int && min.or(max).is_some() {
        return fault("only an int has bounds", "remove `min` and `max` or change the kind");
    }
    if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
        return fault(&format!("min {min} is above max {max}"), "swap them");
    }
    let allowed = if matches!(kind, SettingKind::Model | SettingKind::ModelList) { models.cloned() } else { members };
    let doc = keys.text("doc")?.unwrap_or_default().into();
    let mut field = Field { name: name.into(), kind, allowed, min, max, default: None, doc };
    let default = keys.raw("default");
    if !default.is_null() {
        let refusal = || field.refusal(target, default).within("invalid default");
        field.default = Some(field.normalise(default).ok_or_else(refusal)?);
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
