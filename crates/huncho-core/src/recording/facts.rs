//! Reads the facts of a record back as the values that the table saw.

use std::cell::Cell;

use serde_json::Value as Json;

use super::fields::{Fields, Given};
use crate::Result;
use crate::journal::bad_record;
use crate::json::{Members, Token};
use crate::table::{FactPath, Facts, Number, Temporal, Unit, Unreadable, Value};

type Fact<'a> = Result<Value<'a>, Unreadable>;

/// A path that a table reads, and the keys under which a record may have it: its own, then those of its holders.
#[derive(Debug)]
pub(super) struct Wanted {
    path: FactPath,
    keys: Vec<String>,
    /// Whether what a list or an object there holds matters.
    looks_inside: bool,
}

impl Wanted {
    pub fn new(path: &FactPath, looks_inside: bool) -> Self {
        let steps: Vec<_> = path.iter().map(|step| step.replace('\\', "\\\\").replace('.', "\\.")).collect();
        let keys = (1..=steps.len()).rev().filter_map(|length| Some(steps.get(..length)?.join(".")));
        Self { path: path.clone(), keys: keys.collect(), looks_inside }
    }

    pub fn name(&self) -> String {
        self.path.join(".")
    }

    /// None if the record does not say. `lenient` is DMN's way with members that are not there.
    fn find<'a>(&self, facts: &mut Given<'a>, lenient: bool) -> Option<Fact<'a>> {
        self.keys.iter().enumerate().find_map(|(up, key)| self.within(facts.get(key)?, up, lenient))
    }

    /// The fact, from what was kept `up` steps above it. None if that was kept without the contents needed.
    #[inline]
    fn within<'a>(&self, mut source: &'a str, up: usize, lenient: bool) -> Option<Fact<'a>> {
        let mut below = self.path.get(self.path.len() - up..).unwrap_or_default();
        // A member that cannot be parsed, such as a cut emoji, must not spoil those beside it.
        while let Some((step, rest)) = below.split_first()
            && !step.starts_with('$')
            && let Some(member) = Members::of(source).and_then(|members| members.get(step))
        {
            (source, below) = (member, rest);
        }
        let (token, needs_contents) = (Token::from(source), self.looks_inside || !below.is_empty());
        Some(match source.as_bytes() {
            [b'0'..=b'9' | b'-', ..] if below.is_empty() => number(token.number()),
            [b'"', ..] if below.is_empty() && !source.contains('\\') => {
                Ok(Value::Text(source.trim_matches('"').into()))
            }
            [b'[', ..] if !needs_contents => Ok(Value::List([].into())),
            _ => match serde_json::from_str(source) {
                Ok(json) if matches!(tagged(&json), Some(("$opaque", _))) && needs_contents => return None,
                Ok(json) if !needs_contents => decoded(&json, false),
                Ok(json) => at(&json, below, lenient),
                Err(_) if source.starts_with('{') && !needs_contents => Ok(Value::Record([].into())),
                Err(_) => Err(Unreadable::Malformed),
            },
        })
    }
}

fn number(float: f64) -> Fact<'static> {
    Number::from_f64(float).map(Value::Number).ok_or(Unreadable::NotFinite)
}

/// The tag and its payload, if `json` is one.
fn tagged(json: &Json) -> Option<(&str, &Json)> {
    let (tag, payload) = json.as_object().filter(|entries| entries.len() == 1)?.iter().next()?;
    tag.starts_with('$').then_some((tag, payload))
}

fn entries(json: &Json) -> Option<&serde_json::Map<String, Json>> {
    match tagged(json) {
        Some(("$object", inner)) => inner.as_object(),
        Some(_) => None,
        None => json.as_object(),
    }
}

fn at(json: &Json, path: &[String], lenient: bool) -> Fact<'static> {
    let Some((step, rest)) = path.split_first() else { return decoded(json, lenient) };
    match (entries(json).and_then(|entries| entries.get(step)), json) {
        (Some(member), _) => at(member, rest, lenient),
        (None, Json::Array(items)) if lenient => {
            items.iter().map(|item| at(item, path, true)).collect::<Result<_, _>>().map(Value::List)
        }
        (None, _) if lenient && !matches!(tagged(json), Some(("$missing", _))) => Ok(Value::Null),
        (None, _) => Err(Unreadable::Missing),
    }
}

/// Only DMN looks inside lists and objects.
fn decoded(json: &Json, deep: bool) -> Fact<'static> {
    match (tagged(json), json) {
        (Some(("$missing", _)), _) => Err(Unreadable::Missing),
        (Some(("$opaque", shape)), _) if shape == "list" => Ok(Value::List([].into())),
        (Some(("$number", digits)), _) => {
            digits.as_str().and_then(Number::parse).map(Value::Number).ok_or(Unreadable::NotFinite)
        }
        (Some(("$date", date)), _) => {
            let from_millis = |millis: i64| Temporal(Unit::Instant, millis.saturating_mul(1000));
            let instant = date.as_str().and_then(|text| Temporal::parse(Unit::Instant, text));
            instant.or(date.as_i64().map(from_millis)).map(Value::Temporal).ok_or(Unreadable::InvalidDate)
        }
        (_, Json::Array(items)) => {
            let items = items.iter().filter(|_| deep).map(|item| decoded(item, true));
            items.collect::<Result<_, _>>().map(Value::List)
        }
        (_, Json::Object(_)) => {
            let members = entries(json).into_iter().flatten().filter(|_| deep);
            let members = members.map(|(name, member)| Ok((name.clone(), decoded(member, true)?)));
            members.collect::<Result<_, _>>().map(Value::Record)
        }
        (_, Json::Number(float)) => number(float.as_f64().unwrap_or(f64::NAN)),
        _ => Ok(Value::from_json(json).into_owned()),
    }
}

/// The facts of one record. It notes when the table asks for one that was not kept.
pub(super) struct RecordedFacts<'a> {
    facts: Vec<Option<Fact<'a>>>,
    lacked: Cell<Option<usize>>,
}

impl<'a> RecordedFacts<'a> {
    pub fn read(record: &mut Fields<'a>, wanted: &[Wanted], lenient: bool) -> Result<Self> {
        let mut facts = record.facts.take().ok_or_else(|| bad_record("facts", "an object"))?;
        let otherwise = record.complete.then_some(Unreadable::Missing);
        let facts = wanted.iter().map(|wanted| wanted.find(&mut facts, lenient).or(otherwise.map(Err)));
        Ok(Self { facts: facts.collect(), lacked: Cell::new(None) })
    }

    pub fn has(&self, slot: usize) -> bool {
        !matches!(self.facts.get(slot), None | Some(None | Some(Err(Unreadable::Missing))))
    }

    pub fn lacked(&self) -> Option<usize> {
        self.lacked.get()
    }
}

impl Facts for RecordedFacts<'_> {
    fn value(&self, slot: usize) -> Fact<'_> {
        if let Some(Some(fact)) = self.facts.get(slot) {
            return fact.as_ref().map(Value::borrowed).map_err(|&fault| fault);
        }
        self.lacked.set(self.lacked.get().or(Some(slot)));
        Err(Unreadable::Missing)
    }
}
