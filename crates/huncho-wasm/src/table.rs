//! Decision tables and DMN models.
//!
//! The facts of a call are on their stack from `start` on, as [`PackedFacts`].

use std::sync::Arc;

use huncho_core::table::dmn::{Decision, DmnExplanation, Model};
use huncho_core::table::{
    CheckOptions, DiffOptions, PackedFacts, Table, TableDefinition, TableDiff, TableExplanation, TableReport,
};
use huncho_core::{Error, Result};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js_as_json};
use crate::fault::{Fallible, in_file};
use crate::slots::with_facts;

/// A loaded table.
#[wasm_bindgen]
pub struct TableCore(pub(crate) Arc<Table>);

#[wasm_bindgen]
impl TableCore {
    /// Loads `source`. Errors name `file`.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, file: Option<String>) -> Fallible<Self> {
        Ok(Self(in_file(Table::load(source), file)?.into()))
    }

    /// What the file says.
    pub fn definition(&self) -> Fallible<Ts<TableDefinition>> {
        Ok(to_js_as_json(self.0.definition())?)
    }

    /// The JSON of the strings that can be passed by their positions, for each fact.
    #[wasm_bindgen(js_name = namedTexts)]
    pub fn named_texts(&self) -> String {
        serde_json::json!(self.0.named_texts()).to_string()
    }

    /// The winning rule from 1, 0 for the default, or -1 for an error, which [`raise`](Self::raise) then throws.
    pub fn select(&self, start: usize) -> i32 {
        let selected = self.with_facts(start, |facts| huncho_hot::select_rule(&self.0, facts));
        selected.map_or(-1, |rule| rule.map_or(0, |position| position as i32 + 1))
    }

    /// Throws the error of the facts, or that of a reserved key.
    pub fn raise(&self, start: usize, reserved_key: Option<String>) -> Fallible<()> {
        Ok(match reserved_key {
            Some(key) => Err(self.0.reserved_key_error(&key)),
            None => self.with_facts(start, |facts| self.0.select(facts).map(drop)),
        }?)
    }

    /// Explains the facts, unless the context has a reserved key.
    pub fn explain(&self, start: usize, reserved_key: Option<String>) -> Fallible<Ts<TableExplanation>> {
        Ok(to_js_as_json(&match reserved_key {
            Some(key) => TableExplanation::refused(&self.0.reserved_key_error(&key)),
            None => self.with_facts(start, |facts| self.0.explain_facts(facts)),
        })?)
    }

    /// Looks for gaps, overlaps, faults and rules that never win.
    pub fn check(&self, options: &Ts<CheckOptions>) -> Fallible<Ts<TableReport>> {
        Ok(to_js_as_json(&self.0.check(from_js(options, "check")?))?)
    }

    /// Where `next` decides otherwise.
    pub fn diff(&self, next: &TableCore, options: &Ts<DiffOptions>) -> Fallible<Ts<TableDiff>> {
        Ok(to_js_as_json(&self.0.diff(&next.0, from_js(options, "diff")?)?)?)
    }

    #[inline(always)]
    fn with_facts<T>(&self, start: usize, read: impl FnOnce(&PackedFacts) -> T) -> T {
        with_facts(start, |slots| read(&self.0.packed(slots)))
    }
}

/// A loaded DMN model. Decisions are named by their positions.
#[wasm_bindgen]
pub struct DmnCore(pub(crate) Arc<Model>);

#[wasm_bindgen]
impl DmnCore {
    /// Loads `source`. Errors name `file`.
    #[wasm_bindgen(constructor)]
    pub fn new(source: &str, file: Option<String>) -> Fallible<Self> {
        Ok(Self(in_file(Model::load(source), file)?.into()))
    }

    /// The names of the decisions.
    pub fn names(&self) -> Vec<String> {
        self.0.names().map(str::to_owned).collect()
    }

    /// The position of the decision with this name or id.
    pub fn find(&self, name: &str) -> Fallible<usize> {
        Ok(self.0.decision(name)?.position())
    }

    /// The JSON of the paths that a decision reads.
    pub fn facts(&self, position: usize) -> Fallible<String> {
        Ok(serde_json::json!(self.decision(position)?.facts()).to_string())
    }

    /// For each of those, 1 if it looks inside a list or an object there.
    #[wasm_bindgen(js_name = looksInside)]
    pub fn looks_inside(&self, position: usize) -> Fallible<Vec<u32>> {
        Ok(self.decision(position)?.looks_inside().into_iter().map(u32::from).collect())
    }

    /// A number that is the same only for facts that give the same result, or else -1.
    pub fn select(&self, position: usize, start: usize) -> i32 {
        let rule = with_facts(start, |slots| self.0.decision_at(position)?.deciding_rule(&PackedFacts::new(slots)));
        rule.map_or(-1, |rule| rule as i32)
    }

    /// The JSON of its result on the facts, with dates tagged.
    pub fn evaluate(&self, position: usize, start: usize) -> Fallible<String> {
        let decision = self.decision(position)?;
        Ok(with_facts(start, |slots| decision.evaluate_facts(&PackedFacts::new(slots)))?.to_tagged_json().to_string())
    }

    /// Explains it on the facts.
    pub fn explain(&self, position: usize, start: usize) -> Fallible<Ts<DmnExplanation>> {
        let decision = self.decision(position)?;
        Ok(to_js_as_json(&with_facts(start, |slots| decision.explain_facts(&PackedFacts::new(slots))))?)
    }

    /// Checks its table.
    pub fn check(&self, position: usize, options: &Ts<CheckOptions>) -> Fallible<Ts<TableReport>> {
        Ok(to_js_as_json(&self.decision(position)?.check(from_js(options, "check")?))?)
    }

    fn decision(&self, position: usize) -> Result<Decision<'_>> {
        self.0.decision_at(position).ok_or_else(|| Error::config("bad-argument", "there is no such decision"))
    }
}
