//! A field, and the values that it allows.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::json::{quoted, shown};
use crate::diagnostic::suggest;
use crate::{Error, Result};

/// Past this, JavaScript's numbers skip whole numbers.
const MAX_WHOLE: i64 = (1 << 53) - 1;

pub(super) type Names = IndexSet<String, foldhash::fast::RandomState>;

/// What a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum SettingKind {
    /// The label of a model.
    Model,
    /// Labels of models, in order.
    ModelList,
    /// One of the field's members.
    Enum,
    /// An enum that says how a value gets produced.
    Strategy,
    /// A whole number.
    Int,
}

impl SettingKind {
    pub(super) fn named(name: &str) -> Result<Self> {
        let names = ["model", "model_list", "enum", "strategy", "int"];
        let mut kinds = [Self::Model, Self::ModelList, Self::Enum, Self::Strategy, Self::Int].into_iter().zip(names);
        kinds.find_map(|(kind, known)| (known == name).then_some(kind)).ok_or_else(|| {
            Error::config("unknown-value", format!("unknown kind {}", quoted(name))).help(suggest(name, names))
        })
    }
}

/// The value of a field, in normal form.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum SettingValue {
    /// A model's label or an enum's member.
    Text(String),
    /// Labels of models.
    List(Vec<String>),
    /// A whole number.
    Int(i64),
}

impl SettingValue {
    /// Whether it stands for "unset". Zero does not.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::List(list) => list.is_empty(),
            Self::Int(_) => false,
        }
    }

    /// The label or member, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The labels, if it is a list.
    pub fn as_list(&self) -> Option<&[String]> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(number) = self { Some(*number) } else { None }
    }
}

impl From<&SettingValue> for Value {
    fn from(value: &SettingValue) -> Self {
        match value {
            SettingValue::Text(text) => text.as_str().into(),
            SettingValue::List(list) => list.as_slice().into(),
            SettingValue::Int(number) => (*number).into(),
        }
    }
}

/// Anything but a plain word is quoted, so that a stored value cannot forge a line of a summary or of a question.
impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |text: &String| {
            let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:@".contains(&byte));
            if is_plain { text.clone() } else { format!("{text:?}") }
        };
        match self {
            Self::Text(text) => f.write_str(&word(text)),
            Self::List(list) => write!(f, "[{}]", list.iter().map(word).collect::<Vec<_>>().join(", ")),
            Self::Int(number) => number.fmt(f),
        }
    }
}

/// One setting of a target.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify), tsify(rename = "SettingsField"))]
pub struct Field {
    /// Its name within the target.
    pub name: String,
    /// What it holds.
    pub kind: SettingKind,
    /// The labels or members that it allows, unless it allows any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "tsify", tsify(type = "string[]"))]
    pub allowed: Option<Arc<Names>>,
    /// The least number that it allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<i64>,
    /// The greatest number that it allows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<i64>,
    /// Its value when nothing else gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<SettingValue>,
    /// What it is for.
    pub doc: String,
}

pub(super) fn normal_form(text: &str) -> String {
    text.trim().to_lowercase()
}

#[inline]
pub(super) fn integer(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= MAX_WHOLE as f64).then_some(number as i64)
}

pub(super) fn whole(raw: &Value) -> Option<i64> {
    integer(raw.as_f64()?)
}

/// Whether `raw` stands for "unset", which it may do in a field of any kind.
pub(super) fn is_empty(raw: &Value) -> bool {
    match raw {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

impl Field {
    /// The normal form of `raw`, if the field allows it.
    pub(super) fn normalise(&self, raw: &Value) -> Option<SettingValue> {
        let text = |raw: &Value| raw.as_str().map(normal_form);
        let value = match raw {
            Value::Array(items) => SettingValue::List(items.iter().map(text).collect::<Option<_>>()?),
            Value::Number(_) => SettingValue::Int(whole(raw)?),
            _ => SettingValue::Text(text(raw)?),
        };
        self.allows(&value).then_some(value)
    }

    #[inline]
    pub(super) fn allows(&self, value: &SettingValue) -> bool {
        let is_member = |text: &String| self.allowed.as_ref().is_none_or(|allowed| allowed.contains(text));
        let is_label = |text: &String| !text.is_empty() && is_member(text);
        match (self.kind, value) {
            (SettingKind::Model, SettingValue::Text(text)) => is_label(text),
            (SettingKind::ModelList, SettingValue::List(list)) => list.iter().all(is_label),
            (SettingKind::Enum | SettingKind::Strategy, SettingValue::Text(text)) => is_member(text),
            (SettingKind::Int, SettingValue::Int(number)) => {
                self.min.is_none_or(|min| min <= *number) && self.max.is_none_or(|max| *number <= max)
            }
            _ => false,
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.kind, self.min, self.max, &self.allowed) == (other.kind, other.min, other.max, &other.allowed)
    }

    /// What the field allows, in words.
    pub(super) fn expectation(&self) -> String {
        let choices = self.allowed.as_ref().map(|allowed| {
            let names: Vec<_> = allowed.iter().map(|name| quoted(name)).collect();
            if names.is_empty() { "the declared models (there are none)".into() } else { names.join(", ") }
        });
        match (self.kind, choices) {
            (SettingKind::Int, _) => match (self.min, self.max) {
                (Some(min), Some(max)) => format!("a whole number from {min} to {max}"),
                (Some(min), None) => format!("a whole number from {min} to 2^53 - 1"),
                (None, Some(max)) => format!("a whole number up to {max}"),
                (None, None) => "a whole number below 2^53 in size".into(),
            },
            (SettingKind::ModelList, Some(choices)) => format!("a list drawn from {choices}"),
            (SettingKind::ModelList, None) => "a list of model labels".into(),
            (_, Some(choices)) => format!("one of {choices}"),
            (SettingKind::Model, None) => "a model label".into(),
            (_, None) => "a string".into(),
        }
    }

    pub(super) fn refusal(&self, target: &str, raw: &Value) -> Error {
        let message =
            format!("{} is not allowed for field {} of target {}", shown(raw), quoted(&self.name), quoted(target));
        Error::config("invalid-value", message).help(format!("use {}", self.expectation()))
    }
}
