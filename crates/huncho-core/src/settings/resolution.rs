//! Which value wins, and why.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Field, Layer, Resolver, SettingKind, SettingValue, Target};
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

/// Where a [`Candidate`] was looked for.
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

/// What became of a [`Candidate`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingStanding"))]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// It is the field's value.
    Won,
    /// An earlier one came first.
    Shadowed,
    /// It is a parent's value that the child's field does not allow.
    Refused,
    /// There is no value there.
    Unset,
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
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingsResolution"))]
pub struct Resolution {
    /// The target's name.
    pub target: String,
    /// Its fields, in the order declared.
    #[cfg_attr(feature = "tsify", tsify(type = "Record<string, ResolvedSetting>"))]
    pub values: IndexMap<String, ResolvedField>,
}

/// One place that could have given a field its value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null, rename = "SettingCandidate"))]
pub struct Candidate {
    /// The target asked about, or one of its ancestors.
    pub target: String,
    /// The place within that target.
    #[cfg_attr(feature = "tsify", tsify(type = "SettingOrigin"))]
    pub layer: Origin,
    /// What is there.
    pub value: Option<SettingValue>,
    /// What became of it.
    #[cfg_attr(feature = "tsify", tsify(type = "SettingStanding"))]
    pub status: Standing,
}

/// Why a field has its value.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(missing_as_null, rename = "SettingExplanation"))]
pub struct Explanation {
    /// The value, if there is one.
    pub value: Option<SettingValue>,
    /// Who set it.
    #[cfg_attr(feature = "tsify", tsify(type = "SettingSource"))]
    pub source: Source,
    /// Every place that could have set it, strongest first.
    #[cfg_attr(feature = "tsify", tsify(type = "SettingCandidate[]"))]
    pub candidates: Vec<Candidate>,
}

/// A [`Candidate`] while the search goes on.
struct Sighting<'a> {
    target: &'a str,
    origin: Origin,
    value: Option<&'a SettingValue>,
    refused: bool,
}

/// The search for one field's value. Resolving and explaining both run it.
struct Search<'a> {
    resolver: &'a Resolver,
    overrides: &'a Layer,
    seen: Vec<Sighting<'a>>,
}

/// An index into the sightings, and who set the value there.
type Hit = (usize, Source);

impl<'a> Search<'a> {
    fn look(&mut self, target: &'a Target, origin: Origin, value: Option<&'a SettingValue>) -> Option<usize> {
        self.seen.push(Sighting { target: &target.name, origin, value, refused: false });
        value.map(|_| self.seen.len() - 1)
    }

    fn find(&mut self, target: &'a Target, field: &'a Field) -> Option<Hit> {
        let layers = self.resolver.layers();
        let mut first = None;
        for (layer, origin, source) in [
            (self.overrides, Origin::Override, Source::Override),
            (&layers.session, Origin::Session, Source::Session),
            (&layers.workspace, Origin::Workspace, Source::Workspace),
            (&layers.user, Origin::User, Source::User),
        ] {
            first = first.or(self.look(target, origin, layer.get(&target.name, &field.name)).zip(Some(source)));
        }
        let mut inherited = self.inherit(target, field);
        if target.inherits_primary_model && field.kind == SettingKind::Model {
            inherited = inherited.or(self.look(target, Origin::Primary, layers.primary.as_ref()));
        }
        let default = self.look(target, Origin::Default, field.default.as_ref());
        first.or(inherited.zip(Some(Source::Inherited))).or(default.zip(Some(Source::Default)))
    }

    fn inherit(&mut self, child: &Target, field: &Field) -> Option<usize> {
        let parent = self.resolver.schema().get(child.parent.as_ref()?)?;
        let (index, _) = self.find(parent, parent.fields.get(&field.name)?)?;
        let sighting = self.seen.get_mut(index)?;
        let value = sighting.value.filter(|value| !value.is_empty())?;
        let is_exempt = sighting.origin == Origin::Primary && field.kind == SettingKind::Model;
        sighting.refused = !is_exempt && !field.allows(value);
        (!sighting.refused).then_some(index)
    }

    fn resolved(&self, hit: Option<Hit>) -> ResolvedField {
        let value = hit.and_then(|(index, _)| self.seen.get(index)?.value.cloned());
        ResolvedField { value, source: hit.map_or(Source::Default, |(_, source)| source) }
    }
}

impl Resolver {
    /// Resolves each field of `target` by itself. `overrides` comes from [`Schema::layer`](super::Schema::layer).
    pub fn resolve(&self, target: &str, overrides: &Layer) -> Result<Resolution> {
        let target = self.schema().target(target)?;
        let mut search = Search { resolver: self, overrides, seen: Vec::new() };
        let mut values = IndexMap::with_capacity(target.fields.len());
        for field in target.fields.values() {
            search.seen.clear();
            let hit = search.find(target, field);
            values.insert(field.name.clone(), search.resolved(hit));
        }
        Ok(Resolution { target: target.name.clone(), values })
    }

    /// Resolves one field, and shows each place that could have set it.
    pub fn explain(&self, target: &str, field: &str, overrides: &Layer) -> Result<Explanation> {
        let target = self.schema().target(target)?;
        let mut search = Search { resolver: self, overrides, seen: Vec::new() };
        let hit = search.find(target, target.field(field)?);
        let ResolvedField { value, source } = search.resolved(hit);
        let candidates = search.seen.iter().enumerate().map(|(index, sighting)| Candidate {
            target: sighting.target.into(),
            layer: sighting.origin,
            value: sighting.value.cloned(),
            status: match sighting.value {
                _ if hit.is_some_and(|(winner, _)| winner == index) => Standing::Won,
                _ if sighting.refused => Standing::Refused,
                Some(value) if !value.is_empty() => Standing::Shadowed,
                _ => Standing::Unset,
            },
        });
        Ok(Explanation { value, source, candidates: candidates.collect() })
    }
}
