//! Layered settings. A new resolver and `resolve` cross as numbers. All else crosses as JSON text, which keeps a key
//! named `__proto__`.

use std::sync::Arc;

use huncho_core::settings::tool::{self, Operation};
use huncho_core::settings::{Layer, LoadedSettings, MAX_FILE_BYTES, Resolver, Schema, Scope, SettingsFile, parse};
use huncho_core::{Error, Result};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;
use crate::slots::with_numbers;

fn print(value: &impl Serialize) -> Fallible<String> {
    Ok(serde_json::to_string(value).map_err(|error| Error::config("unconvertible", error.to_string()))?)
}

/// The size of the largest settings file.
#[wasm_bindgen(js_name = maxSettingsFileBytes)]
pub fn max_settings_file_bytes() -> usize {
    MAX_FILE_BYTES
}

/// A checked schema.
#[wasm_bindgen]
pub struct SettingsSchemaHandle(Arc<Schema>);

#[wasm_bindgen]
impl SettingsSchemaHandle {
    /// Checks a definition.
    #[wasm_bindgen(constructor)]
    pub fn new(definition: &str) -> Fallible<Self> {
        Ok(Self(Schema::new(&parse(definition)?)?.into()))
    }

    /// Every target.
    pub fn targets(&self) -> Fallible<String> {
        print(&self.0.targets().collect::<Vec<_>>())
    }

    /// Each target's name, with the name and the default of each field. That is the order of the fields' ids.
    pub fn outline(&self) -> Fallible<String> {
        let outline = self.0.targets().map(|target| {
            (&target.name, target.fields.values().map(|field| (&field.name, &field.default)).collect::<Vec<_>>())
        });
        print(&outline.collect::<Vec<_>>())
    }

    /// One target, or `null`.
    pub fn target(&self, name: &str) -> Fallible<String> {
        print(&self.0.get(name))
    }

    /// The normal form of a value.
    pub fn validate(&self, target: &str, field: &str, raw: &str) -> Fallible<String> {
        print(&self.0.validate(target, field, &parse(raw)?)?)
    }

    /// `layer` with `fields` set.
    pub fn put(&self, layer: &str, target: &str, fields: &str) -> Fallible<String> {
        let mut layer = self.0.layer(&parse(layer)?)?;
        layer.put(self.0.target(target)?, self.0.validate_fields(target, &parse(fields)?)?);
        print(&layer.to_json(&self.0))
    }

    /// `layer` without `target`.
    pub fn clear(&self, layer: &str, target: &str) -> Fallible<String> {
        let mut layer = self.0.layer(&parse(layer)?)?;
        layer.clear(self.0.target(target)?);
        print(&layer.to_json(&self.0))
    }

    /// A resolver over three packed layers, which end at these slots. None if one is refused.
    pub fn resolver(
        &self,
        session: usize,
        workspace: usize,
        user: usize,
        primary: Option<String>,
    ) -> Option<SettingsResolverHandle> {
        let mut places = [0..session, session..workspace, workspace..user].into_iter();
        let resolver = with_numbers(user, |slots| {
            let fill = |layer: &mut Layer| huncho_hot::unpack_layer(layer, &self.0, slots.get(places.next()?)?);
            Resolver::filled(self.0.clone(), primary.as_deref(), fill)
        })?;
        Some(SettingsResolverHandle { resolver, overrides: Layer::default() })
    }

    /// The layer in a file, and its problems.
    #[wasm_bindgen(js_name = loadFile)]
    pub fn load_file(&self, bytes: &[u8], path: &str) -> Fallible<String> {
        let mut loaded = LoadedSettings::read(&self.0, bytes);
        loaded.problems.iter_mut().for_each(|problem| problem.file = Some(path.into()));
        print(&(loaded.layer.to_json(&self.0), loaded.problems))
    }

    /// The text of a file once `layer` is saved in it.
    #[wasm_bindgen(js_name = replaceInFile)]
    pub fn replace_in_file(&self, bytes: &[u8], path: &str, layer: &str) -> Fallible<Option<String>> {
        let layer = self.0.layer(&parse(layer)?)?;
        edit(bytes, path, &|file| file.replace(&self.0, &layer).map(|()| true))
    }

    /// The text of a file once `fields` are set in it.
    #[wasm_bindgen(js_name = putInFile)]
    pub fn put_in_file(&self, bytes: &[u8], path: &str, target: &str, fields: &str) -> Fallible<Option<String>> {
        let values = self.0.validate_fields(target, &parse(fields)?)?;
        edit(bytes, path, &|file| file.put(target, &values).map(|()| true))
    }

