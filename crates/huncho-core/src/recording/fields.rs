//! A record, as replay reads it.

use std::borrow::Cow;

use super::members::{self, Member};
use crate::Result;
use crate::journal::bad_record;
use crate::json::Token;

/// The source text of each member that replay reads, which is empty for one that is absent.
#[derive(Default)]
pub(super) struct Fields<'a> {
    pub huncho: &'a str,
    pub kind: &'a str,
    pub key: &'a str,
    pub outcome: &'a str,
    pub regime: &'a str,
    pub now: &'a str,
    pub run: &'a str,
    pub start: &'a str,
    pub from: &'a str,
    pub to: &'a str,
    pub options: &'a str,
    pub complete: bool,
    pub fresh: bool,
    pub hard_violation: bool,
    pub facts: Option<Given<'a>>,
    pub metrics: Option<Given<'a>>,
}

/// The facts or the metrics of a record.
pub(super) struct Given<'a> {
    members: Vec<Member<'a>>,
    next: usize,
}

/// The text of the member called `name`.
#[inline(never)]
pub(super) fn text_of<'a>(source: &'a str, name: &str) -> Result<Cow<'a, [u8]>> {
    Token::from(source).text().ok_or_else(|| bad_record(name, "a string"))
}

impl<'a> Fields<'a> {
    /// `json` has been checked. None if it is not an object.
    #[inline]
    pub fn of(json: &'a str) -> Option<Self> {
        let mut fields = Self::default();
        let given = |source| members::split(source).map(|members| Given { members, next: 0 });
        for (name, source) in members::split(json)? {
            match &*name {
                b"huncho" => fields.huncho = source,
                b"kind" => fields.kind = source,
                b"key" => fields.key = source,
                b"outcome" => fields.outcome = source,
                b"regime" => fields.regime = source,
                b"now" => fields.now = source,
                b"run" => fields.run = source,
                b"start" => fields.start = source,
                b"from" => fields.from = source,
                b"to" => fields.to = source,
                b"options" => fields.options = source,
                b"complete" => fields.complete = source == "true",
                b"fresh" => fields.fresh = source == "true",
                b"hardViolation" => fields.hard_violation = source == "true",
                b"facts" => fields.facts = given(source),
                b"metrics" => fields.metrics = given(source),
                _ => {}
            }
        }
        Some(fields)
    }
}

impl<'a> Given<'a> {
    /// Searches on from the last one found, as they are mostly asked for in the order written.
    pub fn get(&mut self, name: &str) -> Option<&'a str> {
        for _ in 0..self.members.len() {
            let (key, source) = self.members.get(self.next)?;
            self.next = if self.next + 1 == self.members.len() { 0 } else { self.next + 1 };
            if **key == *name.as_bytes() {
                return Some(source);
            }
        }
        None
    }
}
