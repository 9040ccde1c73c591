//! Values, and the operations that are defined between them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::temporal::MICROS_PER_DAY;
use super::{Fault, Number, Temporal, Unit};
use crate::expression::Operator;

/// The longest string that `+` builds.
const MAX_JOINED_BYTES: usize = 16 << 20;

/// A fact, or what an expression gives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value<'a> {
    /// No value.
    Null,
    /// True or false.
    Boolean(bool),
    /// A decimal.
    Number(Number),
    /// A string.
    Text(Cow<'a, str>),
    /// A date, a time or a duration.
    Temporal(Temporal),
    /// A list.
    List(Arc<[Value<'static>]>),
    /// Named values.
    Record(Arc<[(String, Value<'static>)]>),
}

/// The type of a [`Value`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    Text,
    Temporal(Unit),
    List,
    Record,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Null => "null",
            Self::Boolean => "a boolean",
            Self::Number => "a number",
            Self::Text => "a string",
            Self::Temporal(Unit::Date) => "a date",
            Self::Temporal(Unit::Instant) => "a date and time",
            Self::Temporal(Unit::Time) => "a time",
            Self::Temporal(Unit::Duration) => "a duration",
            Self::Temporal(Unit::Months) => "a duration in months",
            Self::List => "a list",
            Self::Record => "an object",
        })
    }
}

impl<'a> Value<'a> {
    /// Reads JSON, in which `{"$date": "2031-04-02T09:30:00Z"}` stands for a JavaScript `Date`.
    pub fn from_json(json: &'a Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Boolean(*flag),
            Json::Number(number) if number.is_f64() => {
                number.as_f64().and_then(Number::from_f64).map_or(Self::Null, Self::Number)
            }
            Json::Number(whole) => Number::parse(&whole.to_string()).map_or(Self::Null, Self::Number),
            Json::String(text) => Self::Text(text.into()),
            Json::Array(items) => Self::List(items.iter().map(|item| Value::from_json(item).into_owned()).collect()),
            Json::Object(entries) => {
                let date = entries.get("$date").and_then(Json::as_str).filter(|_| entries.len() == 1);
                let entries = entries.iter().map(|(key, value)| (key.clone(), Value::from_json(value).into_owned()));
                match date.and_then(|text| Temporal::parse(Unit::Instant, text)) {
                    Some(instant) => Self::Temporal(instant),
                    None => Self::Record(entries.collect()),
                }
            }
        }
    }

    /// As JSON. A number becomes the nearest float, and a date, a time or a duration its ISO text.
    pub fn to_json(&self) -> Json {
        self.to_json_with(|date| date.into())
    }

    /// As [`to_json`](Self::to_json), but a calendar date is `{"$date": "2031-04-02"}`.
    pub fn to_tagged_json(&self) -> Json {
        self.to_json_with(|date| json!({ "$date": date }))
    }

    fn to_json_with(&self, date: fn(String) -> Json) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Boolean(flag) => (*flag).into(),
            Self::Number(number) => match number.to_f64() {
                whole if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
                float if float.is_finite() => float.into(),
                _ => number.to_string().into(),
            },
            Self::Text(text) => text.as_ref().into(),
            Self::Temporal(day @ Temporal(Unit::Date, _)) => date(day.to_string()),
            Self::Temporal(other) => other.to_string().into(),
            Self::List(items) => items.iter().map(|item| item.to_json_with(date)).collect(),
            Self::Record(entries) => {
                entries.iter().map(|(key, value)| (key.clone(), value.to_json_with(date))).collect()
            }
        }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(flag) => Value::Boolean(flag),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::Text(text.into_owned().into()),
            Self::Temporal(temporal) => Value::Temporal(temporal),
            Self::List(items) => Value::List(items),
            Self::Record(entries) => Value::Record(entries),
        }
    }

    /// A copy that shares this one's text.
    pub(crate) fn borrowed(&self) -> Value<'_> {
        if let Self::Text(text) = self { Value::Text(Cow::Borrowed(text)) } else { self.clone() }
    }

    #[inline]
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Boolean(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::Text(_) => Kind::Text,
            Self::Temporal(Temporal(unit, _)) => Kind::Temporal(*unit),
            Self::List(_) => Kind::List,
            Self::Record(_) => Kind::Record,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The day that it means beside a date.
    pub(crate) fn day(&self) -> Option<i64> {
        match self {
            Self::Temporal(temporal) => temporal.day(),
            Self::Text(text) => Temporal::parse(Unit::Date, text)?.day(),
            _ => None,
        }
    }

    /// As the temporal type that DMN declares for it. Text must be readable so, and other values stay as they are.
    pub(crate) fn read_as(self, unit: Unit) -> Result<Self, Fault> {
        let temporal = match self {
            Self::Text(text) => Temporal::parse(unit, &text)
                .or_else(|| Temporal::parse(Unit::Instant, &text).filter(|_| unit == Unit::Date))
                .ok_or(Fault::NotIso(unit))?,
            Self::Temporal(temporal) => temporal,
            Self::List(items) => {
                let items = items.iter().map(|item| item.clone().read_as(unit).unwrap_or(Value::Null));
                return Ok(Self::List(items.collect()));
            }
            other => return Ok(other),
        };
        Ok(Self::Temporal(temporal.day().filter(|_| unit == Unit::Date).map_or(temporal, |day| Temporal(unit, day))))
    }

    /// A duration as a number of days.
    pub(crate) fn in_days(micros: i64) -> Result<Self, Fault> {
        if micros % MICROS_PER_DAY == 0 {
            return Ok(Self::Number((micros / MICROS_PER_DAY).into()));
        }
        Number::from(micros).apply(Operator::Divide, &MICROS_PER_DAY.into()).map(Self::Number)
    }

    /// A total order, by kind first. Within an ordered kind it is that of [`compare`](Self::compare).
    pub(crate) fn sort_order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Self::Boolean(left), Value::Boolean(right)) => left.cmp(right),
            _ => self.kind().cmp(&other.kind()).then_with(|| self.compare(other).unwrap_or(Ordering::Equal)),
        }
    }

    pub(crate) fn compare(&self, other: &Value) -> Result<Ordering, Fault> {
        match (self, other) {
            (Self::Number(left), Value::Number(right)) => Ok(left.cmp(right)),
            // The order of UTF-8 bytes is that of code points.
            (Self::Text(left), Value::Text(right)) => Ok(left.cmp(right)),
            (Self::Temporal(left), Value::Temporal(right)) if left.0 == right.0 => Ok(left.1.cmp(&right.1)),
            _ => match (self.day(), other.day()) {
                (Some(left), Some(right)) => Ok(left.cmp(&right)),
                _ => Err(Fault::Incomparable(self.kind(), other.kind())),
            },
        }
    }

    pub(crate) fn equals(&self, other: &Value) -> Result<bool, Fault> {
        match (self, other) {
            (Self::Null, Value::Null) => Ok(true),
            (Self::Boolean(left), Value::Boolean(right)) => Ok(left == right),
            _ => self.compare(other).map(Ordering::is_eq),
        }
    }

    pub(crate) fn negated(&self) -> Result<Self, Fault> {
        match self {
            Self::Number(number) => Ok(Self::Number(number.negated())),
            Self::Temporal(Temporal(Unit::Duration, micros)) => duration(micros.checked_neg()),
            _ => Err(Fault::Operand("-", self.kind())),
        }
    }

    pub(crate) fn apply(self, operator: Operator, other: &Value) -> Result<Self, Fault> {
        use Operator::{Add, Divide, Subtract};
        let mismatch = Fault::Operands(operator.symbol(), self.kind(), other.kind());
        match (self, operator, other) {
            (Self::Number(left), _, Value::Number(right)) => left.apply(operator, right).map(Self::Number),
            (Self::Text(left), Add, Value::Text(right)) if left.len() + right.len() > MAX_JOINED_BYTES => {
                Err(Fault::TooLarge)
            }
            (Self::Text(left), Add, Value::Text(right)) => Ok(Self::Text((left.into_owned() + right).into())),
            (Self::Temporal(Temporal(unit, left)), _, &Value::Temporal(Temporal(other_unit, right)))
                if unit == other_unit && unit != Unit::Date =>
            {
                match (unit, operator) {
                    (Unit::Duration, Add) => duration(left.checked_add(right)),
                    (Unit::Duration | Unit::Instant, Subtract) => duration(left.checked_sub(right)),
                    (Unit::Duration, Divide) => Number::from(left).apply(Divide, &right.into()).map(Self::Number),
                    _ => Err(mismatch),
                }
            }
            (left, Subtract, right) => {
                let (left, right) = left.day().zip(right.day()).ok_or(mismatch)?;
                duration(left.checked_sub(right).and_then(|days| days.checked_mul(MICROS_PER_DAY)))
            }
            _ => Err(mismatch),
        }
    }

    /// What a dot and `name` give in DMN: null if there is no such member, and each item's of a list.
    pub(crate) fn member(&self, name: &str) -> Value<'static> {
        match self {
            Self::Record(entries) => entries.iter().find(|(key, _)| key == name).map_or(Value::Null, |it| it.1.clone()),
            Self::List(items) => Value::List(items.iter().map(|item| item.member(name)).collect()),
            _ => Value::Null,
        }
    }
}

fn duration<'a>(micros: Option<i64>) -> Result<Value<'a>, Fault> {
    micros.map(|micros| Value::Temporal(Temporal(Unit::Duration, micros))).ok_or(Fault::Overflow)
}

/// As a FEEL literal, with every digit.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Temporal(temporal) => match temporal.0 {
                Unit::Date => write!(f, "date(\"{temporal}\")"),
                Unit::Instant => write!(f, "date and time(\"{temporal}\")"),
                Unit::Time => write!(f, "time(\"{temporal}\")"),
                Unit::Duration | Unit::Months => write!(f, "duration(\"{temporal}\")"),
            },
            _ => self.to_json().fmt(f),
        }
    }
}
