//! Layered settings. Values cross as JSON text, which keeps a key named `__proto__`.

use std::sync::Arc;

use huncho_core::settings::tool::{self, Operation};
use huncho_core::settings::{Layer, LoadedSettings, MAX_FILE_BYTES, Resolver, Schema, Scope, SettingsFile, parse};
use huncho_core::{Diagnostic, Error, Result};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::fault::Fallible;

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
        layer.put(target, self.0.validate_fields(target, &parse(fields)?)?);
        print(&layer)
    }

    /// `layer` without `target`.
    pub fn clear(&self, layer: &str, target: &str) -> Fallible<String> {
        let mut layer = self.0.layer(&parse(layer)?)?;
        layer.clear(&self.0.target(target)?.name);
        print(&layer)
    }

    /// A resolver over `layers`.
    pub fn resolver(&self, layers: &str) -> Fallible<SettingsResolverHandle> {
        let (resolver, problems) = Resolver::new(self.0.clone(), &parse(layers)?)?;
        Ok(SettingsResolverHandle { resolver, problems })
    }

    /// The layer in a file, and its problems.
    #[wasm_bindgen(js_name = loadFile)]
    pub fn load_file(&self, bytes: &[u8], path: &str) -> Fallible<String> {
        let mut loaded = LoadedSettings::read(&self.0, bytes);
        loaded.problems.iter_mut().for_each(|problem| problem.file = Some(path.into()));
        print(&loaded)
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
    problems: Vec<Diagnostic>,
}

#[wasm_bindgen]
impl SettingsResolverHandle {
    /// What was skipped in the layers that it was made from.
    pub fn problems(&self) -> Fallible<String> {
        print(&self.problems)
    }

    /// The text from which an equal resolver can be made.
    pub fn layers(&self) -> Fallible<String> {
        print(self.resolver.layers())
    }

    /// One layer.
    pub fn layer(&self, scope: &str) -> Fallible<String> {
        print(self.resolver.layers().get(Scope::named(scope)?))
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

    /// Every field of a target.
    pub fn resolve(&self, target: &str, overrides: &str) -> Fallible<String> {
        print(&self.resolver.resolve(target, &self.overrides(overrides)?)?)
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
