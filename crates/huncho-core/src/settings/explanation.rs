//! Every place that could have set a field, and what became of each.

use std::iter::successors;

use serde::Serialize;

use super::resolution::LAYERS;
use super::{Layer, Origin, ResolvedField, Resolver, SettingValue, Source};
use crate::Result;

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

impl Resolver {
    /// Resolves one field, and shows each place that could have set it.
    pub fn explain(&self, target: &str, field: &str, overrides: &Layer) -> Result<Explanation> {
        let target = self.schema.target(target)?;
        let (asked, _) = target.find(field).ok_or_else(|| target.unknown_field(field))?;
        let winner = self.find(asked, overrides);

        let linked = |id: usize| Some((id, self.schema.linked(id)?));
        let (mut upwards, mut downwards, mut refused) = (Vec::new(), Vec::new(), Vec::new());
        for (id, field) in successors(linked(asked), |(_, child)| linked(child.parent?)) {
            upwards.extend(LAYERS.map(|origin| (id, field, origin)));
            downwards.push((id, field, Origin::Default));
            downwards.extend(field.takes_primary.then_some((id, field, Origin::Primary)));
            let offered = field.parent.and_then(|parent| self.find(parent, overrides));
            refused.extend(offered.filter(|hit| !hit.passes_to(field)).map(|hit| (hit.id, hit.origin)));
        }
        let candidates = upwards.iter().chain(downwards.iter().rev()).map(|&(id, field, origin)| {
            let value = self.look(id, field, origin, overrides).map(|hit| hit.value);
            let status = match value.filter(|value| !value.is_empty()) {
                _ if winner.is_some_and(|hit| (hit.id, hit.origin) == (id, origin)) => Standing::Won,
                None => Standing::Unset,
                Some(_) if refused.contains(&(id, origin)) => Standing::Refused,
                Some(_) => Standing::Shadowed,
            };
            Candidate { target: field.target.clone(), layer: origin, value: value.cloned(), status }
        });
        let ResolvedField { value, source } = ResolvedField::of(asked, winner);
        Ok(Explanation { value, source, candidates: candidates.collect() })
    }
}
