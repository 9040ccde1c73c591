//! Keeps the latest label of each decision.

use std::ops::Range;

use hashbrown::HashTable;

use super::time::{ParseTime, milliseconds};
use crate::diagnostic::excerpt;
use crate::journal::IdHash;
use crate::json::Token;
use crate::words::Words;
use crate::{Error, Result, Texts};

#[derive(Debug, Clone, Copy)]
pub(super) enum Stored {
    Boolean(bool),
    Text(u32),
    Number(f64),
    Unusable,
}

#[derive(Debug, Clone)]
pub(super) struct Latest {
    pub hash: IdHash,
    id: Range<u32>,
    time: f64,
    pub truth: Stored,
}

/// The latest label of each decision.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    /// Places in `latest`. With nothing else in it, it mostly stays in the processor's cache.
    pub(super) by_id: HashTable<u32>,
    pub(super) latest: Vec<Latest>,
    pub(super) texts: Words,
    ids: Vec<u8>,
}

impl Labels {
    /// Adds labels that come as three texts each: the id, the time, and the truth as JSON.
    #[inline]
    pub fn add_texts(&mut self, mut texts: Texts<'_>, parse_time: ParseTime) -> Result<()> {
        while let (Some(id), Some(t), Some(truth)) = (texts.next(), texts.next(), texts.next()) {
            self.add(id, t, truth.unwrap_or_default(), parse_time)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn add(
        &mut self,
        id: Option<&[u8]>,
        t: Option<&[u8]>,
        truth: &[u8],
        parse_time: ParseTime,
    ) -> Result<()> {
        let time = t.map_or(f64::NAN, |t| milliseconds(t, parse_time));
        if time.is_nan() {
            return Err(bad_label(id, "t is not a time").help("write it as ISO 8601, such as 2027-01-02T09:00:00Z"));
        }
        let Some(id) = id else { return Ok(()) };
        let truth = match truth {
            b"true" | b"false" => Stored::Boolean(truth.len() == 4),
            _ => self.store(Token { source: truth, window: None }),
        };
        let hash = IdHash::of(id);
        match self.find(hash).and_then(|index| self.latest.get_mut(index as usize)) {
            Some(known) if time >= known.time => (known.time, known.truth) = (time, truth),
            Some(_) => {}
            None => {
                if self.by_id.len() == self.by_id.capacity() {
                    self.grow();
                }
                self.index(self.latest.len(), hash);
                let start = self.ids.len() as u32;
                self.ids.extend_from_slice(id);
                self.latest.push(Latest { hash, id: start..self.ids.len() as u32, time, truth });
            }
        }
        Ok(())
    }

    /// The place of the label whose id has `hash`.
    #[inline(always)]
    pub(super) fn find(&self, hash: IdHash) -> Option<u32> {
        let has_it = |&index: &u32| self.latest.get(index as usize).is_some_and(|label| label.hash == hash);
        self.by_id.find(hash.short(), has_it).copied()
    }

    #[inline]
    fn index(&mut self, index: usize, hash: IdHash) {
        let hash_at = |&index: &u32| self.latest.get(index as usize).map_or(0, |label| label.hash.short());
        self.by_id.insert_unique(hash.short(), index as u32, hash_at);
    }

    /// Left to itself, the table would read the labels in its own order, and wait on memory for each.
    #[inline]
    fn grow(&mut self) {
        self.by_id = HashTable::with_capacity(2 * self.latest.len() + 64);
        for index in 0..self.latest.len() {
            self.index(index, self.latest.get(index).map_or(IdHash::MISSING, |label| label.hash));
        }
    }

    fn store(&mut self, truth: Token<'_>) -> Stored {
        match truth.text() {
            Some(text) => Stored::Text(self.texts.intern(&text)),
            None => Some(truth.number()).filter(|number| number.is_finite()).map_or(Stored::Unusable, Stored::Number),
        }
    }

    #[cold]
    pub(super) fn wrong_type(&self, label: &Latest, wanted: &str) -> Error {
        let found = match label.truth {
            Stored::Boolean(truth) => truth.to_string(),
            Stored::Text(word) => format!("{:?}", excerpt(&self.texts.text(word))),
            Stored::Number(number) => number.to_string(),
            Stored::Unusable => "missing or not a plain value".into(),
        };
        let id = self.ids.get(label.id.start as usize..label.id.end as usize);
        bad_label(id, &format!("truth is {found}")).help(format!("it must be {wanted}"))
    }
}

#[cold]
fn bad_label(id: Option<&[u8]>, fault: &str) -> Error {
    let message = match id {
        Some(id) => format!("the label of decision {:?}: {fault}", excerpt(&String::from_utf8_lossy(id))),
        None => format!("a label with no id: {fault}"),
    };
    Error::answer("bad-label", message)
}
