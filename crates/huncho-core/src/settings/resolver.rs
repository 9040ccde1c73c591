//! The layers of one session.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::json::{entries, quoted, shown};
use super::{Layer, Schema, SettingValue};
use crate::diagnostic::suggest;
use crate::{Diagnostic, Error, Result};

/// A layer that a [`Resolver`] holds. An override is not one: it is passed to each call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingsScope"))]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This session only.
    Session,
    /// Everyone in this workspace.
    Workspace,
    /// This user, everywhere.
    User,
}

impl Scope {
    const ALL: [Self; 3] = [Self::Session, Self::Workspace, Self::User];

    /// The scope called `name`.
    pub fn named(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|scope| scope.name() == name).ok_or_else(|| {
            Error::config("unknown-scope", format!("a resolver has no layer {}", quoted(name)))
                .help(suggest(name, Self::ALL.map(Self::name)))
        })
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Session => "session",
            Self::Workspace => "workspace",
            Self::User => "user",
        }
    }
}

/// What a [`Resolver`] holds. It serialises to what [`Resolver::new`] reads.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Layers {
    pub(super) session: Layer,
    pub(super) workspace: Layer,
    pub(super) user: Layer,
    pub(super) primary: Option<SettingValue>,
}

/// Resolves the settings of one session.
#[derive(Debug, Clone)]
pub struct Resolver {
    schema: Arc<Schema>,
    layers: Layers,
}

impl Resolver {
    /// Reads `{ session?, workspace?, user?, primary? }`, and reports the entries that it skips.
    pub fn new(schema: Arc<Schema>, layers: &Value) -> Result<(Self, Vec<Diagnostic>)> {
        let mut resolver = Self { schema, layers: Layers::default() };
        let problems = resolver.update(layers)?;
        Ok((resolver, problems))
    }

    /// Replaces those of `{ session?, workspace?, user?, primary? }` that are given. After an error none has changed.
    pub fn update(&mut self, given: &Value) -> Result<Vec<Diagnostic>> {
        let mut layers = self.layers.clone();
        let mut problems = Vec::new();
        for (name, raw) in entries("the layers", given)? {
            if name == "primary" {
                layers.primary = read_primary(raw)?;
                continue;
            }
            let place = layers.get_mut(Scope::named(name)?);
            let (layer, skipped) = self.schema.stored_layer(raw).map_err(|error| error.within(name))?;
            *place = layer;
            for problem in skipped {
                problems.push(Diagnostic { message: format!("{name}: {}", problem.message), ..problem });
            }
        }
        self.layers = layers;
        Ok(problems)
    }

    /// The schema that it resolves.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// What it holds.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    /// Validates `{ field: raw }` and sets all of it in one layer, or none.
    pub fn set(&mut self, scope: Scope, target: &str, fields: &Value) -> Result<()> {
        let values = self.schema.validate_fields(target, fields)?;
        self.layers.get_mut(scope).put(target, values);
        Ok(())
    }

    /// Drops `target` from one layer, and says whether it was there.
    pub fn unset(&mut self, scope: Scope, target: &str) -> Result<bool> {
        self.schema.target(target)?;
        Ok(self.layers.get_mut(scope).clear(target))
    }
}

impl Layers {
    /// One layer.
    pub fn get(&self, scope: Scope) -> &Layer {
        match scope {
            Scope::Session => &self.session,
            Scope::Workspace => &self.workspace,
            Scope::User => &self.user,
        }
    }

    fn get_mut(&mut self, scope: Scope) -> &mut Layer {
        match scope {
            Scope::Session => &mut self.session,
            Scope::Workspace => &mut self.workspace,
            Scope::User => &mut self.user,
        }
    }
}

fn read_primary(raw: &Value) -> Result<Option<SettingValue>> {
    match raw {
        Value::Null => Ok(None),
        Value::String(label) => Ok((!label.trim().is_empty()).then(|| SettingValue::Text(label.clone()))),
        _ => Err(Error::config("bad-primary", format!("the primary model must be a string, not {}", shown(raw)))),
    }
}
