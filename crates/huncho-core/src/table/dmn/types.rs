//! What `typeRef`s come to, through item definitions.

use foldhash::HashMap;

use super::xml::Element;
use crate::table::feel::{Kind, Unit};

/// How many definitions may name one another in a row. It only stops those that form a loop.
const MAX_ALIASES: usize = 64;

pub struct Types<'d>(HashMap<&'d str, Element<'d>>);

impl<'d> Types<'d> {
    pub fn new(definitions: Element<'d>) -> Self {
        Self(definitions.children("itemDefinition").filter_map(|it| Some((it.attribute("name")?, it))).collect())
    }

    /// The built-in type that `members` lead to from an element with a `typeRef`.
    pub fn kind(&self, typed: Element<'d>, members: &[String]) -> Option<Kind> {
        let member = |owner, name: &String| {
            let mut components = self.aliases(owner).flat_map(|it| it.children("itemComponent"));
            components.find(|component| component.attribute("name") == Some(name))
        };
        built_in(&type_ref(self.aliases(members.iter().try_fold(typed, member)?).last()?)?)
    }

    /// Whether it has one of Camunda's types of whole numbers.
    pub fn is_integer(&self, typed: Element<'d>) -> bool {
        self.aliases(typed)
            .last()
            .and_then(type_ref)
            .is_some_and(|name| matches!(unprefixed(&name), "integer" | "long"))
    }

    /// The values to which its definition limits it.
    pub fn allowed_values(&self, typed: Element<'d>) -> Option<Element<'d>> {
        self.aliases(typed).find_map(|it| it.filled("allowedValues").or_else(|| it.filled("typeConstraint")))
    }

    /// `typed`, the definition that it names, and so on.
    fn aliases(&self, typed: Element<'d>) -> impl Iterator<Item = Element<'d>> {
        let named = |it: &Element<'d>| {
            let name = type_ref(*it)?;
            self.0.get(name.as_str()).or_else(|| self.0.get(unprefixed(&name))).copied()
        };
        std::iter::successors(Some(typed), named).take(MAX_ALIASES)
    }
}

fn type_ref(typed: Element) -> Option<String> {
    let attribute = typed.attribute("typeRef").map(str::to_owned);
    attribute.or_else(|| Some(typed.child("typeRef")?.content().trim().to_owned()))
}

/// DMN 1.1 writes `feel:number`.
fn unprefixed(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

fn built_in(name: &str) -> Option<Kind> {
    Some(match unprefixed(name) {
        "number" | "integer" | "long" | "double" => Kind::Number,
        "string" => Kind::Text,
        "boolean" => Kind::Boolean,
        "date" => Kind::Temporal(Unit::Date),
        "time" => Kind::Temporal(Unit::Time),
        "dateTime" | "date and time" => Kind::Temporal(Unit::Instant),
        "dayTimeDuration" | "days and time duration" => Kind::Temporal(Unit::Duration),
        "yearMonthDuration" | "years and months duration" => Kind::Temporal(Unit::Months),
        _ => return None,
    })
}
