//! The settings in force, for a person to read.

use super::{Layer, ResolvedField, Resolver, Source};
use crate::Result;

impl Source {
    /// Its name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Override => "override",
            Self::Session => "session",
            Self::Workspace => "workspace",
            Self::User => "user",
            Self::Inherited => "inherited",
            Self::Default => "default",
        }
    }
}

/// `text`, followed by `doc` if there is one.
pub(super) fn documented(text: &str, doc: &str) -> String {
    if doc.is_empty() { text.into() } else { format!("{text}: {doc}") }
}

impl Resolver {
    /// Each target with its doc, and the value and source of each field that has a value.
    pub fn summary(&self, overrides: &Layer) -> Result<String> {
        let targets = self.schema().targets().map(|target| self.summary_of(&target.name, overrides));
        Ok(targets.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    /// One target's part of the [summary](Self::summary).
    pub fn summary_of(&self, name: &str, overrides: &Layer) -> Result<String> {
        let target = self.schema().target(name)?;
        let mut lines = vec![documented(name, &target.doc)];
        for (field, id) in target.fields.values().zip(target.field_ids()) {
            let resolved = ResolvedField::of(id, self.find(id, overrides));
            if let Some(value) = resolved.value.as_ref().filter(|value| !value.is_empty()) {
                lines.push(documented(&format!("  {} = {value} ({})", field.name, resolved.source.name()), &field.doc));
            }
        }
        Ok(lines.join("\n"))
    }
}
