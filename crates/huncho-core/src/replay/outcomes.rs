use crate::policy::{Gate, Outline};
use crate::words::Words;

use super::Entry;

/// Numbers every outcome in a run: the policy's own first, then those that only the records have.
#[derive(Debug, Clone)]
pub struct Outcomes {
    names: Words,
    declared: usize,
    pub(crate) clauses: Vec<(Gate, u32)>,
    pub(crate) fallback: u32,
}

impl Outcomes {
    /// Numbers the outcomes of `outline`.
    pub fn new(outline: &Outline) -> Self {
        let mut names = Words::default();
        let clauses =
            outline.clauses.iter().map(|clause| (clause.gate(), names.intern(clause.outcome.as_bytes()))).collect();
        let fallback = outline.fallback.as_ref().map_or(Entry::NONE, |outcome| names.intern(outcome.as_bytes()));
        Self { declared: names.len(), names, clauses, fallback }
    }

    /// The number of `outcome`, which gets one if it has none.
    pub fn number(&mut self, outcome: &[u8]) -> u32 {
        // Half a surrogate pair in a file reads as U+FFFD, as it does when it comes from JavaScript.
        let mut outcome = outcome.to_vec();
        for at in 0..outcome.len() {
            if let Some(half @ [0xED, 0xA0..=0xBF, _]) = outcome.get_mut(at..at + 3) {
                half.copy_from_slice("\u{FFFD}".as_bytes());
            }
        }
        self.names.intern(&outcome)
    }

    /// The outcome with `number`, if there is one.
    pub fn name(&self, number: u32) -> Option<String> {
        ((number as usize) < self.names.len()).then(|| self.names.text(number).into())
    }

    /// How many distinct outcomes the policy has.
    #[inline]
    pub fn declared(&self) -> usize {
        self.declared
    }
}
