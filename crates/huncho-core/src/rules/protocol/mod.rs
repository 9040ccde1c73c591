//! A Petri net whose marked places decide the regime.

mod check;
mod explain;
mod file;
mod marking;
mod run;

use std::ops::Range;
use std::sync::Arc;

pub use explain::{ProtocolExplanation, TransitionExplanation, TransitionReason};
#[cfg(feature = "schemars")]
pub(super) use file::NetFile;
pub(super) use file::ProtocolFile;
pub use marking::MAX_TOKENS;
use marking::Marking;
pub use run::{ProtocolRun, ProtocolStep};

use super::comparison::Comparison;
use super::metrics::Names;
use super::source::Source;
use super::{Inventory, Regime};
use crate::Result;
use crate::document::Document;

#[derive(Debug)]
struct Place {
    regime: Regime,
    span: Range<usize>,
    /// The transitions whose first input it is, in file order. A step looks only at those of marked places.
    leads_to: Vec<usize>,
}

#[derive(Debug)]
struct Transition {
    name: String,
    inputs: Marking,
    outputs: Marking,
    guard: Option<Comparison>,
    span: Range<usize>,
}

/// A loaded protocol net.
///
/// ```
/// use huncho_core::rules::{Protocol, Regime};
///
/// let net = Protocol::load(
///     "protocol_net:
///        places: [closed, tripped]
///        initial: {closed: 1}
///        place_regime: {tripped: CRITICAL}
///        transitions:
///          - {name: trip, inputs: [{place: closed}], outputs: [{place: tripped}], guard: errors > 0.2}",
/// )?;
/// assert_eq!(net.start().step(&[("errors", 0.5)]).regime, Regime::Critical);
/// # Ok::<(), huncho_core::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Protocol {
    name: Option<String>,
    place_names: Names,
    places: Vec<Place>,
    transitions: Vec<Transition>,
    /// The transitions that have no input, in file order.
    sources: Vec<usize>,
    initial: Marking,
    metrics: Names,
    source: Source,
}

impl Protocol {
    /// Loads YAML or JSON that holds `protocol_net`.
    ///
    /// # Errors
    /// Any fault in the text, with its place.
    pub fn load(text: &str) -> Result<Arc<Self>> {
        Self::load_named(text, None)
    }

    /// [`load`](Self::load), with the name of the `file` in errors and findings.
    pub fn load_named(text: &str, file: Option<&str>) -> Result<Arc<Self>> {
        let source = Source::new(text, file);
        let net = Document::parse(text).and_then(|document| {
            let ProtocolFile { protocol_net } = document.root().read()?;
            let net = Self::from_net(&document, protocol_net, &source, &mut Names::default())?;
            Ok(Arc::new(Self { name: super::fields::title(&document), ..net }))
        });
        net.map_err(|error| source.claim(error))
    }

    /// A run with the initial tokens.
    pub fn start(self: &Arc<Self>) -> ProtocolRun {
        ProtocolRun::new(Arc::clone(self))
    }

    /// Its places and transitions, and the metrics that its guards read.
    pub fn inventory(&self) -> Inventory {
        Inventory {
            name: self.name.clone(),
            transitions: self.transitions.iter().map(|transition| transition.name.clone()).collect(),
            places: self.place_names.list().to_vec(),
            metrics: self.metrics.list().to_vec(),
            ..Inventory::default()
        }
    }

    /// The name of the transition at a position.
    pub fn transition_name(&self, transition: usize) -> &str {
        self.transitions.get(transition).map_or("", |transition| &transition.name)
    }

    /// The name of the place at a position.
    pub fn place_name(&self, place: usize) -> &str {
        self.place_names.name(place)
    }
}
