//! The contents of a settings file. Reading and writing the bytes is the host's part.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::field::Names;
use super::json::{Object, not_an_object, quoted};
use super::layer::malformed_target;
use super::{FieldValues, Layer, Schema};
use crate::{Diagnostic, Error, Location, Result};

/// The size of the largest file that is read or written.
pub const MAX_FILE_BYTES: usize = 4 << 20;

const POLICIES: &str = "policies";

/// A file of layered settings. An edit keeps whatever the schema does not declare.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct SettingsFile {
    /// For each target, the values of its fields. `null`, a blank string and `[]` mean unset.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<StoredTargets>"))]
    policies: Object,
    #[cfg_attr(feature = "schemars", schemars(flatten))]
    foreign: Object,
}

#[cfg(feature = "schemars")]
type StoredTargets = indexmap::IndexMap<String, Option<indexmap::IndexMap<String, Option<super::SettingValue>>>>;

/// The usable part of a file, and what was skipped.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct LoadedSettings {
    /// The valid values of declared fields, in normal form.
    pub layer: Layer,
    /// What was skipped, and why.
    pub problems: Vec<Diagnostic>,
}

impl LoadedSettings {
    /// Reads what it can of a file. A corrupt one is an empty layer and a problem.
    pub fn read(schema: &Schema, bytes: &[u8]) -> Self {
        Self::try_read(schema, bytes)
            .unwrap_or_else(|error| Self { layer: Layer::default(), problems: vec![error.diagnostic().clone()] })
    }

    fn try_read(schema: &Schema, bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let SettingsFile { policies, foreign } = SettingsFile::from_text(text)?;
        let (layer, mut problems) = schema.stored_layer(&policies.into())?;
        problems.extend(refuse_repeated_keys(text).err().map(|error| error.diagnostic().clone()));
        if let Some(key) = foreign.keys().find(|key| schema.get(key).is_some() || key.eq_ignore_ascii_case(POLICIES)) {
            let problem = Diagnostic::warning("misplaced-key", format!("the top-level key {} is ignored", quoted(key)));
            problems.push(problem.help(r#"settings go in { "policies": { "target": { "field": value } } }"#));
        }
        Ok(Self { layer, problems })
    }
}

impl SettingsFile {
    /// Reads a file to edit it. One that could not be written back whole is an error; a blank one is empty.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let file = Self::from_text(text)?;
        refuse_repeated_keys(text)?;
        Ok(file)
    }

    fn from_text(text: &str) -> Result<Self> {
        let document = serde_json::from_str(text).map_err(|error| json_fault("corrupt-settings", text, &error))?;
        let Value::Object(mut foreign) = document else { return Err(not_an_object("a settings file", &document)) };
        match foreign.remove(POLICIES).unwrap_or_default() {
            Value::Object(policies) => Ok(Self { policies, foreign }),
            Value::Null => Ok(Self { policies: Object::new(), foreign }),
            other => Err(not_an_object(&quoted(POLICIES), &other)),
        }
    }

    /// Sets values that [`Schema::validate_fields`] gave. An empty one unsets its field.
    pub fn put(&mut self, target: &str, values: &FieldValues) -> Result<()> {
        let mut fields = match self.policies.get(target) {
            Some(Value::Object(fields)) => fields.clone(),
            None | Some(Value::Null) => Object::new(),
            Some(other) => return Err(malformed_target(target, other)),
        };
        for (name, value) in values {
            if value.is_empty() {
                fields.remove(name)
            } else {
                fields.insert(name.clone(), value.into())
            };
        }
        if fields.is_empty() {
            self.policies.remove(target)
        } else {
            self.policies.insert(target.into(), fields.into())
        };
        Ok(())
    }

    /// Drops `target`, and says whether it was there. A name that neither the file nor the schema has is an error.
    pub fn clear(&mut self, schema: &Schema, target: &str) -> Result<bool> {
        if self.policies.remove(target).is_some() { Ok(true) } else { schema.target(target).map(|_| false) }
    }

    /// Makes `layer` the file's value for all that `schema` declares.
    pub fn replace(&mut self, schema: &Schema, layer: &Layer) -> Result<()> {
        for target in schema.targets() {
            let values = layer.values_of(target);
            match self.policies.get_mut(&target.name) {
                Some(Value::Object(fields)) => fields.retain(|name, _| !target.fields.contains_key(name)),
                _ if values.is_empty() => continue,
                _ => {}
            }
            self.put(&target.name, &values)?;
        }
        Ok(())
    }

    /// The text to store: keys sorted, two spaces of indent and a final newline.
    pub fn into_text(mut self) -> Result<String> {
        self.foreign.insert(POLICIES.into(), self.policies.into());
        let mut document = Value::Object(self.foreign);
        document.sort_all_objects();
        let text = format!("{document:#}\n");
        refuse_oversize(text.len())?;
        Ok(text)
    }
}

fn refuse_oversize(bytes: usize) -> Result<()> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let message = format!("a settings file may hold at most {} MiB", MAX_FILE_BYTES >> 20);
    Err(Error::config("too-large", message).help("remove what does not belong in it"))
}

fn decode(bytes: &[u8]) -> Result<&str> {
    refuse_oversize(bytes.len())?;
    let text = str::from_utf8(bytes)
        .map_err(|_| Error::config("corrupt-settings", "the settings file is not UTF-8").help("save it as UTF-8"))?;
    let text = text.trim_start_matches('\u{feff}');
    Ok(if text.trim().is_empty() { "{}" } else { text })
}

fn json_fault(code: &'static str, text: &str, error: &serde_json::Error) -> Error {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let end = line_start + error.column();
    let start = (0..end).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0);
    let cause = error.to_string();
    let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
    Error::config(code, format!("the settings file is not valid: {cause}"))
        .at(Location::of(text, start..end))
        .help("correct it there; the file must be plain JSON, with no comments")
}

/// Of a repeated key only the last is read, so writing the file back would lose the others.
fn refuse_repeated_keys(text: &str) -> Result<()> {
    serde_json::from_str(text).map(|DistinctKeys| ()).map_err(|error| json_fault("duplicate-key", text, &error))
}

/// Any JSON in which no object repeats a key.
struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

macro_rules! accept {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<Self, E> { Ok(self) })*
    };
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    accept!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut keys = Names::default();
        while let Some(key) = entries.next_key::<String>()? {
            if keys.contains(&key) {
                return Err(serde::de::Error::custom(format!("the key {} appears twice", quoted(&key))));
            }
            keys.insert(key);
            entries.next_value::<Self>()?;
        }
        Ok(self)
    }
}
