//! The format of a protocol net.

use serde::Deserialize;

use super::{MAX_TOKENS, Marking, Place, Protocol, Transition};
use crate::Result;
use crate::diagnostic::{excerpt, suggest};
use crate::document::{Document, Entries, Kind, Located, Node, NodeId};
use crate::json::offset_in;
use crate::rules::Regime;
use crate::rules::comparison::{Comparison, ComparisonOperator};
use crate::rules::fields::{self, not_null};
use crate::rules::metrics::Names;
use crate::rules::source::Source;

/// A Petri net whose marked places decide the regime. Other top-level keys are ignored.
#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub(in crate::rules) struct ProtocolFile {
    #[cfg_attr(feature = "schemars", schemars(with = "NetFile<'static>"))]
    pub protocol_net: NodeId,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Net"))]
#[serde(deny_unknown_fields)]
pub(in crate::rules) struct NetFile<'d> {
    /// Every place that the net uses.
    #[serde(borrow)]
    places: Vec<Located<&'d str>>,
    /// The tokens that places start with.
    #[cfg_attr(feature = "schemars", schemars(with = "Entries<String, u64>"))]
    initial: Entries<&'d str, NodeId>,
    /// The regime that a marked place stands for. The most severe wins, and other places are NOMINAL.
    place_regime: Located<Entries<&'d str, Located<&'d str>>>,
    /// A step fires the first of these that can fire.
    #[cfg_attr(feature = "schemars", schemars(with = "Vec<TransitionFile<'static>>"))]
    transitions: Vec<NodeId>,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Transition"))]
#[serde(deny_unknown_fields)]
struct TransitionFile<'d> {
    /// What a step reports when it fires.
    #[serde(borrow)]
    name: Located<&'d str>,
    /// The tokens that it needs and takes.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<Vec<ArcFile<'static>>>"))]
    inputs: Option<Vec<NodeId>>,
    /// The tokens that it adds.
    #[cfg_attr(feature = "schemars", schemars(with = "Option<Vec<ArcFile<'static>>>"))]
    outputs: Option<Vec<NodeId>>,
    /// A metric, an operator and a number with blanks between them, such as `error_rate > 0.2`.
    guard: Option<Located<&'d str>>,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(rename = "Arc"))]
#[serde(deny_unknown_fields)]
struct ArcFile<'d> {
    /// One of `places`.
    #[serde(borrow)]
    place: Located<&'d str>,
    /// How many tokens move: 1 unless given.
    #[serde(default, deserialize_with = "not_null")]
    #[cfg_attr(feature = "schemars", schemars(with = "Option<u64>", range(min = 1)))]
    weight: Option<NodeId>,
    /// For readers.
    #[serde(rename = "description")]
    _description: Option<NodeId>,
}

impl Protocol {
    /// Reads the mapping under `protocol_net`, adding what its guards read to `metrics`.
    pub(in crate::rules) fn from_net(
        document: &Document,
        net: NodeId,
        source: &Source,
        metrics: &mut Names,
    ) -> Result<Self> {
        let file: NetFile = document.node(net).read_as("protocol_net")?;
        let mut net = Self { source: source.clone(), ..Self::default() };
        for place in file.places {
            if net.place_names.intern(fields::name(document, place, "places")?) == net.places.len() {
                let span = document.node(place.id).span();
                net.places.push(Place { regime: Regime::Nominal, span, leads_to: Vec::new() });
            }
        }
        let initial = file.initial.0.iter().map(|&(place, tokens)| {
            Ok((net.place(document, place)?, count(document.node(tokens), &place, 0)?.min(MAX_TOKENS)))
        });
        net.initial = Marking::of(initial.collect::<Result<_>>()?);
        if file.place_regime.0.is_empty() {
            let error = document.error(file.place_regime.id, "invalid-value", "\"place_regime\" is empty");
            return Err(error.help("give at least one place its regime, as in tripped: CRITICAL"));
        }
        for &(place, regime) in &file.place_regime.0 {
            let position = net.place(document, place)?;
            if let Some(place) = net.places.get_mut(position) {
                place.regime = fields::regime(document, Located { value: regime.trim(), ..regime })?;
            }
        }
        for (index, item) in file.transitions.iter().map(|&id| document.node(id)).enumerate() {
            let transition = net
                .read_transition(document, item, metrics)
                .map_err(|error| error.within(fields::label("transition", item, index)))?;
            let first_input = transition.inputs.0.first().and_then(|&(place, _)| net.places.get_mut(place));
            first_input.map_or(&mut net.sources, |place| &mut place.leads_to).push(index);
            net.transitions.push(transition);
        }
        net.metrics = metrics.clone();
        Ok(net)
    }

    fn place(&self, document: &Document, name: Located<&str>) -> Result<usize> {
        self.place_names.position(&name).ok_or_else(|| {
            let message = format!("the place {:?} is not in \"places\"", excerpt(&name));
            document.error(name.id, "unknown-place", message).help(suggest(&name, self.place_names.list()))
        })
    }

    fn read_transition(&self, document: &Document, node: Node, metrics: &mut Names) -> Result<Transition> {
        let file: TransitionFile = node.read()?;
        let arcs = |arcs: Option<Vec<NodeId>>| {
            let arcs = arcs.into_iter().flatten().map(|arc| self.read_arc(document, document.node(arc)));
            arcs.collect::<Result<_>>().map(Marking::of)
        };
        let guard = file.guard.filter(|guard| !guard.is_empty());
        Ok(Transition {
            name: fields::name(document, file.name, "name")?.into(),
            inputs: arcs(file.inputs)?,
            outputs: arcs(file.outputs)?,
            guard: guard.map(|guard| read_guard(document.node(guard.id), metrics)).transpose()?,
            span: document.node(file.name.id).span(),
        })
    }

    fn read_arc(&self, document: &Document, node: Node) -> Result<(usize, u64)> {
        if let Some(name) = node.as_str() {
            let error = node.error("wrong-type", "an arc must be a mapping, not a bare name");
            return Err(error.help(format!("write {{place: {}}}", excerpt(name))));
        }
        let file: ArcFile = node.read()?;
        let weight = file.weight.map_or(Ok(1), |weight| count(document.node(weight), "weight", 1))?;
        Ok((self.place(document, file.place)?, weight))
    }
}

fn count(node: Node, key: &str, least: u8) -> Result<u64> {
    match node.as_f64() {
        Some(count) if node.kind() == Kind::Integer && count >= f64::from(least) => Ok(count as u64),
        _ => Err(fields::must_be(node, key, &format!("an integer, {least} or more"))
            .help("write a count of tokens, with no quotes or decimal point")),
    }
}

fn read_guard(node: Node, metrics: &mut Names) -> Result<Comparison> {
    let text = node.text();
    let [metric, operator, threshold] = text.split_whitespace().take(4).collect::<Vec<_>>()[..] else {
        let message = format!("the guard {:?} is not a metric, an operator and a number", excerpt(text));
        return Err(node.error("bad-guard", message).help("write one comparison with blanks, as in \"errors > 0.2\""));
    };
    let locate = |part: &str| {
        let start = offset_in(text, part);
        node.location_of(start..start + part.len())
    };
    let operator = ComparisonOperator::parse(operator).map_err(|error| error.at(locate(operator)))?;
    let threshold = fields::decimal(threshold).ok_or_else(|| {
        let message = format!("a guard compares with a finite number, not {:?}", excerpt(threshold));
        node.error("bad-guard", message).at(locate(threshold)).help("write it like 30 or 0.25, with no unit")
    })?;
    Ok(Comparison::new(metrics.intern(metric), operator, threshold, node.span()))
}
