use std::collections::BTreeMap;
use std::sync::Arc;

use super::{MAX_TOKENS, Marking, Protocol};
use crate::Result;
use crate::diagnostic::excerpt;
use crate::rules::state::{expect_kind, misfit};
use crate::rules::{Kind, Metrics, ProtocolState, Regime, Run};

/// What a step of a net did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProtocolStep {
    /// The most severe regime among the places marked afterwards.
    pub regime: Regime,
    /// The position of the transition that fired; see [`Protocol::transition_name`].
    pub fired: Option<usize>,
}

/// A started [`Protocol`], with its tokens.
#[derive(Debug, Clone)]
pub struct ProtocolRun {
    pub(super) policy: Arc<Protocol>,
    pub(super) marking: Marking,
}

impl ProtocolRun {
    pub(super) fn new(policy: Arc<Protocol>) -> Self {
        Self { marking: policy.initial.clone(), policy }
    }

    /// The net that it runs.
    pub fn policy(&self) -> &Protocol {
        &self.policy
    }

    /// The position and the tokens of each place that has any; see [`Protocol::place_name`].
    pub fn marking(&self) -> &[(usize, u64)] {
        &self.marking.0
    }

    /// Fires the first transition whose guard passes and whose inputs are there, if there is one.
    pub fn step(&mut self, metrics: &dyn Metrics) -> ProtocolStep {
        self.step_values(&self.policy.metrics.values(metrics))
    }

    /// [`step`](Self::step) with no lookup. `values` follow the metrics of the inventory, with NaN for a missing one.
    #[inline]
    pub fn step_values(&mut self, values: &[f64]) -> ProtocolStep {
        let fired = self.first_enabled(values);
        if let Some(transition) = fired.and_then(|position| self.policy.transitions.get(position)) {
            self.marking.exchange(&transition.inputs, &transition.outputs);
        }
        ProtocolStep { regime: self.marked_places().map(|place| place.regime).max().unwrap_or_default(), fired }
    }

    #[inline]
    fn marked_places(&self) -> impl Iterator<Item = &super::Place> {
        self.marking.0.iter().filter_map(|&(place, _)| self.policy.places.get(place))
    }

    #[inline]
    fn first_enabled(&self, values: &[f64]) -> Option<usize> {
        let is_enabled = |&position: &usize| {
            self.policy.transitions.get(position).is_some_and(|transition| {
                transition.guard.as_ref().is_none_or(|guard| guard.interval.holds(values))
                    && self.marking.shortfall(&transition.inputs).is_none()
            })
        };
        let mut first = self.policy.sources.iter().copied().find(is_enabled);
        for place in self.marked_places() {
            let mut earlier = place.leads_to.iter().copied().take_while(|&at| first.is_none_or(|first| at < first));
            first = earlier.find(is_enabled).or(first);
        }
        first
    }

    pub(in crate::rules) fn resumed(&self, saved: &BTreeMap<String, u64>) -> Result<Self> {
        let net = &self.policy;
        let mut counts = Vec::new();
        let mut is_new = vec![true; net.places.len()];
        let mut some_are_gone = false;
        for (name, &tokens) in saved {
            match net.place_names.position(name).and_then(|place| Some((place, is_new.get_mut(place)?))) {
                Some((place, is_new)) => {
                    *is_new = false;
                    counts.push((place, tokens.min(MAX_TOKENS)));
                }
                None if tokens == 0 => some_are_gone = true,
                None => {
                    let cause = format!("it has tokens in {:?}, which is not a place of the net", excerpt(name));
                    return Err(misfit(cause, "move them to another of the state's places, or start afresh"));
                }
            }
        }
        let is_new = |&(place, _): &(usize, u64)| is_new.get(place) == Some(&true);
        // A new place starts with its initial tokens, unless it may be a renamed place or a new way into the old
        // ones: then they could be the very tokens that the state already holds.
        let is_ambiguous = some_are_gone
            || net.transitions.iter().any(|transition| {
                let (inputs, outputs) = (&transition.inputs.0, &transition.outputs.0);
                !inputs.is_empty() && inputs.iter().all(is_new) && !outputs.iter().all(is_new)
            });
        for (place, tokens) in net.initial.0.iter().copied().filter(is_new) {
            if is_ambiguous {
                let name = excerpt(net.place_name(place));
                let cause = format!("the place {name:?} is new, and the state may already hold its initial tokens");
                return Err(misfit(cause, format!("add {name:?} to the state's places, with 0 tokens or {tokens}")));
            }
            counts.push((place, tokens));
        }
        Ok(Self { policy: Arc::clone(net), marking: Marking::of(counts) })
    }
}

impl Run for ProtocolRun {
    type State = ProtocolState;

    const KIND: Kind = Kind::Protocol;

    fn state(&self) -> ProtocolState {
        let mut places = BTreeMap::new();
        for (place, name) in self.policy.place_names.list().iter().enumerate() {
            places.insert(name.clone(), self.marking.tokens(place));
        }
        ProtocolState { kind: Self::KIND, places }
    }

    fn restore(&mut self, state: &ProtocolState) -> Result<()> {
        expect_kind(state.kind, Self::KIND)?;
        *self = self.resumed(&state.places)?;
        Ok(())
    }

    fn pack(&self, numbers: &mut Vec<f64>) {
        numbers.push(self.marking.0.len() as f64);
        numbers.extend(self.marking.0.iter().flat_map(|&(place, tokens)| [place as f64, tokens as f64]));
    }

    fn unpack<'n>(&mut self, numbers: &'n [f64]) -> &'n [f64] {
        let [marked, rest @ ..] = numbers else { return &[] };
        let (pairs, rest) = rest.split_at_checked((marked * 2.0) as usize).unwrap_or_default();
        self.marking.0.clear();
        self.marking.0.extend(pairs.as_chunks().0.iter().map(|&[place, tokens]| (place as usize, tokens as u64)));
        rest
    }
}
