//! DMN XML, as Camunda Modeler, dmn-js and Drools save it: decision tables and literal expressions in a graph.
//!
//! ```
//! use huncho_core::table::dmn::Model;
//! use serde_json::json;
//!
//! let model = Model::load(
//!     r#"<definitions xmlns="https://www.omg.org/spec/DMN/20191111/MODEL/">
//!          <decision name="Yearly Pay"><literalExpression><text>12 * Monthly Pay</text></literalExpression></decision>
//!        </definitions>"#,
//! )?;
//! let pay = model.decision("Yearly Pay")?;
//! assert_eq!(pay.evaluate(&json!({"Monthly Pay": 1000.1}))?.to_string(), "12001.2");
//! assert_eq!(pay.evaluate(&json!({"Monthly Pay": "much"}))?.to_string(), "null");
//! # Ok::<(), huncho_core::Error>(())
//! ```

mod contents;
mod decision;
mod firings;
mod hits;
mod logic;
mod names;
mod read;
mod types;
mod xml;

use std::sync::OnceLock;

pub use decision::{Decision, DecisionExplanation, DmnExplanation};
use foldhash::HashMap;
use hits::DecisionTable;
pub use xml::MAX_BYTES;

use super::facts::Paths;
use super::feel::Term;
use crate::diagnostic::{excerpt, suggest};
use crate::{Error, ErrorKind, Result};

/// A loaded DMN file.
#[derive(Debug)]
pub struct Model {
    nodes: Vec<Node>,
    /// Each decision by its name and by its id.
    by_name: HashMap<String, usize>,
    paths: Paths,
    source: String,
}

#[derive(Debug)]
struct Node {
    name: String,
    requires: Vec<usize>,
    /// The slot of a fact for each place where it reads one itself.
    reads: Vec<usize>,
    body: Body,
    plan: OnceLock<Plan>,
}

#[derive(Debug)]
enum Body {
    Literal(Term),
    Table(Box<DecisionTable>),
}

/// All that one decision needs.
#[derive(Debug)]
struct Plan {
    /// Decisions, each after those that it requires.
    order: Vec<usize>,
    /// The slot of each fact, and the first decision that reads it.
    reads: Vec<(usize, usize)>,
    /// For each slot, its position among `reads`. Only a decision that is a mere lookup has them.
    positions: Option<Vec<usize>>,
}

impl Model {
    /// Reads DMN 1.1 to 1.5.
    ///
    /// # Errors
    /// [`ErrorKind::DecisionTable`] for bad XML, a cycle, or logic other than tables and literal expressions.
    /// [`ErrorKind::FeelValidation`] for an expression or a cell that is malformed or not supported.
    pub fn load(source: &str) -> Result<Self> {
        read::read(source)
    }

    /// The names of the decisions, as they come in the file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().map(|node| node.name.as_str())
    }

    /// The decision with this name, or else with this id.
    pub fn decision(&self, name: &str) -> Result<Decision<'_>> {
        self.by_name.get(name).and_then(|&position| self.decision_at(position)).ok_or_else(|| {
            let message = format!("no decision is named '{}'", excerpt(name));
            Error::new(ErrorKind::TableEval, "unknown-decision", message).help(suggest(name, self.names()))
        })
    }

    /// The decision at a position among the [`names`](Self::names).
    pub fn decision_at(&self, position: usize) -> Option<Decision<'_>> {
        let node = self.nodes.get(position)?;
        Some(Decision { model: self, position, node, plan: node.plan.get_or_init(|| self.plan(position)) })
    }

    fn plan(&self, target: usize) -> Plan {
        let order = in_order(&self.nodes, target..target + 1).unwrap_or_default();
        let mut seen = foldhash::HashSet::default();
        let readers = order.iter().filter_map(|&position| Some((position, self.nodes.get(position)?)));
        let reads = readers.flat_map(|(position, node)| node.reads.iter().map(move |&slot| (slot, position)));
        let reads: Vec<_> = reads.filter(|read| seen.insert(read.0)).collect();
        let is_lookup = order.len() == 1
            && matches!(self.nodes.get(target), Some(Node { body: Body::Table(table), .. }) if table.is_lookup());
        let positions = is_lookup.then(|| {
            let mut positions = vec![0; self.paths.len()];
            for (position, &(slot, _)) in reads.iter().enumerate() {
                positions.get_mut(slot).into_iter().for_each(|it| *it = position);
            }
            positions
        });
        Plan { order, reads, positions }
    }
}

/// The `targets` and all that they require, each after its requirements, or else the decisions of a cycle.
fn in_order(nodes: &[Node], targets: std::ops::Range<usize>) -> Result<Vec<usize>, Vec<usize>> {
    // Whether each decision that has been entered is finished.
    let mut finished: HashMap<usize, bool> = HashMap::default();
    let mut order = Vec::new();
    for target in targets {
        let mut path = Vec::new();
        let mut next = Some(target);
        loop {
            match next.map(|position| (position, finished.get(&position))) {
                Some((position, None)) => {
                    finished.insert(position, false);
                    path.push((position, nodes.get(position).map_or(&[][..], |node| &node.requires).iter()));
                }
                Some((position, Some(false))) => {
                    return Err(path
                        .iter()
                        .map(|step| step.0)
                        .skip_while(|&it| it != position)
                        .chain([position])
                        .collect());
                }
                Some(_) => {}
                None => {
                    order.extend(path.pop().map(|step| step.0));
                    finished.extend(order.last().map(|&position| (position, true)));
                }
            }
            let Some((_, requirements)) = path.last_mut() else { break };
            next = requirements.next().copied();
        }
    }
    Ok(order)
}
