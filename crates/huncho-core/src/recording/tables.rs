//! Replays tables and DMN decisions, which remember nothing.

use std::sync::Arc;

use serde_json::json;

use super::facts::{RecordedFacts, Wanted};
use super::fields::Fields;
use super::replayer::{Engine, Notes, Replayed};
use crate::Result;
use crate::table::Table;
use crate::table::dmn::Model;

#[derive(Debug)]
enum Decider {
    Table(Arc<Table>),
    Decision(Arc<Model>, usize),
}

#[derive(Debug)]
pub(super) struct Tables {
    decider: Decider,
    wanted: Vec<Wanted>,
}

/// An engine, the names of its rules, and those of what it reads.
pub(super) type Started = (Box<dyn Engine>, Vec<String>, Vec<String>);

impl Tables {
    pub fn of_table(table: Arc<Table>) -> Started {
        let definition = table.definition();
        let rules = (1..=definition.rules.len()).map(|number| format!("rule {number}")).collect();
        let wanted = definition.facts.iter().map(|path| Wanted::new(path, false)).collect();
        Self::start(wanted, rules, Decider::Table(table))
    }

    pub fn of_decision(model: Arc<Model>, position: usize) -> Started {
        let parts = model.decision_at(position).map(|it| (it.facts(), it.looks_inside(), it.rule_names()));
        let (paths, looks_inside, rules) = parts.unwrap_or_default();
        let wanted = paths.into_iter().zip(looks_inside).map(|(path, looks_inside)| Wanted::new(path, looks_inside));
        Self::start(wanted.collect(), rules, Decider::Decision(model, position))
    }

    fn start(wanted: Vec<Wanted>, rules: Vec<String>, decider: Decider) -> Started {
        let reads = wanted.iter().map(Wanted::name).collect();
        (Box::new(Self { decider, wanted }), rules, reads)
    }

    fn decide(&self, facts: &RecordedFacts, notes: &mut Notes) -> Result<Replayed> {
        match &self.decider {
            Decider::Table(table) => {
                let (winner, table) = (table.select(facts)?, table.definition());
                let rule = winner.and_then(|winner| table.rules.get(winner));
                let verdict = || json!({ "outputs": rule.map(|rule| &rule.outputs).or(table.default.as_ref()) });
                winner.into_iter().for_each(|winner| notes.fired.tick(winner));
                Ok(Replayed::Decided(notes.outcome_by(winner.as_slice(), &verdict), winner.is_some()))
            }
            Decider::Decision(model, position) => {
                let mut fired = Vec::new();
                let result =
                    model.decision_at(*position).map(|it| it.evaluate_noting(facts, &mut fired)).transpose()?;
                let result = result.map(|result| result.to_tagged_json()).unwrap_or_default();
                fired.iter().for_each(|&rule| notes.fired.tick(rule));
                Ok(Replayed::Decided(notes.outcome(&result), !fired.is_empty()))
            }
        }
    }
}

impl Engine for Tables {
    fn replay(&mut self, record: &mut Fields, _: usize, notes: &mut Notes) -> Result<Replayed> {
        let facts = RecordedFacts::read(record, &self.wanted, matches!(self.decider, Decider::Decision(..)))?;
        (0..self.wanted.len()).filter(|&slot| facts.has(slot)).for_each(|slot| notes.appeared.tick(slot));
        let decided = self.decide(&facts, notes);
        Ok(match facts.lacked().and_then(|slot| self.wanted.get(slot)) {
            Some(fact) => Replayed::Lacking(format!("the fact {:?} was not kept", fact.name())),
            None => decided.unwrap_or_else(Replayed::Failed),
        })
    }
}
