//! Which value wins.

use indexmap::IndexMap;
use serde::Serialize;

use super::schema::LinkedField;
use super::{Layer, Resolver, Scope, SettingKind, SettingValue};
use crate::Result;

/// Who set a resolved value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingSource"))]
#[serde(rename_all = "lowercase")]
pub enum Source {
    /// The operation's override.
    Override,
    /// The session's layer.
    Session,
    /// The workspace's layer.
    Workspace,
    /// The user's layer.
    User,
    /// A parent target, or the primary model.
    Inherited,
    /// The field's default, or nobody.
    Default,
}

/// Where a value is looked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingOrigin"))]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// The operation's override.
    Override,
    /// The session's layer.
    Session,
    /// The workspace's layer.
    Workspace,
    /// The user's layer.
    User,
    /// The primary model.
    Primary,
    /// The field's default.
    Default,
}

/// A field's value and who set it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null, rename = "ResolvedSetting"))]
pub struct ResolvedField {
    /// The value, if there is one.
    pub value: Option<SettingValue>,
    /// Who set it.
    #[cfg_attr(feature = "tsify", tsify(type = "SettingSource"))]
    pub source: Source,
}

/// Every field of a target, resolved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Resolution {
    /// The target's name.
    pub target: String,
    /// Its fields, in the order declared.
    pub values: IndexMap<String, ResolvedField>,
}

/// Strongest first.
pub(super) const LAYERS: [Origin; 4] = [Origin::Override, Origin::Session, Origin::Workspace, Origin::User];

/// A value, and where it was found.
#[derive(Clone, Copy)]
pub(super) struct Hit<'a> {
    /// The field that has it: the one asked about, or an ancestor's.
    pub id: usize,
    pub origin: Origin,
    /// Its place in its layer. That of a default is its field's id, and that of the primary 0.
    pub position: usize,
    pub value: &'a SettingValue,
}

impl Hit<'_> {
    /// Whether a child takes this value of its parent.
    #[inline]
    pub fn passes_to(&self, LinkedField { field, is_like_parent, .. }: &LinkedField) -> bool {
        let is_exempt = self.origin == Origin::Primary && field.kind == SettingKind::Model;
        !self.value.is_empty() && (*is_like_parent || is_exempt || field.allows(self.value))
    }

    #[inline]
    pub fn source(&self, asked: usize) -> Source {
        match self.origin {
            _ if self.id != asked => Source::Inherited,
            Origin::Override => Source::Override,
            Origin::Session => Source::Session,
            Origin::Workspace => Source::Workspace,
            Origin::User => Source::User,
            Origin::Primary => Source::Inherited,
            Origin::Default => Source::Default,
        }
    }
}

impl ResolvedField {
    pub(super) fn of(asked: usize, hit: Option<Hit>) -> Self {
        Self { value: hit.map(|hit| hit.value.clone()), source: hit.map_or(Source::Default, |hit| hit.source(asked)) }
    }
}

impl Resolver {
    /// Resolves each field of `target` by itself. `overrides` comes from [`Schema::layer`](super::Schema::layer).
    pub fn resolve(&self, target: &str, overrides: &Layer) -> Result<Resolution> {
        let target = self.schema.target(target)?;
        let resolved = |id| ResolvedField::of(id, self.find(id, overrides));
        let values = target.fields.keys().cloned().zip(target.field_ids().map(resolved)).collect();
        Ok(Resolution { target: target.name.clone(), values })
    }

    /// The value that wins for a field.
    #[inline]
    pub(super) fn find<'a>(&'a self, id: usize, overrides: &'a Layer) -> Option<Hit<'a>> {
        let field = self.schema.linked(id)?;
        for origin in LAYERS {
            if let Some(hit) = self.look(id, field, origin, overrides) {
                return Some(hit);
            }
        }
        let inherited = field.parent.and_then(|parent| self.find(parent, overrides)).filter(|hit| hit.passes_to(field));
        inherited
            .or_else(|| self.look(id, field, Origin::Primary, overrides))
            .or_else(|| self.look(id, field, Origin::Default, overrides))
    }

    /// What one place holds for a field.
    #[inline(always)]
    pub(super) fn look<'a>(
        &'a self,
        id: usize,
        linked: &'a LinkedField,
        origin: Origin,
        overrides: &'a Layer,
    ) -> Option<Hit<'a>> {
        let hit = |position, value| Hit { id, origin, position, value };
        let layer = match origin {
            Origin::Override => overrides,
            Origin::Session => self.layer(Scope::Session),
            Origin::Workspace => self.layer(Scope::Workspace),
            Origin::User => self.layer(Scope::User),
            Origin::Primary => {
                return self.primary.as_ref().filter(|_| linked.takes_primary).map(|value| hit(0, value));
            }
            Origin::Default => return linked.field.default.as_ref().map(|value| hit(id, value)),
        };
        layer.get(id).map(|(position, value)| hit(position, value))
    }
}
