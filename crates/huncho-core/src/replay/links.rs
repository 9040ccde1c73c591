//! What the folds need of a batch's records, whatever the policy, in columns.

use super::Entry;

/// Each record of a batch, linked to the one before it with its key.
#[derive(Debug, Clone, Default)]
pub(crate) struct Links {
    /// Each record's place in its frame or list.
    pub indexes: Vec<u32>,
    pub keys: Vec<u32>,
    /// The previous outcome that replay gives each, or [`Links::LATEST`].
    pub previous: Vec<u32>,
    /// The recorded outcomes, and then zeros up to a multiple of [`Links::GROUP`].
    pub outcomes: Vec<u32>,
    /// How many records have each recorded outcome.
    pub counts: Vec<u32>,
    /// One more than the greatest number of a key so far.
    pub key_count: usize,
    /// How many records are their keys' first.
    pub firsts: u32,
    pub flaps: u32,
    pub other_questions: u32,
}

impl Links {
    /// In place of an outcome: whatever replay last gave the record's key.
    pub const LATEST: u32 = Entry::NONE - 1;
    /// What each record takes: a number in each column.
    pub const RECORD_BYTES: usize = 4 * size_of::<u32>();
    /// As many records as a word has bits.
    pub const GROUP: usize = u32::BITS as usize;

    /// Takes `entries`. `recorded` has the last recorded outcome of each key, and is brought up to date.
    #[inline]
    pub fn set(&mut self, entries: &[Entry], recorded: &mut Vec<u32>) {
        let column = |column: &mut Vec<u32>, of: fn(&Entry) -> u32| {
            column.clear();
            column.extend(entries.iter().map(of));
            column.iter().fold(0, |past, &number| number.saturating_add(1).max(past)) as usize
        };
        column(&mut self.indexes, |entry| entry.index);
        self.key_count = column(&mut self.keys, |entry| entry.key).max(recorded.len());
        recorded.resize(self.key_count, Entry::NONE);
        self.counts.clear();
        self.counts.resize(column(&mut self.outcomes, |entry| entry.outcome), 0);
        self.outcomes.resize(entries.len().next_multiple_of(Self::GROUP), 0);
        self.previous.resize(entries.len(), 0);

        let (mut firsts, mut changes, mut other_questions) = (0, 0, 0);
        let (counts, recorded) = (self.counts.as_mut_slice(), recorded.as_mut_slice());
        for (entry, previous) in entries.iter().zip(&mut self.previous) {
            let (Some(last), Some(count)) =
                (recorded.get_mut(entry.key as usize), counts.get_mut(entry.outcome as usize))
            else {
                break;
            };
            let preceding = std::mem::replace(last, entry.outcome);
            *previous = std::hint::select_unpredictable(entry.starts_afresh(preceding), entry.previous, Self::LATEST);
            *count += 1;
            firsts += u32::from(preceding == Entry::NONE);
            changes += u32::from(preceding != entry.outcome);
            other_questions += u32::from(entry.has(Entry::OTHER_QUESTIONS));
        }
        (self.firsts, self.flaps, self.other_questions) = (firsts, changes - firsts, other_questions);
    }
}
