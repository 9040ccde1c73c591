//! The plain way to find what replay needs in a record.

use crate::answers::{Shape, Source};
use crate::json::Members;
use crate::{Error, ErrorKind, Result};

/// The fields of a record that a frame keeps. `T` names a value in the record's text.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fields<T> {
    pub id: T,
    pub huncho: T,
    pub key: T,
    pub questions_hash: T,
    pub outcome: T,
    pub previous: T,
    pub previous_from: T,
}

impl<T> Fields<T> {
    #[inline]
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Fields<U> {
        Fields {
            id: convert(self.id),
            huncho: convert(self.huncho),
            key: convert(self.key),
            questions_hash: convert(self.questions_hash),
            outcome: convert(self.outcome),
            previous: convert(self.previous),
            previous_from: convert(self.previous_from),
        }
    }
}

/// The error for a record whose `field` is not what is `wanted`.
#[cold]
pub(crate) fn bad_record(field: &str, wanted: &str) -> Error {
    Error::new(ErrorKind::Syntax, "bad-record", format!("bad record: {field:?} is missing or not {wanted}"))
        .help("repair or remove this one")
}

/// A record, as the source text of each value. That of an absent one is empty.
pub(super) struct Parsed<'a> {
    pub fields: Fields<&'a str>,
    pub shape: Shape,
    pub sources: Vec<Source<&'a str>>,
}

impl<'a> Parsed<'a> {
    pub fn new(object: &'a str) -> Result<Self> {
        let members = Members::of(object).unwrap_or_default();
        let get = |key| members.get(key).unwrap_or_default();
        if !get("huncho").starts_with('"') {
            return Err(bad_record("huncho", "a string"));
        }
        let (shape, sources) = Shape::of(get("answers"));
        let fields = Fields {
            id: get("id"),
            huncho: get("huncho"),
            key: get("key"),
            questions_hash: get("questionsHash"),
            outcome: get("outcome"),
            previous: get("previous"),
            previous_from: get("previousFrom"),
        };
        Ok(Self { fields, shape, sources })
    }
}
