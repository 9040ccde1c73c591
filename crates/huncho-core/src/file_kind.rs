//! Tells the kinds of file apart by what they hold.

use serde::Serialize;

use crate::document::{Document, Kind};
use crate::{Error, Result};

/// What a file is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "tsify", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    /// Questions and clauses.
    Policy,
    /// A decision table.
    Table,
    /// A DMN model.
    Dmn,
    /// Rules. They also load as a supervisor that has no net.
    Rules,
    /// A protocol net. It also loads as a supervisor that has no rules.
    Protocol,
    /// A net with rules, or anything that names a `policy` file.
    Supervisor,
}

impl FileKind {
    /// Looks only at the top-level keys, so that the right reader gets to report a fault.
    ///
    /// ```
    /// use huncho_core::FileKind;
    ///
    /// assert_eq!(FileKind::of("rules: []")?, FileKind::Rules);
    /// assert_eq!(FileKind::of("hit_policy: FIRST\nrules: []")?, FileKind::Table);
    /// # Ok::<(), huncho_core::Error>(())
    /// ```
    pub fn of(source: &str) -> Result<Self> {
        if source.trim_start_matches('\u{feff}').trim_start().starts_with('<') {
            return Ok(Self::Dmn);
        }
        let document = Document::parse(source)?;
        let root = document.root();
        let has = |keys: &[&str]| keys.iter().any(|key| root.get(key).is_some());
        let has_rules = has(&["rules"]);
        match root.get("protocol_net").map(|net| net.entries().len() > 0) {
            _ if has(&["clauses", "questions"]) => Ok(Self::Policy),
            _ if has(&["hit_policy"]) || (has(&["inputs"]) && has(&["outputs"])) => Ok(Self::Table),
            _ if has(&["policy"]) => Ok(Self::Supervisor),
            Some(true) if !has_rules => Ok(Self::Protocol),
            Some(_) => Ok(Self::Supervisor),
            None if has_rules => Ok(Self::Rules),
            None => {
                let found = if root.kind() == Kind::Null { "is empty" } else { "is no kind of policy" };
                Err(Error::config("unknown-kind", format!("the file {found}"))
                    .help("a policy has clauses, a table hit_policy, a rules file rules, and a net protocol_net"))
            }
        }
    }
}
