//! Joins labels to records, and says what each one means.

use super::Labels;
use super::latest::Stored;
use crate::answers::Kind;
use crate::journal::{Frame, IdHash};
use crate::json::Token;
use crate::{Result, Texts};

const UNSCORED: u32 = u32::MAX;
const STATED_TRUE: u32 = u32::MAX - 1;
const STATED_FALSE: u32 = u32::MAX - 2;

/// What really happened in each record of a frame or a list.
#[derive(Debug, Clone)]
pub struct Truths {
    labels: Labels,
    /// For each record, its label's place or one of the three constants.
    column: Vec<u32>,
    /// The place after that of the last label joined.
    next: u32,
}

impl Labels {
    /// Finds the label of each record in `frame`.
    #[inline]
    pub fn join(self, frame: &Frame) -> Truths {
        let mut truths = Truths::from(self);
        for block in &frame.blocks {
            block.origins.list.iter().for_each(|origin| truths.join(origin.id));
        }
        truths.labels.by_id = Default::default();
        truths
    }
}

/// The truths of a list with no records yet, for [`Truths::join_ids`].
impl From<Labels> for Truths {
    fn from(labels: Labels) -> Self {
        Self { labels, column: Vec::new(), next: 0 }
    }
}

impl Truths {
    /// Finds the labels of the next records of a list, by their ids.
    #[inline]
    pub fn join_ids(&mut self, ids: Texts<'_>) {
        ids.for_each(|id| self.join(id.map_or(IdHash::MISSING, IdHash::of)));
    }

    #[inline]
    fn join(&mut self, id: IdHash) {
        // Labels mostly come in the order of their decisions, and this guess does not wait on memory.
        let is_next = self.labels.latest.get(self.next as usize).is_some_and(|label| label.hash == id);
        let found = if is_next { Some(self.next) } else { self.labels.find(id) };
        self.next = found.map_or(self.next, |found| found + 1);
        self.column.push(found.unwrap_or(UNSCORED));
    }

    /// From the caller's own verdict on each record, which answers whatever is asked of it.
    pub fn stated(verdicts: impl IntoIterator<Item = Option<bool>>) -> Self {
        let code = |verdict: Option<bool>| verdict.map_or(UNSCORED, |yes| if yes { STATED_TRUE } else { STATED_FALSE });
        Self { labels: Labels::default(), column: verdicts.into_iter().map(code).collect(), next: 0 }
    }

    /// Whether `outcome` was due for the record at `index`, if that is known.
    #[inline]
    pub fn is_due(&self, index: usize, outcome: &str) -> Result<Option<bool>> {
        self.read(index, "true, false or an outcome", |truth| match truth {
            Stored::Boolean(due) => Some(due),
            Stored::Text(word) => Some(self.labels.texts.get(word) == outcome.as_bytes()),
            _ => None,
        })
    }

    /// Whether the right answer to a question of `kind` was yes, or `label`, if that is known.
    #[inline]
    pub(crate) fn is_right(&self, index: usize, kind: Kind, label: &str) -> Result<Option<bool>> {
        let wanted = match kind {
            Kind::Noul => "true or false for a noul",
            Kind::Choice => "a label for a choice",
            Kind::Score => "a whole number for a score",
        };
        self.read(index, wanted, |truth| match (kind, truth) {
            (Kind::Noul, Stored::Boolean(yes)) => Some(yes),
            (Kind::Choice, Stored::Text(word)) => Some(self.labels.texts.get(word) == label.as_bytes()),
            (Kind::Score, Stored::Number(level)) if level.fract() == 0.0 => Some(level == Token::from(label).number()),
            _ => None,
        })
    }

    #[inline]
    pub(crate) fn is_known(&self, index: usize) -> bool {
        self.column.get(index).is_some_and(|&code| code != UNSCORED)
    }

    #[inline]
    fn read(&self, index: usize, wanted: &str, judge: impl FnOnce(Stored) -> Option<bool>) -> Result<Option<bool>> {
        let code = self.column.get(index).copied().unwrap_or(UNSCORED);
        let Some(label) = self.labels.latest.get(code as usize) else {
            return Ok((code != UNSCORED).then_some(code == STATED_TRUE));
        };
        judge(label.truth).map(Some).ok_or_else(|| self.labels.wrong_type(label, wanted))
    }
}
