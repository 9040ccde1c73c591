//! Keeps the latest label of each decision.

use std::ops::Range;

use foldhash::HashMap;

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
    id: Range<u32>,
    time: f64,
    pub truth: Stored,
}

/// The latest label of each decision.
#[derive(Debug, Clone, Default)]
pub struct Labels {
    pub(super) by_id: HashMap<IdHash, u32>,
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
        let index = *self.by_id.entry(IdHash::of(id)).or_insert(self.latest.len() as u32);
        match self.latest.get_mut(index as usize) {
            Some(known) if time >= known.time => (known.time, known.truth) = (time, truth),
            Some(_) => {}
            None => {
                let start = self.ids.len() as u32;
                self.ids.extend_from_slice(id);
                self.latest.push(Latest { id: start..self.ids.len() as u32, time, truth });
            }
        }
        Ok(())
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