    /// The text of a file without `target`, or nothing if it is not there.
    #[wasm_bindgen(js_name = clearInFile)]
    pub fn clear_in_file(&self, bytes: &[u8], path: &str, target: &str) -> Fallible<Option<String>> {
        edit(bytes, path, &|file| file.clear(&self.0, target))
    }
}

fn edit(bytes: &[u8], path: &str, change: &dyn Fn(&mut SettingsFile) -> Result<bool>) -> Fallible<Option<String>> {
    let text = SettingsFile::parse(bytes).and_then(|mut file| change(&mut file)?.then(|| file.into_text()).transpose());
    Ok(text.map_err(|error| error.within("nothing was saved").in_file(path))?)
}

/// The layers of one session.
#[wasm_bindgen]
pub struct SettingsResolverHandle {
    resolver: Resolver,
    /// That of the latest call, kept only for its memory.
    overrides: Layer,
}

#[wasm_bindgen]
impl SettingsResolverHandle {
    /// What it holds, in normal form.
    pub fn layers(&self) -> Fallible<String> {
        print(&self.resolver.to_json())
    }

    /// One layer.
    pub fn layer(&self, scope: &str) -> Fallible<String> {
        print(&self.resolver.layer(Scope::named(scope)?).to_json(self.resolver.schema()))
    }

    /// Replaces the layers given, and reports what it skipped.
    pub fn update(&mut self, layers: &str) -> Fallible<String> {
        print(&self.resolver.update(&parse(layers)?)?)
    }

    /// Sets fields in one layer.
    pub fn set(&mut self, scope: &str, target: &str, fields: &str) -> Fallible<()> {
        Ok(self.resolver.set(Scope::named(scope)?, target, &parse(fields)?)?)
    }

    /// Drops a target from one layer.
    pub fn unset(&mut self, scope: &str, target: &str) -> Fallible<bool> {
        Ok(self.resolver.unset(Scope::named(scope)?, target)?)
    }

    /// Finds a packed override in the first `length` slots, and leaves where the value of each of `count` fields is.
    /// False if the override is refused.
    pub fn resolve(&mut self, room: usize, length: usize, first_id: usize, count: usize) -> bool {
        with_numbers(room, |slots| {
            let packed = slots.get(..length).unwrap_or_default();
            let is_taken = huncho_hot::unpack_layer(&mut self.overrides, self.resolver.schema(), packed).is_some();
            huncho_hot::locate_settings(&self.resolver, first_id..first_id + count, &self.overrides, slots);
            is_taken
        })
    }

    /// Throws for what `resolve` could not take, or else gives the override in normal form.
    #[wasm_bindgen(js_name = normalOverride)]
    pub fn normal_override(&self, target: &str, overrides: &str) -> Fallible<String> {
        self.resolver.schema().target(target)?;
        print(&self.overrides(overrides)?.to_json(self.resolver.schema()))
    }

    /// Why a field has its value.
    pub fn explain(&self, target: &str, field: &str, overrides: &str) -> Fallible<String> {
        print(&self.resolver.explain(target, field, &self.overrides(overrides)?)?)
    }

    /// The summary of one target, or of all.
    pub fn summary(&self, target: Option<String>, overrides: &str) -> Fallible<String> {
        let overrides = self.overrides(overrides)?;
        Ok(match target {
            Some(target) => self.resolver.summary_of(&target, &overrides)?,
            None => self.resolver.summary(&overrides)?,
        })
    }

    /// The definition of the `policy` tool.
    #[wasm_bindgen(js_name = toolDefinition)]
    pub fn tool_definition(&self) -> Fallible<String> {
        print(&tool::definition(self.resolver.schema()))
    }

    /// What a call of the `policy` tool comes to. `targets` are those of the operation under way, if there is one.
    #[wasm_bindgen(js_name = toolRequest)]
    pub fn tool_request(&self, input: &str, targets: Option<Vec<String>>, overrides: &str) -> Fallible<String> {
        let overrides = self.overrides(overrides)?;
        let operation = targets.map(|targets| Operation { targets, overrides });
        print(&tool::request(&self.resolver, &parse(input)?, operation.as_ref())?)
    }

    fn overrides(&self, json: &str) -> Result<Layer> {
        self.resolver.schema().layer(&parse(json)?).map_err(|error| error.within("override"))
    }
}
