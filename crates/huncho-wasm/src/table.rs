//! Decision tables and DMN models.
//!
//! The facts of a call are in the slots, two numbers for each: a [`Tag`] and a payload. For text the payload is its
//! start in the byte slots, and its length is added to the tag in units of [`TAGS`].

use std::sync::Arc;

use huncho_core::table::dmn::{Decision, DmnExplanation, Model};
use huncho_core::table::{
    CheckOptions, DiffOptions, Facts, Number, Table, TableDefinition, TableDiff, TableExplanation, TableReport,
    Temporal, Unit, Unreadable, Value,
};
use huncho_core::{Error, Result};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::convert::{from_js, to_js_as_json};
use crate::fault::Fallible;
use crate::slots::{with_bytes, with_numbers};

const TAGS: u64 = 16;

/// What a fact is.
#[wasm_bindgen(js_name = FactTag)]
#[derive(Clone, Copy)]
pub enum Tag {
    /// The payload is the number.
    Number,
    /// A string.
    Text,
    /// The payload is 1 or 0.
    Boolean,
    /// Null.
    Null,
    /// The payload is milliseconds since 1970.
    Date,
    /// The digits of a `bigint`.
    Digits,
    /// The JSON of an array or an object.
    Json,
    /// Text or data that cannot be passed.
    Malformed,
    /// No fact.
    Missing,
}

struct Slots<'a> {
    facts: &'a [[f64; 2]],
    bytes: &'a [u8],
}

impl Facts for Slots<'_> {
    fn value(&self, slot: usize) -> Result<Value<'_>, Unreadable> {
        let &[head, payload] = self.facts.get(slot).ok_or(Unreadable::Missing)?;
        let (tag, length) = (head as u64 % TAGS, (head as u64 / TAGS) as usize);
        let text = || {
            let bytes = self.bytes.get(payload as usize..).and_then(|rest| rest.get(..length));
            bytes.and_then(|bytes| str::from_utf8(bytes).ok()).ok_or(Unreadable::Malformed)
        };
        const KNOWN: [Tag; 8] =
            [Tag::Number, Tag::Text, Tag::Boolean, Tag::Null, Tag::Date, Tag::Digits, Tag::Json, Tag::Malformed];
        match KNOWN.get(tag as usize).unwrap_or(&Tag::Missing) {
            Tag::Number => Number::from_f64(payload).map(Value::Number).ok_or(Unreadable::NotFinite),
            Tag::Text => Ok(Value::Text(text()?.into())),
            Tag::Boolean => Ok(Value::Boolean(payload != 0.0)),
            Tag::Null => Ok(Value::Null),
            Tag::Date if payload.is_nan() => Err(Unreadable::InvalidDate),
            Tag::Date => Ok(Value::Temporal(Temporal(Unit::Instant, (payload as i64).saturating_mul(1000)))),
            Tag::Digits => Number::parse(text()?).map(Value::Number).ok_or(Unreadable::NotFinite),
            Tag::Json => parsed(text()?),
            Tag::Malformed => Err(Unreadable::Malformed),
            Tag::Missing => Err(Unreadable::Missing),
        }
    }

    fn float(&self, slot: usize) -> f64 {
        match self.facts.get(slot) {
            Some(&[head, payload]) if head == f64::from(Tag::Number as u8) => payload,
            _ => f64::NAN,
        }
    }
}

#[inline(never)]
fn parsed(json: &str) -> Result<Value<'static>, Unreadable> {
    serde_json::from_str(json).map(|json| Value::from_json(&json).into_owned()).map_err(|_| Unreadable::Malformed)
}

#[inline]
fn with_facts<T>(count: usize, byte_count: usize, read: impl FnOnce(&dyn Facts) -> T) -> T {
    with_numbers(2 * count, |numbers| {
        with_bytes(byte_count, |bytes| read(&Slots { facts: numbers.as_chunks().0, bytes }))
    })
}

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

    /// The winning rule from 1, 0 for the default, or -1 for an error, which [`raise`](Self::raise) then throws.
    pub fn select(&self, byte_count: usize) -> i32 {
        self.selected(byte_count).map_or(-1, |rule| rule.map_or(0, |position| position as i32 + 1))
    }

    /// Throws the error of the facts in the slots, or that of a reserved key.
    pub fn raise(&self, byte_count: usize, reserved_key: Option<String>) -> Fallible<()> {
        Ok(reserved_key
            .map_or_else(|| self.selected(byte_count).map(drop), |key| Err(self.0.reserved_key_error(&key)))?)
    }

    /// Explains the facts in the slots, unless the context has a reserved key.
    pub fn explain(&self, byte_count: usize, reserved_key: Option<String>) -> Fallible<Ts<TableExplanation>> {
        Ok(to_js_as_json(&match reserved_key {
            Some(key) => TableExplanation::refused(&self.0.reserved_key_error(&key)),
            None => with_facts(self.0.definition().facts.len(), byte_count, |facts| self.0.explain_facts(facts)),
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

    #[inline(never)]
    fn selected(&self, byte_count: usize) -> Result<Option<usize>> {
        with_facts(self.0.definition().facts.len(), byte_count, |facts| huncho_hot::select_rule(&self.0, facts))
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

    /// The JSON of its result on the facts in the slots, with dates tagged.
    pub fn evaluate(&self, position: usize, count: usize, byte_count: usize) -> Fallible<String> {
        let decision = self.decision(position)?;
        Ok(with_facts(count, byte_count, |facts| decision.evaluate_facts(facts))?.to_tagged_json().to_string())
    }

    /// Explains it on the facts in the slots.
    pub fn explain(&self, position: usize, count: usize, byte_count: usize) -> Fallible<Ts<DmnExplanation>> {
        let decision = self.decision(position)?;
        Ok(to_js_as_json(&with_facts(count, byte_count, |facts| decision.explain_facts(facts)))?)
    }

    /// Checks its table.
    pub fn check(&self, position: usize, options: &Ts<CheckOptions>) -> Fallible<Ts<TableReport>> {
        Ok(to_js_as_json(&self.decision(position)?.check(from_js(options, "check")?))?)
    }

    fn decision(&self, position: usize) -> Result<Decision<'_>> {
        self.0.decision_at(position).ok_or_else(|| Error::config("bad-argument", "there is no such decision"))
    }
}

fn in_file<T>(loaded: Result<T>, file: Option<String>) -> Result<T> {
    loaded.map_err(|error| file.into_iter().fold(error, Error::in_file))
}
