//! The layers of one session.

use std::sync::Arc;

use serde::Serialize;
use serde_json::Value;

use super::json::{Keys, Object, entries, quoted};
use super::{Layer, Schema, SettingValue};
use crate::diagnostic::suggest;
use crate::{Diagnostic, Error, Result};

const PRIMARY: &str = "primary";

/// A layer that a [`Resolver`] holds. An override is not one: it is passed to each call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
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

/// Resolves the settings of one session.
#[derive(Debug, Clone)]
pub struct Resolver {
    pub(super) schema: Arc<Schema>,
    /// In the order of [`Scope`].
    pub(super) layers: [Layer; 3],
    pub(super) primary: Option<SettingValue>,
}

impl Resolver {
    /// Reads `{ session?, workspace?, user?, primary? }`, and reports the entries that it skips.
    pub fn new(schema: Arc<Schema>, layers: &Value) -> Result<(Self, Vec<Diagnostic>)> {
        let mut resolver = Self::pinned(schema, None);
        let problems = resolver.update(layers)?;
        Ok((resolver, problems))
    }

    pub(super) fn pinned(schema: Arc<Schema>, primary: Option<&str>) -> Self {
        Self { schema, layers: Default::default(), primary: pin(primary) }
    }

    /// Replaces those of `{ session?, workspace?, user?, primary? }` that are given. After an error none has changed.
    pub fn update(&mut self, given: &Value) -> Result<Vec<Diagnostic>> {
        let keys = Keys::of("the layers", given, &["session", "workspace", "user", PRIMARY])?;
        let mut updated = self.clone();
        let mut problems = Vec::new();
        for (name, raw) in entries("", given)? {
            if name == PRIMARY {
                updated.primary = pin(keys.text(PRIMARY)?);
                continue;
            }
            let (layer, skipped) = self.schema.stored_layer(raw).map_err(|error| error.within(name))?;
            *updated.layer_mut(Scope::named(name)?) = layer;
            for problem in skipped {
                problems.push(Diagnostic { message: format!("{name}: {}", problem.message), ..problem });
            }
        }
        *self = updated;
        Ok(problems)
    }

    /// The schema that it resolves.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// What it holds, as [`new`](Self::new) reads it.
    pub fn to_json(&self) -> Value {
        let mut layers = Object::new();
        for scope in Scope::ALL {
            layers.insert(scope.name().into(), self.layer(scope).to_json(&self.schema));
        }
        layers.insert(PRIMARY.into(), self.primary.as_ref().map_or(Value::Null, Into::into));
        layers.into()
    }

    /// One layer.
    #[inline]
    pub fn layer(&self, scope: Scope) -> &Layer {
        let [session, workspace, user] = &self.layers;
        match scope {
            Scope::Session => session,
            Scope::Workspace => workspace,
            Scope::User => user,
        }
    }

    pub(super) fn layer_mut(&mut self, scope: Scope) -> &mut Layer {
        let [session, workspace, user] = &mut self.layers;
        match scope {
            Scope::Session => session,
            Scope::Workspace => workspace,
            Scope::User => user,
        }
    }

    /// Validates `{ field: raw }` and sets all of it in one layer, or none.
    pub fn set(&mut self, scope: Scope, target: &str, fields: &Value) -> Result<()> {
        let schema = Arc::clone(&self.schema);
        self.layer_mut(scope).put(schema.target(target)?, schema.validate_fields(target, fields)?);
        Ok(())
    }

    /// Drops `target` from one layer, and says whether it was there.
    pub fn unset(&mut self, scope: Scope, target: &str) -> Result<bool> {
        let schema = Arc::clone(&self.schema);
        Ok(self.layer_mut(scope).clear(schema.target(target)?))
    }
}

fn pin(label: Option<&str>) -> Option<SettingValue> {
    label.filter(|label| !label.trim().is_empty()).map(|label| SettingValue::Text(label.into()))
}
